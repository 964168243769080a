//! The one place that writes to the host and ends the process.
//!
//! It also runs in signal handlers, on any thread and with the heap in any state. So it does not
//! allocate: the answer is encoded beforehand, with a gap where the cause goes.

use super::input::should_retry;
use super::journal::Record;
use super::{Output, PREFIX};
use crate::support::platform::{self, Fatal, Latest, Streams};
use std::fmt::{self, Write as _};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// Less than a pipe holds, so that we never block on a host that reads stderr late.
const MOST_RELAYED: usize = 32 << 10;

pub(super) static STREAMS: OnceLock<Streams> = OnceLock::new();
pub(super) static PREPARED: Latest<Prepared> = Latest::new();
pub(super) static WATCHED: Latest<Watched> = Latest::new();
/// The message and place of the current handler's panic.
pub(super) static PANIC: Latest<String> = Latest::new();

/// An answer that is ready to send.
pub(super) struct Prepared {
    output: Output,
    /// The text that stands for the cause.
    gap: Option<String>,
}

impl Prepared {
    pub(super) fn whole(output: Output) -> Self {
        Self { output, gap: None }
    }

    /// `answer` builds the output from the cause of a failure, which is not known yet.
    pub(super) fn with_gap(answer: &dyn Fn(&str) -> Output) -> Self {
        // The placeholder is random, so that no text from a handler or a payload contains it.
        let gap = format!("<{:x}>", RandomState::new().hash_one(()));
        Self {
            output: answer(&gap),
            gap: Some(gap),
        }
    }
}

pub(super) struct Watched {
    pub(super) handler: Option<&'static str>,
    pub(super) limit: Duration,
}

static IS_ANSWERING: AtomicBool = AtomicBool::new(false);

/// Answers for something that is about to end the process.
///
/// Once the answer is being sent, a deadline no longer matters and a write that is too large merely
/// fails, so neither interrupts it.
pub(super) fn on_interruption(fatal: Fatal) {
    let is_harmless = matches!(fatal, Fatal::Deadline | Fatal::FileSize);
    if !(is_harmless && IS_ANSWERING.load(Ordering::SeqCst)) {
        on_fatal(fatal);
    }
}

/// Sends the prepared answer, with `fatal` in its gap if it has one.
pub(super) fn on_fatal(fatal: Fatal) -> ! {
    if IS_ANSWERING.swap(true, Ordering::SeqCst) {
        // Another thread is answering, and will end the process.
        std::thread::sleep(Duration::from_secs(5));
        platform::exit_now(1);
    }
    let (Some(streams), Some(Prepared { output, gap })) = (STREAMS.get(), PREPARED.get()) else {
        platform::exit_now(1);
    };
    // A write fails only if the host has closed the stream, so errors cannot be reported.
    let (gap, panic) = (gap.as_deref(), PANIC.get().map(String::as_str));
    let cause = Cause { fatal, panic };
    let _ = fill(&mut Sink(&streams.stdout), &output.stdout, gap, cause, true);
    let _ = fill(
        &mut Sink(&streams.stderr),
        &output.stderr,
        gap,
        cause,
        false,
    );
    if let (Some(record), Some(gap)) = (&output.record, gap) {
        let _ = record_crash(record, gap, fatal);
    }
    if let Some(captured) = &streams.captured {
        let _ = relay(captured, &streams.stderr);
        platform::cap_growth(captured);
    }
    platform::kill_trees();
    platform::exit_now(output.code)
}

fn fill(
    out: &mut dyn fmt::Write,
    text: &str,
    gap: Option<&str>,
    cause: Cause,
    is_json: bool,
) -> fmt::Result {
    let Some(gap) = gap else {
        return out.write_str(text);
    };
    for (index, piece) in text.split(gap).enumerate() {
        if index > 0 {
            describe(&mut OneLine { out, is_json }, cause)?;
        }
        out.write_str(piece)?;
    }
    Ok(())
}

/// What goes into a prepared answer's gap.
#[derive(Clone, Copy)]
struct Cause {
    fatal: Fatal,
    panic: Option<&'static str>,
}

/// Adds the crash to the journal.
fn record_crash(record: &Record, gap: &str, fatal: Fatal) -> fmt::Result {
    // The buffer is static, because a signal's stack has no room for it.
    static BUFFER: Mutex<[u8; 64 << 10]> = Mutex::new([0; 64 << 10]);
    let mut buffer = BUFFER.try_lock().map_err(|_| fmt::Error)?;
    let mut line = Sink(io::Cursor::new(&mut buffer[..]));
    record.opening(&mut line)?;
    if let Some(handler) = WATCHED.get().and_then(|watched| watched.handler) {
        write!(line, r#""crashed":"{handler}","#)?;
    }
    // A panic's message may quote a secret, and there is no way to take that out here.
    let panic = PANIC.get().map(|_| "panicked");
    fill(
        &mut line,
        &record.members,
        Some(gap),
        Cause { fatal, panic },
        true,
    )?;
    line.write_char('\n')?;
    let length = usize::try_from(line.0.position()).map_err(|_| fmt::Error)?;
    record
        .store
        .append(&buffer[..length])
        .map_err(|_| fmt::Error)
}

fn describe(out: &mut OneLine<'_>, Cause { fatal, panic }: Cause) -> fmt::Result {
    let watched = WATCHED.get();
    if let Some(handler) = watched.and_then(|watched| watched.handler) {
        write!(out, "`{handler}` ")?;
    }
    match fatal {
        Fatal::Deadline => {
            let limit = watched.map_or(0, |watched| watched.limit.as_millis());
            write!(out, "timed out: it passed its deadline of {limit} ms")
        }
        Fatal::Exit => out.write_str("called `process::exit`"),
        Fatal::Abort => out.write_str(panic.unwrap_or("aborted the process")),
        Fatal::Memory => out.write_str("crashed with a stack overflow or a bad memory access"),
        Fatal::FileSize => out.write_str("printed or wrote more than `ulimit -f` allows"),
        Fatal::Signal => out.write_str("was ended by a signal"),
    }
}

/// Keeps text on one line, and inside a JSON string if it is in one.
struct OneLine<'a> {
    out: &'a mut dyn fmt::Write,
    is_json: bool,
}

impl fmt::Write for OneLine<'_> {
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        while let Some(at) = text
            .bytes()
            .position(|byte| byte < b' ' || (self.is_json && matches!(byte, b'"' | b'\\')))
        {
            self.out.write_str(&text[..at])?;
            let escaped = match text.as_bytes()[at] {
                b'"' => "\\\"",
                b'\\' => "\\\\",
                _ => " ",
            };
            self.out.write_str(escaped)?;
            text = &text[at + 1..];
        }
        self.out.write_str(text)
    }
}

/// Copies what handlers and their children printed, with our prefix on every line.
fn relay(captured: &File, stderr: &File) -> fmt::Result {
    // Static, because a signal's stack has no room for it.
    static BUFFER: Mutex<[u8; MOST_RELAYED]> = Mutex::new([0; MOST_RELAYED]);
    if !platform::read_at(captured, &mut [0], 0).is_ok_and(|count| count > 0) {
        return Ok(());
    }
    let mut buffer = BUFFER.try_lock().map_err(|_| fmt::Error)?;
    let length = platform::read_at(captured, &mut buffer[..], 0).map_err(|_| fmt::Error)?;
    let mut sent = 0;
    for line in buffer[..length].split_inclusive(|&byte| byte == b'\n') {
        send(stderr, PREFIX)?;
        for chunk in line.trim_ascii_end().utf8_chunks() {
            send(stderr, chunk.valid())?;
            send(stderr, if chunk.invalid().is_empty() { "" } else { "?" })?;
        }
        send(stderr, "\n")?;
        sent += PREFIX.len() + line.len();
        if sent >= MOST_RELAYED {
            send(stderr, PREFIX)?;
            return send(
                stderr,
                "warning: what handlers printed is cut off at 32 KiB\n",
            );
        }
    }
    Ok(())
}

/// Lets text be written to a stream without allocating.
struct Sink<W>(W);

impl<W: io::Write> fmt::Write for Sink<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        send(&mut self.0, text)
    }
}

fn send(mut file: impl io::Write, text: &str) -> fmt::Result {
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match file.write(rest) {
            Ok(count @ 1..) => rest = &rest[count..],
            Err(error) if should_retry(&error) => {}
            _ => return Err(fmt::Error),
        }
    }
    Ok(())
}
