//! Runs one process as a host does, and takes its cost from the kernel.

use crate::Result;
use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Instant;
use std::{env, mem};

/// With this first argument, the benchmark only measures another program's memory. See [`weighed`].
pub const WEIGH: &str = "--weigh";

#[derive(Debug)]
pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub code: Option<i32>,
    /// From before the process is started until it has been reaped.
    pub seconds: f64,
    /// User and system time, that of its children included.
    pub cpu_seconds: f64,
}

/// The program must not print more than a pipe holds.
pub fn run(command: &mut Command, payload: &[u8]) -> Result<Finished> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn()?;
    child.stdin.take().expect("piped").write_all(payload)?;
    let (status, usage) = reap(&child)?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Finished {
        stdout: io::read_to_string(child.stdout.take().expect("piped"))?,
        stderr: io::read_to_string(child.stderr.take().expect("piped"))?,
        code: status.code(),
        seconds,
        cpu_seconds: in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime),
    })
}

/// Like [`run`], and gives the peak of resident memory in MiB.
///
/// A process inherits its parent's peak, and ours includes the payloads. So a fresh copy of this
/// program starts the one to be measured.
pub fn weighed(command: &Command, payload: &[u8]) -> Result<(Finished, f64)> {
    let mut scale = Command::new(env::current_exe()?);
    scale
        .arg(WEIGH)
        .arg(command.get_program())
        .args(command.get_args());
    let mut finished = run(&mut scale, payload)?;
    let (stderr, peak) = finished.stderr.rsplit_once('\0').ok_or("no peak")?;
    let unit = if cfg!(target_os = "macos") { 1. } else { 1024. };
    let mebibytes = peak.parse::<f64>()? * unit / f64::from(1 << 20);
    finished.stderr = stderr.to_owned();
    Ok((finished, mebibytes))
}

/// What the fresh copy that [`weighed`] starts does.
pub fn weigh(program: &str, args: &[String]) -> Result<()> {
    let mut command = Command::new(program);
    // SAFETY: the closure does nothing. Having one forces `fork`, whose child, unlike that of
    // `vfork`, does not count our code's pages as its own.
    unsafe { command.pre_exec(|| Ok(())) };
    let (status, usage) = reap(&command.args(args).spawn()?)?;
    eprint!("\0{}", usage.ru_maxrss);
    std::process::exit(status.code().unwrap_or(101))
}

fn reap(child: &Child) -> io::Result<(ExitStatus, libc::rusage)> {
    let (id, mut status) = (child.id().cast_signed(), 0);
    // SAFETY: all-zero is a valid `rusage`, and both pointers outlive the call.
    unsafe {
        let mut usage = mem::zeroed();
        if libc::wait4(id, &raw mut status, 0, &raw mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((ExitStatus::from_raw(status), usage))
    }
}

#[expect(clippy::cast_precision_loss, reason = "far below 2^52")]
fn in_seconds(time: libc::timeval) -> f64 {
    time.tv_sec as f64 + time.tv_usec as f64 / 1e6
}
