//! The pipeline as a hook's whole process: handlers get neither the host's streams nor the last word.

use super::args::Args;
use super::environment::Environment;
use super::last_words::{self, PANIC, PREPARED, Prepared, STREAMS, WATCHED, Watched};
use super::pipeline::{self, Request, SessionCheck};
use super::{Output, PREFIX, Stage, input};
use crate::handler::Hooks;
use crate::json::Document;
use crate::platform::{self, Fatal, Streams};
use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{panic, thread};

/// Answers the host and ends the process. It returns only if it cannot start: with `None` when a
/// person is at the terminal and no payload is coming.
pub(crate) fn serve(
    hooks: &Hooks,
    words: Vec<OsString>,
    session_check: SessionCheck,
) -> Option<ExitCode> {
    let args = Args::parse(words);
    if args.payload.is_none() && platform::stdin_is_terminal() {
        return None;
    }
    let environment = Environment::enter(hooks.name);
    let streams = match platform::divert_streams() {
        Ok(streams) => STREAMS.get_or_init(|| streams),
        Err(error) => {
            // With no safe way to answer, exit 2 is the nearest thing to a denial on every host.
            let _ = writeln!(
                io::stderr(),
                "{PREFIX}the standard streams cannot be set up: {error}"
            );
            return Some(ExitCode::from(2));
        }
    };
    platform::on_fatal(last_words::on_fatal);
    panic::set_hook(Box::new(on_panic));
    let request = Request {
        hooks,
        host: None,
        args,
        environment,
        state_dir: None,
        session_check: Some(session_check),
    };
    let output = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        pipeline::answer(request, &mut Guarded { streams, due: None })
    }));
    let Ok(output) = output else {
        last_words::on_fatal(Fatal::Abort);
    };
    // A thread of a handler's may hold stdout's lock for good, so the clock still runs.
    PREPARED.set(Some(Prepared::whole(output)));
    platform::set_deadline(Some(Duration::from_millis(200)));
    let _ = io::stdout().flush();
    platform::set_deadline(None);
    last_words::on_fatal(Fatal::Exit)
}

fn on_panic(info: &panic::PanicHookInfo<'_>) {
    let place = info
        .location()
        .map(|place| format!(" at {place}"))
        .unwrap_or_default();
    let message = info
        .payload_as_str()
        .map(|message| format!(": {message}"))
        .unwrap_or_default();
    let text = format!("panicked{place}{message}");
    // The pipeline catches, and so reports, only what unwinds on its own thread.
    if cfg!(panic = "unwind") && thread::current().name() != Some("main") {
        let _ = writeln!(io::stderr(), "a thread {text}");
    } else {
        PANIC.set(Some(text));
    }
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        let _ = writeln!(io::stderr(), "{backtrace}");
    }
    if cfg!(panic = "abort") {
        last_words::on_fatal(Fatal::Abort);
    }
}

struct Guarded {
    streams: &'static Streams,
    /// When the timer goes off.
    due: Option<Instant>,
}

impl Stage for Guarded {
    fn read(&mut self, max_bytes: usize) -> Result<Document, String> {
        let stdin = &self.streams.stdin;
        input::read(stdin, max_bytes).inspect_err(|_| input::drain(stdin))
    }

    fn prepare(&mut self, answer: &dyn Fn(&str) -> Output) {
        PREPARED.set(Some(Prepared::with_gap(answer)));
    }

    fn watch(&mut self, handler: Option<&'static str>, limit: Duration) {
        PANIC.set(None);
        WATCHED.set(Some(Watched { handler, limit }));
        let wanted = Instant::now() + limit;
        if !self.due.is_some_and(|due| is_near_enough(due, wanted)) {
            platform::set_deadline(Some(limit));
            self.due = Some(wanted);
        }
    }

    fn panic(&self) -> Option<String> {
        PANIC.get().cloned()
    }
}

/// Setting the timer takes longer than most handlers do, so a run of quick ones shares one setting.
fn is_near_enough(due: Instant, wanted: Instant) -> bool {
    const SLACK: Duration = Duration::from_micros(100);
    (due..due + SLACK).contains(&wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_is_kept_only_if_it_is_a_little_early() {
        let (due, micros) = (
            Instant::now() + Duration::from_secs(1),
            Duration::from_micros,
        );
        assert!(is_near_enough(due, due));
        assert!(is_near_enough(due, due + micros(50)));
        assert!(!is_near_enough(due, due + micros(500)));
        assert!(!is_near_enough(due, due.checked_sub(micros(1)).unwrap()));
    }
}
