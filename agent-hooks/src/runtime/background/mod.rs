//! Handlers that run after the host has its answer.
//!
//! A hook call adds a job to the session's [`queue`] for each such handler, and starts a
//! [`runner`]. The runner gives each job a process, and stores its report in the queue. A later
//! call finds the report in its [`inbox`], and passes it on to the host.

mod inbox;
mod queue;
mod record;
mod runner;

pub(super) use inbox::Inbox;
pub(crate) use record::Report;
pub(super) use runner::{answer_job, run_here, run_in_processes};
