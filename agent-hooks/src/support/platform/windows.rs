use super::{Fatal, Streams};
use std::ffi::c_void;
use std::fs::{File, OpenOptions};
use std::os::windows::fs::FileExt;
use std::os::windows::io::{AsHandle, IntoRawHandle};
use std::path::Path;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};
use windows_sys::Win32::Foundation::{
    EXCEPTION_ACCESS_VIOLATION, EXCEPTION_STACK_OVERFLOW, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Console::{
    GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_POINTERS, SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, SetThreadStackGuarantee, TerminateProcess,
};

/// Takes the three standard streams away from everything that runs later, children included.
pub(crate) fn divert_streams() -> io::Result<Streams> {
    let null = || OpenOptions::new().read(true).write(true).open("NUL");
    // The copies are not inherited. A stream that the host closed becomes `NUL`.
    let copy = |stream: &dyn AsHandle| {
        stream
            .as_handle()
            .try_clone_to_owned()
            .map(File::from)
            .or_else(|_| null())
    };
    let streams = Streams {
        stdin: copy(&io::stdin())?,
        stdout: copy(&io::stdout())?,
        stderr: copy(&io::stderr())?,
        captured: anonymous_file().ok(),
    };
    let sink = || streams.captured.as_ref().map_or_else(null, File::try_clone);
    for (file, standard) in [
        (null()?, STD_INPUT_HANDLE),
        (sink()?, STD_OUTPUT_HANDLE),
        (sink()?, STD_ERROR_HANDLE),
    ] {
        // SAFETY: the new handle is open and is never closed. A bad old one only makes a call fail.
        unsafe {
            // A child inherits every inheritable handle, whether or not it is a standard one.
            SetHandleInformation(GetStdHandle(standard), HANDLE_FLAG_INHERIT, 0);
            SetStdHandle(standard, file.into_raw_handle());
        }
    }
    Ok(streams)
}

/// A temporary file that is deleted when it is closed.
pub(crate) fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// Windows cannot limit the size of a file that another process holds.
pub(crate) fn cap_growth(_: &File) {}

pub(crate) fn stdin_is_terminal() -> bool {
    io::IsTerminal::is_terminal(&io::stdin())
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

static ON_FATAL: OnceLock<fn(Fatal)> = OnceLock::new();
static DEADLINE: (Mutex<Option<Instant>>, Condvar) = (Mutex::new(None), Condvar::new());

fn fatal(cause: Fatal) {
    if let Some(answer_and_exit) = ON_FATAL.get() {
        answer_and_exit(cause);
    }
}

unsafe extern "system" fn on_exception(info: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid pointers to an exception filter.
    fatal(match unsafe { (*(*info).ExceptionRecord).ExceptionCode } {
        EXCEPTION_STACK_OVERFLOW | EXCEPTION_ACCESS_VIOLATION => Fatal::Memory,
        _ => Fatal::Signal,
    });
    0
}

/// `process::exit` skips `atexit` here, but the loader still calls the callbacks in this section.
#[used]
#[unsafe(link_section = ".CRT$XLB")]
static ON_DETACH: extern "system" fn(*mut c_void, u32, *mut c_void) = {
    extern "system" fn on_detach(_: *mut c_void, reason: u32, _: *mut c_void) {
        const PROCESS_DETACH: u32 = 0;
        if reason == PROCESS_DETACH {
            fatal(Fatal::Exit);
        }
    }
    on_detach
};

/// Has `answer_and_exit` called when the process is about to end. It must not allocate or wait for a
/// lock. `process::abort` cannot be caught on Windows.
pub(crate) fn on_fatal(answer_and_exit: fn(Fatal)) {
    if ON_FATAL.set(answer_and_exit).is_err() {
        return;
    }
    // A reference keeps the linker from dropping the callback.
    std::hint::black_box(&ON_DETACH);
    let mut reserve: u32 = 64 << 10;
    // SAFETY: the pointer outlives the call, and the filter has the required signature.
    unsafe {
        SetThreadStackGuarantee(&raw mut reserve);
        SetUnhandledExceptionFilter(Some(on_exception));
    }
    thread::spawn(|| {
        let mut deadline = DEADLINE.0.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let left = deadline.map_or(Duration::MAX, |at| {
                at.saturating_duration_since(Instant::now())
            });
            if left.is_zero() {
                return fatal(Fatal::Deadline);
            }
            deadline = DEADLINE
                .1
                .wait_timeout(deadline, left)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
    });
}

/// Raises [`Fatal::Deadline`] after `limit`, in place of any earlier deadline.
pub(crate) fn set_deadline(limit: Duration) {
    *DEADLINE.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now() + limit);
    DEADLINE.1.notify_one();
}

/// Ends the process without running exit handlers or waiting for threads.
pub(crate) fn exit_now(code: u8) -> ! {
    // SAFETY: a process may always end itself.
    unsafe { TerminateProcess(GetCurrentProcess(), code.into()) };
    std::process::abort()
}

/// Folders in the user's profile inherit its access list, which is private.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}
