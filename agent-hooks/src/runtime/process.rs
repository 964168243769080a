//! The pipeline as a hook's whole process. Handlers cannot reach the host's streams, and the host
//! gets an answer however they end.

use super::args::Args;
use super::detached::Role;
use super::environment::Environment;
use super::fatal::{self, PANIC, PREPARED, Prepared, STREAMS, WATCHED, Watched};
use super::pipeline::{Pipeline, Request};
use super::{Output, PREFIX, Supervisor, background, input};
use crate::handler::Hooks;
use crate::host::Profile;
use crate::support::json::Document;
use crate::support::platform::{self, Fatal, Streams};
use crate::toolkit::State;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

/// A call from a host, which has been read and not yet answered.
pub(crate) struct HookCall<'a> {
    pipeline: Pipeline<'a>,
    on_unwind: AnswerOnUnwind,
}

/// Why there is no [`HookCall`].
pub(crate) enum NotStarted {
    /// A person is at the terminal, and no payload is coming.
    AtTerminal,
    /// The cause has been printed.
    Failed(ExitCode),
}

impl<'a> HookCall<'a> {
    /// Takes over the process's streams and signals, and reads the payload.
    pub(crate) fn receive(hooks: &'a Hooks, words: &[OsString]) -> Result<Self, NotStarted> {
        let job = match Role::take() {
            Some((Role::Expiry, sessions)) => {
                State::expire(sessions.as_ref());
                platform::exit_now(0)
            }
            Some((Role::Runner, queue)) => {
                platform::exit_now(background::run_in_processes(queue.as_ref()).is_err().into())
            }
            Some((Role::Handler, job)) => Some(job),
            None => None,
        };
        State::defer_expiry();
        let args = Args::parse(words.to_vec());
        if args.payload.is_none() && platform::stdin_is_terminal() {
            return Err(NotStarted::AtTerminal);
        }
        let environment = Environment::enter(hooks.name);
        let streams = platform::divert_streams().map_err(|error| {
            let _ = writeln!(
                io::stderr(),
                "{PREFIX}the standard streams cannot be set up: {error}"
            );
            // With no safe way to answer, exit 2 is the nearest thing to a denial on every host.
            NotStarted::Failed(ExitCode::from(2))
        })?;
        let streams = STREAMS.get_or_init(|| streams);
        platform::on_fatal(fatal::on_interruption);
        panic::set_hook(Box::new(on_panic));
        let on_unwind = AnswerOnUnwind;
        let request = Request {
            hooks,
            host: None,
            args,
            environment,
            state_dir: None,
        };
        let mut supervisor = OwnProcess { streams, due: None };
        if let Some(job) = job {
            send(background::answer_job(&request, &job, &mut supervisor));
        }
        Ok(Self {
            pipeline: Pipeline::receive(request, supervisor),
            on_unwind,
        })
    }

    /// If this is the start of a session, the host whose config made the call.
    pub(crate) fn starts_session(&self) -> Option<&'static Profile> {
        self.pipeline.delivery.as_ref()?.starts_session()
    }

    /// Adds a notice about the installation to the answer.
    pub(crate) fn announce(&mut self, text: &str) {
        self.pipeline.outcome.announce(text);
    }

    /// Runs the handlers, answers the host and ends the process.
    pub(crate) fn answer(self) -> ! {
        let _on_unwind = self.on_unwind;
        send(self.pipeline.finish())
    }
}

/// Prints `output`, and ends the process.
fn send(mut output: Output) -> ! {
    let record = output.record.take();
    PREPARED.set(Some(Prepared::whole(output)));
    // A disk may hang, and a handler's thread may hold stdout's lock for good. At these deadlines
    // the answer is sent regardless.
    if let Some(record) = record {
        platform::set_deadline(Duration::from_secs(1));
        if let Err(error) = record.save() {
            let _ = writeln!(
                io::stderr(),
                "warning: the journal cannot be written: {error}"
            );
        }
    }
    platform::set_deadline(Duration::from_millis(200));
    let _ = io::stdout().flush();
    if let Some(sessions) = State::deferred_expiry() {
        // If this fails, the next new session tries again.
        let _ = Role::Expiry.start(sessions);
    }
    fatal::on_fatal(Fatal::Exit)
}

/// Sends the prepared answer if our own code panics. A handler's panic never gets this far.
struct AnswerOnUnwind;

impl Drop for AnswerOnUnwind {
    fn drop(&mut self) {
        fatal::on_fatal(Fatal::Abort);
    }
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
        fatal::on_fatal(Fatal::Abort);
    }
}

struct OwnProcess {
    streams: &'static Streams,
    /// When the timer goes off.
    due: Option<Instant>,
}

impl Supervisor for OwnProcess {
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
            platform::set_deadline(limit);
            self.due = Some(wanted);
        }
    }

    fn hold_until_answered(&mut self, file: File) {
        // The process ends with its answer.
        mem::forget(file);
    }

    fn start_runner(&mut self, queue: &Path) -> io::Result<()> {
        Role::Runner.start(queue)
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
