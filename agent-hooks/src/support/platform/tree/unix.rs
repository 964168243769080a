//! Process trees. Each is a session, so it has no terminal to prompt on, and one process group.

use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, ptr};

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod linux;

const FREE: libc::pid_t = 0;
const RESERVED: libc::pid_t = -1;

/// The leaders of the running trees, where a signal handler can read them.
static RUNNING: [AtomicI32; 256] = [const { AtomicI32::new(FREE) }; 256];

/// A child and all that it starts. Dropping this lets them live.
#[derive(Debug)]
pub(crate) struct Tree(&'static AtomicI32);

impl Tree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let is_taken = |slot: &&AtomicI32| {
            slot.compare_exchange(FREE, RESERVED, SeqCst, SeqCst)
                .is_ok()
        };
        let slot = RUNNING.iter().find(is_taken);
        let tree =
            Self(slot.ok_or_else(|| io::Error::other("too many programs are running at once"))?);
        // SAFETY: all-zero is a valid `sigset_t`, and every pointer outlives its call. The closure
        // makes only system calls, which is allowed between `fork` and `exec`.
        unsafe {
            // A deadline that came before the child is on record would leave it running.
            let (mut all, mut before) = (mem::zeroed(), mem::zeroed());
            libc::sigfillset(&raw mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &raw const all, &raw mut before);
            command.pre_exec(|| {
                // For when this process is killed with no chance to run `kill_trees`.
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                start_afresh()
            });
            let child = command.spawn();
            if let Ok(child) = &child {
                tree.0.store(child.id().cast_signed(), SeqCst);
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, ptr::null_mut());
            Ok((child?, tree))
        }
    }

    /// Call it before the child is waited for. After that, another process may have its id.
    pub(crate) fn kill(&self) {
        kill(self.0.load(SeqCst));
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.0.store(FREE, SeqCst);
    }
}

/// Kills every running tree. It neither allocates nor locks.
pub(crate) fn kill_trees() {
    for slot in &RUNNING {
        kill(slot.load(SeqCst));
    }
}

fn kill(leader: libc::pid_t) {
    if leader > 1 {
        #[cfg(target_os = "linux")]
        linux::kill_sessions(leader);
        // SAFETY: `kill` has no precondition.
        unsafe { libc::kill(-leader, libc::SIGKILL) };
    }
}

/// Starts a child that outlives this process, and that a signal to its group does not reach.
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: the function makes only system calls, which is allowed between `fork` and `exec`.
    unsafe { command.pre_exec(start_afresh) }.spawn()
}

/// Gives a new child a session of its own, and unblocks the signals that the hook has blocked.
fn start_afresh() -> io::Result<()> {
    // SAFETY: all-zero is a valid `sigset_t`, and every pointer outlives its call.
    unsafe {
        if libc::setsid() == -1 {
            return Err(io::Error::last_os_error());
        }
        let mut none = mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const none, ptr::null_mut());
    }
    Ok(())
}

/// Which of `pipes` can be read without blocking. Waits up to `limit` for there to be one.
pub(crate) fn readable(pipes: [Option<&PipeReader>; 2], limit: Duration) -> [bool; 2] {
    if pipes.iter().all(Option::is_none) {
        // `poll` cannot wait for less than a millisecond.
        std::thread::sleep(limit);
        return [false; 2];
    }
    let mut polled = pipes.map(|pipe| libc::pollfd {
        fd: pipe.map_or(-1, AsRawFd::as_raw_fd),
        events: libc::POLLIN,
        revents: 0,
    });
    let millis = limit
        .as_micros()
        .div_ceil(1000)
        .try_into()
        .unwrap_or(libc::c_int::MAX);
    // SAFETY: the array has two entries. If the call is interrupted, none is marked.
    unsafe { libc::poll(polled.as_mut_ptr(), 2, millis) };
    polled.map(|pipe| pipe.revents != 0)
}
