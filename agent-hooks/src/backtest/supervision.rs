//! Keeps what guards print out of the report, and answers for one that panics, hangs or exits.

use crate::handler::Handler;
use crate::runtime::PREFIX;
use crate::support::platform::{self, Fatal, Streams};
use crate::support::text::printable;
use std::fs::File;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// A guard that is late but returns counts as failed. This much later, it is taken to hang.
const GRACE: Duration = Duration::from_secs(5);
/// Stands for no deadline.
const FAR_OFF: Duration = Duration::from_hours(24);
/// Stands for no guard.
const NOBODY: usize = usize::MAX;

/// It is a static because signal handlers need it.
static SUPERVISION: OnceLock<Supervision> = OnceLock::new();

pub(crate) struct Supervision {
    streams: Streams,
    guards: Vec<&'static Handler>,
    /// The place in `guards` of the one that is running.
    running: AtomicUsize,
    /// The message and place of the latest panic.
    panic: Mutex<String>,
}

impl Supervision {
    /// Takes over the process's streams and signals, for the rest of its life.
    pub(crate) fn start(guards: &[&'static Handler]) -> io::Result<&'static Self> {
        let streams = platform::divert_streams()?;
        let supervision = SUPERVISION.get_or_init(|| Self {
            streams,
            guards: guards.to_vec(),
            running: AtomicUsize::new(NOBODY),
            panic: Mutex::default(),
        });
        platform::on_fatal(on_fatal);
        panic::set_hook(Box::new(|info| supervision.on_panic(info)));
        Ok(supervision)
    }

    /// The real standard output.
    pub(crate) fn stdout(&self) -> &File {
        &self.streams.stdout
    }

    /// The real standard error.
    pub(crate) fn stderr(&self) -> &File {
        &self.streams.stderr
    }

    /// Calls `ask` for each guard that is due, and gives each result with the guard's place.
    pub(super) fn run<T>(
        &self,
        is_due: impl Fn(&Handler) -> bool,
        mut ask: impl FnMut(&Handler) -> Result<T, String>,
    ) -> Vec<(usize, Result<T, String>)> {
        let guards = self.guards.iter().copied().enumerate();
        let due: Vec<_> = guards.filter(|(_, guard)| is_due(guard)).collect();
        // Setting the timer takes longer than most guards do, so quick ones share a setting.
        let Some(longest) = due.iter().map(|(_, guard)| guard.deadline()).max() else {
            return Vec::new();
        };
        let mut results = Vec::new();
        let mut set_at = None;
        for (place, guard) in due {
            let started = Instant::now();
            if set_at.is_none_or(|set_at| started > set_at + GRACE / 5) {
                platform::set_deadline(longest + GRACE);
                set_at = Some(started);
            }
            self.running.store(place, Ordering::SeqCst);
            let result = panic::catch_unwind(AssertUnwindSafe(|| ask(guard)));
            let mut result = result.unwrap_or_else(|_| Err(self.latest_panic().clone()));
            if started.elapsed() > guard.deadline() {
                let limit = humantime::format_duration(guard.deadline());
                result = Err(format!("took longer than {limit}"));
            }
            results.push((place, result));
        }
        self.running.store(NOBODY, Ordering::SeqCst);
        platform::set_deadline(FAR_OFF);
        results
    }

    fn latest_panic(&self) -> MutexGuard<'_, String> {
        self.panic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn running(&self) -> Option<&'static Handler> {
        let place = self.running.load(Ordering::SeqCst);
        self.guards.get(place).copied()
    }

    fn on_panic(&self, info: &panic::PanicHookInfo<'_>) {
        let text = info.to_string().replacen('\n', " ", 1);
        if cfg!(panic = "abort") || self.running().is_none() {
            let text = printable(&text);
            let _ = writeln!(self.stderr(), "{PREFIX}{text}");
        }
        *self.latest_panic() = text;
    }
}

/// It may run in a signal handler, so it allocates nothing and takes no lock.
fn on_fatal(fatal: Fatal) {
    let Some(supervision) = SUPERVISION.get() else {
        return;
    };
    let (name, deed) = match (supervision.running(), fatal) {
        (None, Fatal::Exit) => return,
        (None, _) | (_, Fatal::Signal) => ("backtest", "was interrupted"),
        (Some(guard), Fatal::Deadline) => (guard.declaration.name, "does not return"),
        (Some(guard), _) => (guard.declaration.name, "ended the process"),
    };
    let end = ", so there is no report\n";
    for part in [PREFIX, "error: `", name, "` ", deed, end] {
        let _ = supervision.stderr().write_all(part.as_bytes());
    }
    platform::exit_now(1)
}
