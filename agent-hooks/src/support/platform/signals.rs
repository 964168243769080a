//! Putting signals off.

/// Runs `work`, and only then takes a signal that would have ended the process halfway through.
#[cfg(unix)]
pub(crate) fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: all-zero is a valid signal set, and the pointers are to live locals.
    let before = unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&raw mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &raw const all, &raw mut before);
        before
    };
    let result = work();
    // SAFETY: `before` is the set that the call above gave.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, std::ptr::null_mut()) };
    result
}

/// Windows has no signals to put off.
#[cfg(windows)]
pub(crate) fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    work()
}
