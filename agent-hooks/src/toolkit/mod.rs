//! What handlers need to do real jobs. Each tool starts from a method on the event.

mod git;
mod log;
mod places;
mod process;
#[cfg(feature = "shell")]
pub mod shell;
mod state;

pub use git::{DiffSize, Git};
pub use log::Log;
pub(crate) use places::data_dir;
pub use process::{Captured, Process, ProcessError, ProcessErrorKind, tail};
pub use state::State;
