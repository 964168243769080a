//! The events that handlers receive. They mean the same on every host.
//!
//! Every event dereferences to [`Event`], and the four tool events do so through [`ToolCall`], so
//! a helper can take either and serve several handlers.

mod common;
mod decoded;
mod edit;
mod files;
mod host;
mod kinds;
pub(crate) mod patch;
pub(crate) mod path;
pub(crate) mod project;
mod tool;
pub(crate) mod transcript;
mod typed;
mod verdict;

pub use common::Event;
pub(crate) use common::Origin;
pub(crate) use decoded::{Decoded, DecodedCall, Files, McpName, McpNames, Resolver};
pub use edit::{Edit, EditKind};
pub(crate) use files::paths_under_usual_keys;
pub use host::Host;
pub(crate) use kinds::for_each_event;
pub use kinds::*;
pub use tool::{Tool, ToolCall};
pub use transcript::{Transcript, TranscriptEntry};
pub use typed::{CompactTrigger, NotificationKind, PermissionMode, SessionSource};
pub use verdict::{DecisionKind, Verdict};
