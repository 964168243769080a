//! A folder that lasts as long as a test.

use crate::files::with_path;
use crate::platform::create_private_dir;
use crate::words::digest;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::UNIX_EPOCH;
use std::{env, fs, io, process};

#[derive(Debug)]
pub(super) struct Scratch {
    pub(super) path: PathBuf,
    /// 32 hex digits that no other has.
    pub(super) id: String,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        let id = digest(&[
            &process::id().to_le_bytes(),
            &SERIAL.fetch_add(1, Ordering::Relaxed).to_le_bytes(),
            &now.as_nanos().to_le_bytes(),
        ]);
        let path = std::path::absolute(env::temp_dir())?.join(format!("agent-hooks-test-{id}"));
        with_path(&path, create_private_dir(&path))?;
        Ok(Self { path, id })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}
