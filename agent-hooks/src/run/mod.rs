//! The pipeline: read one payload, resolve the host, run the handlers, merge, and answer.

mod args;
mod delivery;
mod dispatch;
mod environment;
mod fit;
mod imported;
mod in_process;
mod input;
mod last_words;
mod outcome;
mod pipeline;
pub(crate) mod process;
pub(crate) mod resolve;
mod retries;

pub(crate) use environment::is_switched_off;
pub use in_process::{Options, run};
pub use outcome::Output;
pub(crate) use outcome::{Outcome, PREFIX, Route};

use crate::json::Document;
use std::time::Duration;

/// Where the pipeline runs: as a hook's whole process, or as a call inside another program.
trait Stage {
    /// The error is the cause, for people.
    fn read(&mut self, max_bytes: usize) -> Result<Document, String>;

    /// Sets what to answer if the pipeline never gets control back. `answer` takes the cause.
    fn prepare(&mut self, _answer: &dyn Fn(&str) -> Output) {}

    /// Starts the clock for `handler`, or for the pipeline's own work.
    fn watch(&mut self, _handler: Option<&'static str>, _limit: Duration) {}

    /// The message and place of the panic that was just caught, if they are known.
    fn panic(&self) -> Option<String> {
        None
    }
}
