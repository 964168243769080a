//! Deletes the state of old sessions.
//!
//! There can be thousands of them, and a host waits until the hook's process has ended. So a hook
//! leaves the work to a second copy of its program, which nobody waits for.

use super::State;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static DUE_IN: OnceLock<PathBuf> = OnceLock::new();

/// Deletes the old sessions in `sessions`, at once unless expiry is deferred.
pub(super) fn request(sessions: &Path) {
    if IS_DEFERRED.load(Ordering::Relaxed) {
        DUE_IN.get_or_init(|| sessions.to_owned());
    } else {
        expire(sessions);
    }
}

impl State<()> {
    /// Keeps expiry out of this process. See [`Self::deferred_expiry`].
    pub(crate) fn defer_expiry() {
        IS_DEFERRED.store(true, Ordering::Relaxed);
    }

    /// The folder of sessions to clean, if this process has saved the first state of a session.
    pub(crate) fn deferred_expiry() -> Option<&'static Path> {
        DUE_IN.get().map(PathBuf::as_path)
    }

    /// Deletes the old sessions in that folder.
    pub(crate) fn expire(sessions: &Path) {
        expire(sessions);
    }
}

fn expire(sessions: &Path) {
    for session in fs::read_dir(sessions).into_iter().flatten().flatten() {
        let age = session
            .metadata()
            .and_then(|found| found.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        let is_ours = session.file_name().to_str().is_some_and(|name| {
            name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        if is_ours && age.is_some_and(|age| age > KEPT_FOR) {
            // Another process may be deleting it too, and the next new session tries again.
            let _ = fs::remove_dir_all(session.path());
        }
    }
}
