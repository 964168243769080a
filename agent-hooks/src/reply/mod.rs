//! What handlers answer, and how several answers become one.

mod answer;
mod typed;
pub mod verb;

pub use answer::AskFallback;
pub(crate) use answer::{Answer, Decision, Rewrite, append};
pub use typed::ReplyFor;
pub(crate) use verb::Verb;
