//! Process trees. Each is a job, which the system ends when this process ends in any way.

use std::io::{self, PipeReader};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{mem, ptr, thread};
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED,
    OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// A child and all that it starts. Dropping this lets them live.
#[derive(Debug)]
pub(crate) struct Tree(OwnedHandle);

impl Tree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the new handle has no other owner.
        let tree = Self(unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?);
        tree.limit(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
        // Suspended, so that it starts nothing before it is in the job.
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW)
            .spawn()?;
        // SAFETY: both handles are open.
        let joined = check(unsafe {
            AssignProcessToJobObject(tree.0.as_raw_handle(), child.as_raw_handle())
        });
        if let Err(error) = joined.and_then(|()| resume(child.id())) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((child, tree))
    }

    pub(crate) fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    fn limit(&self, flags: u32) -> io::Result<()> {
        // SAFETY: all-zero is valid for the struct, and the pointer and the size are its own.
        check(unsafe {
            let mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = mem::zeroed();
            limits.BasicLimitInformation.LimitFlags = flags;
            SetInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size(&limits),
            )
        })
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = self.limit(0);
    }
}

/// The system does this when it closes the handles of the jobs.
pub(crate) fn kill_trees() {}

/// Starts a child that outlives this process.
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    const APART: u32 = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    // A host may have put us in a job that cannot be left.
    let outside = command
        .creation_flags(APART | CREATE_BREAKAWAY_FROM_JOB)
        .spawn();
    outside.or_else(|_| command.creation_flags(APART).spawn())
}

/// Which of `pipes` can be read without blocking. Waits up to `limit` for there to be one.
pub(crate) fn readable(pipes: [Option<&PipeReader>; 2], limit: Duration) -> [bool; 2] {
    let is_ready = |pipe: &PipeReader| {
        let (mut waiting, unused) = (0, ptr::null_mut());
        // SAFETY: the handle is open, the one pointer outlives the call, and the rest may be null.
        let peeked = unsafe {
            PeekNamedPipe(
                pipe.as_raw_handle(),
                ptr::null_mut(),
                0,
                unused,
                &raw mut waiting,
                unused,
            )
        };
        // It fails once the pipe has ended, and then a read returns at once too.
        peeked == 0 || waiting > 0
    };
    let ready = pipes.map(|pipe| pipe.is_some_and(is_ready));
    if ready == [false; 2] {
        thread::sleep(limit);
    }
    ready
}

/// The standard library keeps the handle of a child's first thread to itself.
fn resume(process: u32) -> io::Result<()> {
    // SAFETY: all-zero is valid for the struct, every pointer outlives its call, and the new handles
    // have no other owner.
    unsafe {
        let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        let mut entry: THREADENTRY32 = mem::zeroed();
        entry.dwSize = size(&entry);
        check(Thread32First(threads.as_raw_handle(), &raw mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(threads.as_raw_handle(), &raw mut entry))?;
        }
        let thread = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

/// # Safety
///
/// `handle` is what a call that makes a handle has just returned.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn size<T>(value: &T) -> u32 {
    size_of_val(value).try_into().unwrap_or(u32::MAX)
}
