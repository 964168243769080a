//! What handlers need to do real jobs. Each tool starts from a method on the event.

mod folders;
mod git;
mod log;
mod process;
mod settings;
pub mod shell;
mod state;

pub(crate) use folders::{data_dir, default_root, likely_root};
pub use git::{DiffSize, Git};
pub use log::Log;
pub use process::{Captured, Process, ProcessError, ProcessErrorKind, tail};
pub use state::State;
