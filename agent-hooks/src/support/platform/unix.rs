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

/// A file that has no name, and is deleted when it is closed.
pub(crate) fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        // SAFETY: the name is a C string, and a new descriptor has no other owner.
        unsafe {
            let descriptor = libc::memfd_create(c"agent-hooks".as_ptr(), flags);
            if descriptor >= 0 {
                return Ok(std::os::fd::FromRawFd::from_raw_fd(descriptor));
            }
        }
    }
    tempfile::tempfile()
}

/// Limits an [`anonymous_file`] to 1 MiB for good, and frees whatever it holds beyond that.
///
/// A child that outlives the hook can still print a few lines. Writes past the limit fail.
#[cfg(target_os = "linux")]
pub(crate) fn cap_growth(file: &File) {
    // Pages that are never written take no memory.
    let _ = file.set_len(1 << 20);
    // SAFETY: the descriptor is open, and the command takes an integer.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, libc::F_SEAL_GROW) };
}

/// Only Linux can limit the size of a file that another process holds.
#[cfg(not(target_os = "linux"))]
pub(crate) fn cap_growth(_: &File) {}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// The named signals that end a process by default and can be caught. Rust ignores `SIGPIPE`.
const FATAL_SIGNALS: &[libc::c_int] = &[
    libc::SIGABRT,
    libc::SIGALRM,
    libc::SIGBUS,
    libc::SIGFPE,
    libc::SIGHUP,
    libc::SIGILL,
    libc::SIGINT,
    libc::SIGPROF,
    libc::SIGQUIT,
    libc::SIGSEGV,
    libc::SIGSYS,
    libc::SIGTERM,
    libc::SIGTRAP,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGVTALRM,
    libc::SIGXCPU,
    libc::SIGXFSZ,
    #[cfg(target_vendor = "apple")]
    libc::SIGEMT,
];

/// The remaining signals that end a process by default, which few programs use.
///
/// They are blocked, so the handler carries on and gives its own answer. Catching them would take
/// a system call for each of the 34, on every hook call.
fn rare_signals() -> impl Iterator<Item = libc::c_int> {
    #[cfg(target_os = "linux")]
    return (libc::SIGRTMIN()..=libc::SIGRTMAX()).chain([
        libc::SIGIO,
        libc::SIGPWR,
        libc::SIGSTKFLT,
    ]);
    #[cfg(not(target_os = "linux"))]
    std::iter::empty()
}

static ON_FATAL: OnceLock<fn(Fatal)> = OnceLock::new();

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
        libc::SIGXFSZ => Fatal::FileSize,
        _ => Fatal::Signal,
    });
}

extern "C" fn on_exit() {
    fatal(Fatal::Exit);
}

/// Has `answer_and_exit` called when the process is about to end. It must not allocate or wait for a
/// lock, since it can interrupt any code, on any thread, on a stack of a few kilobytes.
pub(crate) fn on_fatal(answer_and_exit: fn(Fatal)) {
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
        for &signal in FATAL_SIGNALS {
            libc::sigaction(signal, &raw const action, ptr::null_mut());
        }
        let mut blocked = mem::zeroed();
        libc::sigemptyset(&raw mut blocked);
        for signal in rare_signals() {
            libc::sigaddset(&raw mut blocked, signal);
        }
        // This also unblocks the timer's signal, which the host may have left blocked.
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const blocked, ptr::null_mut());
        libc::atexit(on_exit);
    }
}

/// Raises [`Fatal::Deadline`] after `limit`, in place of any earlier deadline.
///
/// A timer costs a fifth of what a watchdog thread does.
pub(crate) fn set_deadline(limit: Duration) {
    // Zero would switch the timer off.
    let limit = limit.max(Duration::from_millis(1));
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
