//! What handlers need to do real jobs. Each tool starts from a method on the event.

#[cfg(feature = "shell")]
pub mod shell;
mod state;

pub use state::State;
