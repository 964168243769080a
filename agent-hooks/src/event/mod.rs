//! The events that handlers receive. They mean the same on every host.
//!
//! Every event dereferences to [`Event`], and the four tool events do so through [`ToolCall`], so
//! a helper can take either and serve several handlers.

mod common;
mod edit;
mod facts;
mod host;
mod kinds;
pub(crate) mod patch;
pub(crate) mod path;
pub(crate) mod project;
mod tool;
mod transcript;
mod typed;

pub use common::Event;
pub(crate) use common::Origin;
pub use edit::{Edit, EditKind};
pub(crate) use facts::{Call, Facts, McpName, Touches};
pub use host::Host;
pub(crate) use kinds::for_each_event;
pub use kinds::*;
pub use tool::{Tool, ToolCall};
pub(crate) use transcript::Readers;
pub use typed::{CompactTrigger, SessionSource};
