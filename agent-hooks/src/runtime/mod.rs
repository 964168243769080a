//! One hook call: read the payload, detect the host, run the handlers, merge, and answer.

mod args;
mod background;
mod delivery;
mod detached;
pub(crate) mod detect;
mod dispatch;
mod downgrade;
mod environment;
mod fatal;
mod handler_run;
mod imported;
mod in_process;
mod input;
pub(crate) mod installed;
pub(crate) mod journal;
mod outcome;
mod pipeline;
mod process;
mod rehearsal;
mod retries;
mod twins;

pub(crate) use environment::is_switched_off;
pub(crate) use handler_run::HandlerRun;
pub use in_process::{Options, run};
pub use outcome::Output;
pub(crate) use outcome::{Outcome, PREFIX, Route};
pub(crate) use process::{HookCall, NotStarted};
pub(crate) use rehearsal::Rehearsal;

use crate::support::json::Document;
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

/// Gives the pipeline its input, and watches over it. In a hook's own process it enforces
/// deadlines and answers for a crash. Inside another program it can do neither.
trait Supervisor {
    /// The error is the cause, for people.
    fn read(&mut self, max_bytes: usize) -> Result<Document, String>;

    /// Sets what to answer if the pipeline never gets control back. `answer` takes the cause.
    fn prepare(&mut self, _answer: &dyn Fn(&str) -> Output) {}

    /// Starts the clock for `handler`, or for the pipeline's own work.
    fn watch(&mut self, _handler: Option<&'static str>, _limit: Duration) {}

    /// Keeps `file` open, and so locked, for as long as a background job could overtake the answer.
    fn hold_until_answered(&mut self, _file: File) {}

    /// Has the background jobs in `queue` run.
    fn start_runner(&mut self, _queue: &Path) -> io::Result<()> {
        Ok(())
    }

    /// The message and place of the panic that was just caught, if they are known.
    fn panic(&self) -> Option<String> {
        None
    }
}
