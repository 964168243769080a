//! What the test targets share: payloads, throwaway folders, and hook binaries as processes.

#![expect(
    clippy::missing_panics_doc,
    clippy::must_use_candidate,
    reason = "a panic is how a test fails"
)]

mod payload;
mod process;
mod ran;
mod sandbox;

pub use payload::{Payload, fixture, fixtures};
pub use process::{Hook, Running};
pub use ran::Ran;
pub use sandbox::Sandbox;

/// The id of every host.
pub const HOSTS: [&str; 5] = ["claude", "cursor", "codex", "gemini", "copilot"];
