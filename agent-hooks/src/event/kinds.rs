//! The list of events.

use super::{Event, ToolCall};
use std::ops::Deref;

/// Calls the macro `$then!` with the given arguments, followed by the list of events.
macro_rules! for_each_event {
    ($then:ident $(, $argument:tt)*) => {
        $then! {
            $($argument)*
            /// A session begins or is resumed.
            SessionStart(Event),
            /// A session ends. Hosts allow little time for this event.
            SessionEnd(Event),
            /// The user sent a prompt, and the model has not seen it yet.
            UserPromptSubmit(Event),
            /// The agent is about to call a tool.
            PreToolUse(ToolCall),
            /// The host is about to ask the user whether a tool may run.
            PermissionRequest(ToolCall),
            /// A tool ran and succeeded.
            PostToolUse(ToolCall),
            /// A tool ran and failed.
            PostToolUseFailure(ToolCall),
            /// The main agent has finished its turn.
            Stop(Event),
            /// A subagent begins.
            SubagentStart(Event),
            /// A subagent has finished.
            SubagentStop(Event),
            /// The conversation is about to be summarised.
            PreCompact(Event),
            /// The conversation was summarised.
            PostCompact(Event),
            /// The host wants the user's attention.
            Notification(Event),
            /// An event of one host that has no unified form: `#[hook(Native, name = "..", hosts = [..])]`.
            ///
            /// Read it with [`Event::raw`], and answer with [`Reply::raw`](crate::ReplyFor::raw).
            Native(Event),
        }
    };
}
pub(crate) use for_each_event;

/// An event type. Only this crate implements it.
#[doc(hidden)]
pub trait EventType: 'static {
    fn wrap(event: Event) -> Self;
}

macro_rules! define {
    ($($(#[$doc:meta])* $name:ident($inner:ident),)*) => {
        /// An event's type, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind {
            $($name,)*
        }

        impl Kind {
            pub(crate) const ALL: &[Self] = &[$(Self::$name,)*];
            pub(crate) const NAMES: &[&str] = &[$(stringify!($name),)*];
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug)]
            pub struct $name($inner);

            impl Deref for $name {
                type Target = $inner;

                fn deref(&self) -> &$inner {
                    &self.0
                }
            }

            impl EventType for $name {
                fn wrap(event: Event) -> Self {
                    Self($inner::wrap(event))
                }
            }
        )*
    };
}
for_each_event!(define);

impl Event {
    fn wrap(self) -> Self {
        self
    }
}

impl Kind {
    pub(crate) const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) const fn is(self, other: Self) -> bool {
        self as u8 == other as u8
    }

    /// Whether a handler that can reply is a guard.
    pub(crate) const fn is_guarded(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PermissionRequest)
    }

    pub(crate) const fn has_tool(self) -> bool {
        self.is_guarded() || self.is_after_tool()
    }

    pub(crate) const fn is_after_tool(self) -> bool {
        matches!(self, Self::PostToolUse | Self::PostToolUseFailure)
    }

    pub(crate) const fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }
}
