//! Wiring a hook crate into hosts, and finding out how it is wired. Nothing here prints.

pub(crate) mod changes;
pub(crate) mod clash;
pub(crate) mod diagnosis;
mod discovery;
mod format;
mod git;
pub(crate) mod installation;
pub(crate) mod launcher;
mod ledger;
mod lock;
#[cfg(test)]
pub(crate) mod lost_verbs;
mod notices;
pub(crate) mod plan;
pub(crate) mod prebuilt;
mod probe;
pub(crate) mod rules;
pub(crate) mod scaffold;
pub(crate) mod subscription;

pub(crate) use notices::at_session_start;

/// The error is a whole message for the user.
pub(crate) type Result<T, E = String> = std::result::Result<T, E>;
