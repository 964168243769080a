use super::{Fatal, Streams};
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::IsTerminal;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;
use std::{io, mem, ptr};

/// `io::stdin()` would allocate a buffer that nothing reads, at the cost of two page faults.
fn standard(descriptor: RawFd) -> BorrowedFd<'static> {
    // SAFETY: the runtime opens the three standard descriptors, and nothing closes them.
    unsafe { BorrowedFd::borrow_raw(descriptor) }
}

pub(crate) fn stdin_is_terminal() -> bool {
    standard(0).is_terminal()
}

/// Takes the three standard streams away from everything that runs later, children included.
pub(crate) fn divert_streams() -> io::Result<Streams> {
    // The copies are closed on exec.
    let streams = Streams {
        stdin: standard(0).try_clone_to_owned()?.into(),
        stdout: standard(1).try_clone_to_owned()?.into(),
        stderr: standard(2).try_clone_to_owned()?.into(),
        // A file and not a pipe, so that no writer ever blocks and nobody has to drain it.
        captured: anonymous_file().ok(),
    };
    let null = OpenOptions::new()
        .read(true)
        .write(true)
        .open("/dev/null")?;
    let sink = streams.captured.as_ref().unwrap_or(&null);
    for (file, standard) in [(&null, 0), (sink, 1), (sink, 2)] {
        // SAFETY: both descriptors are open, and no Rust value owns the standard ones.
        if unsafe { libc::dup2(file.as_raw_fd(), standard) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(streams)
}

/// A file that has no name, and goes when it is closed.
pub(crate) fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        // SAFETY: the name is a C string, and a new descriptor has no other owner.
        unsafe {
            let descriptor = libc::memfd_create(c"agent-hooks".as_ptr(), libc::MFD_CLOEXEC);
            if descriptor >= 0 {
                return Ok(std::os::fd::FromRawFd::from_raw_fd(descriptor));
            }
        }
    }
    tempfile::tempfile()
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

static ON_FATAL: OnceLock<fn(Fatal) -> !> = OnceLock::new();

fn fatal(cause: Fatal) {
    if let Some(answer_and_exit) = ON_FATAL.get() {
        answer_and_exit(cause);
    }
}

extern "C" fn on_signal(signal: libc::c_int) {
    fatal(match signal {
        libc::SIGALRM => Fatal::Deadline,
        libc::SIGABRT => Fatal::Abort,
        libc::SIGSEGV | libc::SIGBUS => Fatal::Memory,
        _ => Fatal::Signal,
    });
}

extern "C" fn on_exit() {
    fatal(Fatal::Exit);
}

/// Has `answer_and_exit` called when the process is about to end. It must not allocate or wait for a
/// lock, since it can interrupt any code, on any thread, on a stack of a few kilobytes.
pub(crate) fn on_fatal(answer_and_exit: fn(Fatal) -> !) {
    use libc::{
        SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP,
    };
    const STACK_SIZE: usize = 128 << 10;
    static mut STACK: [u8; STACK_SIZE] = [0; STACK_SIZE];
    if ON_FATAL.set(answer_and_exit).is_err() {
        return;
    }
    // SAFETY: all-zero is valid for these C structs, and every pointer outlives its call. `STACK`
    // is given to the kernel once and never touched from Rust.
    unsafe {
        // After an overflow the handler needs another stack. The runtime gives new threads theirs.
        let stack = libc::stack_t {
            ss_sp: (&raw mut STACK).cast(),
            ss_flags: 0,
            ss_size: STACK_SIZE,
        };
        libc::sigaltstack(&raw const stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        libc::sigfillset(&raw mut action.sa_mask);
        for signal in [
            SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGTERM, SIGINT, SIGHUP,
        ] {
            libc::sigaction(signal, &raw const action, ptr::null_mut());
        }
        // The host may have started us with the timer's signal blocked.
        libc::pthread_sigmask(
            libc::SIG_UNBLOCK,
            &raw const action.sa_mask,
            ptr::null_mut(),
        );
        libc::atexit(on_exit);
    }
}

/// Raises [`Fatal::Deadline`] after `limit`, in place of any earlier deadline.
///
/// A timer costs a fifth of what a watchdog thread does.
pub(crate) fn set_deadline(limit: Option<Duration>) {
    // Zero would switch the timer off.
    let limit = limit.map_or(Duration::ZERO, |limit| limit.max(Duration::from_millis(1)));
    // SAFETY: all-zero is a valid `itimerval`, and the pointer outlives the call.
    unsafe {
        let mut timer: libc::itimerval = mem::zeroed();
        timer.it_value.tv_sec = i32::try_from(limit.as_secs()).unwrap_or(i32::MAX).into();
        timer.it_value.tv_usec = limit.subsec_micros().cast_signed().into();
        libc::setitimer(libc::ITIMER_REAL, &raw const timer, ptr::null_mut());
    }
}

/// Ends the process without running exit handlers or waiting for threads.
pub(crate) fn exit_now(code: u8) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(code.into()) }
}

/// Creates `path` and its parents for this user alone, and refuses one that is somebody else's.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    // SAFETY: `geteuid` has no precondition.
    if fs::symlink_metadata(path)?.uid() == unsafe { libc::geteuid() } {
        return Ok(());
    }
    Err(io::Error::new(
        io::ErrorKind::PermissionDenied,
        "it belongs to another user",
    ))
}
