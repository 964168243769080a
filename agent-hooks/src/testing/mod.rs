//! Tests for hooks, in plain `cargo test`, with no agent installed.
//!
//! A [`Scene`] is written in the wire format of each host that the crate targets, and goes through
//! the same pipeline as a real payload. What comes back is [`Played`], which has the assertions.
//!
//! ```
//! use agent_hooks::prelude::*;
//! use agent_hooks::testing::Scene;
//!
//! hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);
//!
//! #[hook(PreToolUse, tool = "Edit", path = "**/.env")]
//! fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
//!     Reply::deny("Secrets are off limits")
//! }
//!
//! fn main() {
//!     Scene::write("api/.env", "KEY=1").play(&HOOKS).assert_denied("off limits");
//!     Scene::write("README.md", "Hello").play(&HOOKS).assert_passed();
//! }
//! ```
//!
//! A [`Session`] chooses the project or the host, keeps state from one scene to the next, and
//! replays recorded payloads.
//!
//! Handlers run inside the test's process, as with [`run`](crate::run()): they have no deadline,
//! and what they do to files is real.

#[cfg(fuzzing)]
pub mod fuzzing;
mod played;
mod recording;
mod scene;
mod session;

pub(crate) use played::HostRun;
pub use played::Played;
pub use scene::Scene;
pub use session::Session;
