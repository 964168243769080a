//! What the standard library cannot do. All of the crate's `unsafe` is here.

#![expect(
    unsafe_code,
    reason = "signals, descriptors and process trees have no safe API"
)]

#[cfg(unix)]
#[path = "unix.rs"]
mod os;
#[cfg(windows)]
#[path = "windows.rs"]
mod os;

#[cfg(unix)]
#[path = "tree/unix.rs"]
mod tree;
#[cfg(windows)]
#[path = "tree/windows.rs"]
mod tree;

mod signals;

pub(crate) use os::{
    anonymous_file, cap_growth, create_private_dir, divert_streams, exit_now, on_fatal, read_at,
    set_deadline, stdin_is_terminal,
};
pub(crate) use signals::without_signals;
pub(crate) use tree::{Tree, kill_trees, readable, spawn_detached};

use std::fs::File;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicPtr, Ordering};

/// Something that ends the process without returning to the pipeline.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fatal {
    Deadline,
    Exit,
    Abort,
    /// A stack overflow, or another bad memory access.
    Memory,
    /// A write past the limit on the size of a file.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no such limit"))]
    FileSize,
    /// Any other signal that ends a process by default, or any other exception on Windows.
    Signal,
}

/// The streams that the host gave us. Handlers and their children get others.
#[derive(Debug)]
pub(crate) struct Streams {
    pub(crate) stdin: File,
    pub(crate) stdout: File,
    pub(crate) stderr: File,
    /// Collects what handlers and their children print. `None` if that is thrown away.
    pub(crate) captured: Option<File>,
}

/// Sets a variable for this process's children. Call it before any thread is started.
pub(crate) fn export(name: &str, value: &str) {
    // SAFETY: every caller runs at the start of `main`, when no other thread exists.
    unsafe { std::env::set_var(name, value) }
}

/// Maps the pages of `memory` in one call. Faulting on each is most of the cost of a large payload.
#[cfg(target_os = "linux")]
pub(crate) fn prefault(memory: &mut [MaybeUninit<u8>]) {
    // SAFETY: the advice changes no byte, and the range is widened only to the start of its first
    // page. If the kernel is too old for it, the pages are mapped when they are touched.
    unsafe {
        let page = usize::try_from(libc::sysconf(libc::_SC_PAGESIZE)).unwrap_or(1);
        let lead = memory.as_ptr().addr() % page;
        let start = memory.as_mut_ptr().wrapping_sub(lead);
        libc::madvise(start.cast(), lead + memory.len(), libc::MADV_POPULATE_WRITE);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefault(_: &mut [MaybeUninit<u8>]) {}

/// A value that a signal handler can read without a lock. Replaced values are never freed.
pub(crate) struct Latest<T>(AtomicPtr<T>, PhantomData<T>);

impl<T: Sync + 'static> Latest<T> {
    pub(crate) const fn new() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()), PhantomData)
    }

    pub(crate) fn set(&self, value: Option<T>) {
        let pointer = value.map_or(std::ptr::null_mut(), |value| Box::into_raw(Box::new(value)));
        self.0.store(pointer, Ordering::Release);
    }

    pub(crate) fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null, or from a box that is never freed or written again.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }
}
