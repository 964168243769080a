//! What the test crates share: the table of hosts, payloads, a sandbox, and ways to run programs.

#![expect(
    clippy::missing_panics_doc,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    reason = "a panic is how a test fails, and any check may end a chain"
)]

mod hosts;
mod payload;
mod process;
mod ran;
mod sandbox;

pub use hosts::{ContextLimit, DEFAULT_HOSTS, ErrorExit, HOSTS, Install, Replies, TestHost};
pub use payload::{Payload, fixture, fixtures};
pub use process::{Hook, Running};
pub use ran::Ran;
pub use sandbox::{Sandbox, walk};
