//! What a background handler may reply, and which events pass its reply on.

use super::{Handler, Hooks};
use crate::event::{Kind, Stop};
use crate::host::registry::Capability;
use crate::host::{EventSpec, Profile};
use crate::reply::{Verb, verb};

/// The value of `background` in `#[hook]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Every event is handled.
    Every,
    /// One event at a time, and always the newest.
    Latest,
}

/// Stands for the event in the reply of a [background handler](crate::hook#background).
///
/// The host has its answer by then, so a `Reply<Background>` can only carry context and a message.
/// `message` compiles for the hosts that can show one at a stop, and `message_if_supported` for all.
/// `#[hook]` puts this type in the handler's signature, so only a helper has to name it.
#[derive(Debug)]
pub enum Background {}

#[diagnostic::on_unimplemented(
    message = "a `background` hook cannot reply with `{Self}`, because the host already has its answer",
    label = "use `Reply::pass().context(..)`, or take `background` out of `#[hook]`"
)]
pub trait Deferrable {
    /// The verb with which a stop passes it on, if no earlier event has.
    type AtStop;
}

#[diagnostic::do_not_recommend]
impl Deferrable for verb::Context {
    type AtStop = verb::KeepWorking;
}

#[diagnostic::do_not_recommend]
impl Deferrable for verb::Message {
    type AtStop = Self;
}

#[doc(hidden)]
impl<H: Capability<Stop, V::AtStop>, V: Deferrable> Capability<Background, V> for H {
    type Compiles = H::Compiles;
}

impl Handler {
    pub(crate) const fn is_background(&self) -> bool {
        self.declaration.background.is_some()
    }
}

impl EventSpec {
    /// A new subagent knows nothing of the work that the context is about.
    pub(crate) fn carries_background_context(&self) -> bool {
        self.honours(Verb::Context) && self.kind != Kind::SubagentStart
    }
}

impl Hooks {
    /// The background handlers that run on `profile`.
    pub(crate) fn in_background(&self, profile: &Profile) -> Vec<&'static Handler> {
        self.select(|handler| handler.is_background() && handler.hosts().contains(profile))
    }

    /// Whether one of them needs `spec` to pass its results on. A stop reports failures, so it is
    /// needed even by a handler that has no reply.
    pub(super) fn delivers(&self, profile: &Profile, spec: &EventSpec) -> bool {
        self.in_background(profile).iter().any(|handler| {
            spec.kind == Kind::Stop || (handler.replies() && spec.carries_background_context())
        })
    }
}
