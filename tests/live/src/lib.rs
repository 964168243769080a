//! Runs real coding agents against a scripted model.
//!
//! A [`Scenario`] says what the user and the model do, in terms that every host shares. A [`Host`]
//! plays it in a [`Sandbox`], whose hook configs are the caller's business, and returns a [`Run`].
//!
//! ```no_run
//! use agent_hooks_live::{Host, Sandbox, Scenario, Step};
//!
//! let sandbox = Sandbox::new()?;
//! let run = Host::Codex.run(&sandbox, &Scenario::new([Step::shell("touch marker")]))?;
//! assert!(sandbox.has("marker"), "{run}");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The [`suite`] plays such scenarios for each claim in the capability [`table`], and the [`page`]
//! says which claims those are.
//!
//! Each host gets an empty environment and the sandbox's home, and starts only where loopback is
//! the sole network. `tests/live/run` installs the hosts and provides such a place.

mod hosts;
mod http;
mod isolation;
mod model;
mod package;
mod process;
mod run;
mod sandbox;
mod scenario;
mod stage;
mod toolbox;

pub mod page;
pub mod suite;
pub mod table;

pub use hosts::Host;
pub use model::{Purpose, Request};
pub use run::Run;
pub use sandbox::Sandbox;
pub use scenario::{Approval, Scenario, Step};
pub use stage::MCP_SERVER;
