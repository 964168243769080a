//! What handlers answer, and how several answers become one.

mod answer;
pub(crate) mod host_set;
mod output;
mod typed;
pub mod verb;

pub use answer::AskFallback;
pub(crate) use answer::{Answer, Decision, Rewrite, append};
pub use host_set::HostSet;
pub(crate) use output::{NewOutput, for_each_text, redact_text};
pub use typed::ReplyFor;
pub(crate) use verb::Verb;
