//! What handlers need to do real jobs. Each tool starts from a method on the event.

mod state;

pub use state::State;
