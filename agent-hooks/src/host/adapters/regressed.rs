//! A host that exists only in tests. It is Claude Code after an update that dropped some verbs.

use crate::event::{Host, Kind};
use crate::host::{EventSpec, Profile};
use crate::reply::Verb::{self, Approve, Ask, Context, Deny, KeepWorking, Message, RewriteCommand};

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("regressed", "Regressed"),
    events: &[
        event(
            Kind::PreToolUse,
            &[Deny],
            &[Ask, Approve, RewriteCommand, Context],
        ),
        event(Kind::Stop, &[Message], &[KeepWorking]),
        event(Kind::PostToolUse, &[], &[Context]),
    ],
    ..super::claude::PROFILE
};

const fn event(kind: Kind, verbs: &'static [Verb], lost: &'static [Verb]) -> EventSpec {
    EventSpec {
        lost,
        ..EventSpec::same_name(kind, verbs)
    }
}
