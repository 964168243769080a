//! Finds the descendants that left their process group, as `timeout` and many task runners do.
//!
//! This runs in signal handlers, so it reads `/proc` with system calls and small buffers.

use libc::{c_int, pid_t};
use std::ffi::CStr;
use std::fs::File;
use std::io::Read;
use std::os::fd::{AsRawFd, FromRawFd};

/// Kills the session of `leader`, and every session that was started from within it.
pub(super) fn kill_sessions(leader: pid_t) {
    if !ids_are_ours() {
        return;
    }
    let mut sessions = [leader; 64];
    let mut count = 1;
    // All are stopped before any is killed, since an orphan cannot be traced to its parent.
    loop {
        let known = count;
        for_each_process(|pid, parent, session| {
            // SAFETY: `getsid` has no precondition.
            let is_offshoot =
                || parent > 0 && sessions[..count].contains(&unsafe { libc::getsid(parent) });
            if sessions[..count].contains(&session) {
                signal(pid, libc::SIGSTOP);
            } else if count < sessions.len() && is_offshoot() {
                sessions[count] = session;
                count += 1;
            }
        });
        if count == known {
            break;
        }
    }
    for_each_process(|pid, _, session| {
        if sessions[..count].contains(&session) {
            signal(pid, libc::SIGKILL);
        }
    });
}

/// In a sandbox, `/proc` can be that of an outer namespace, whose ids mean other processes here.
fn ids_are_ours() -> bool {
    let mut id = [0_u8; 16];
    // SAFETY: the path is a C string, and the length is the buffer's.
    let length =
        unsafe { libc::readlink(c"/proc/self".as_ptr(), id.as_mut_ptr().cast(), id.len()) };
    usize::try_from(length)
        .ok()
        .and_then(|length| number(&id[..length]))
        == Some(std::process::id().cast_signed())
}

fn signal(pid: pid_t, signal: c_int) {
    // SAFETY: `kill` has no precondition.
    unsafe { libc::kill(pid, signal) };
}

/// Calls `visit` with the id, the parent and the session of each process.
fn for_each_process(mut visit: impl FnMut(pid_t, pid_t, pid_t)) {
    // Offsets in `struct linux_dirent64`.
    const LENGTH: usize = 16;
    const NAME: usize = 19;
    let Some(all) = open(libc::AT_FDCWD, c"/proc") else {
        return;
    };
    let mut buffer = [0_u8; 512];
    loop {
        // SAFETY: the descriptor is open, and the length is the buffer's.
        let filled = unsafe {
            libc::syscall(
                libc::SYS_getdents64,
                all.as_raw_fd(),
                buffer.as_mut_ptr(),
                buffer.len(),
            )
        };
        let Ok(filled @ 1..) = usize::try_from(filled) else {
            return;
        };
        let mut entries = &buffer[..filled];
        while entries.len() > NAME {
            if let Ok(name) = CStr::from_bytes_until_nul(&entries[NAME..])
                && let Some(pid) = number(name.to_bytes())
                && let Some((parent, session)) = family(&all, name)
            {
                visit(pid, parent, session);
            }
            let length = u16::from_ne_bytes([entries[LENGTH], entries[LENGTH + 1]]);
            entries = entries
                .get(usize::from(length).max(NAME)..)
                .unwrap_or_default();
        }
    }
}

/// `stat` starts `pid (name) state parent group session`, and the name may hold anything.
fn family(all: &File, pid: &CStr) -> Option<(pid_t, pid_t)> {
    let folder = open(all.as_raw_fd(), pid)?;
    let mut stat = [0; 160];
    let length = open(folder.as_raw_fd(), c"stat")?.read(&mut stat).ok()?;
    let after_name = stat[..length].rsplit(|&byte| byte == b')').next()?;
    let mut fields = after_name.trim_ascii_start().split(|&byte| byte == b' ');
    Some((number(fields.nth(1)?)?, number(fields.nth(1)?)?))
}

fn number(digits: &[u8]) -> Option<pid_t> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn open(folder: c_int, name: &CStr) -> Option<File> {
    // SAFETY: the name is a C string, and a new descriptor has no other owner.
    unsafe {
        let descriptor = libc::openat(folder, name.as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
        (descriptor >= 0).then(|| File::from_raw_fd(descriptor))
    }
}
