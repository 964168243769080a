//! Grok Build, which starts Claude Code's and Cursor's entries with payloads of its own.
//!
//! It has not been run, and this rests on its manual. So it is a guest: no crate can target it, and
//! it gets only the guards before a tool, which is the one event that it lets a hook block.

use crate::event::{Decoded, DecodedCall, Host, Kind};
use crate::host::Marker::Proof;
use crate::host::dialect::claude;
use crate::host::{
    BuiltIn, DenialExit, Encoded, EventSpec, Moment, Profile, Protocol, Sample, SampleContext,
    Score,
};
use crate::reply::Answer;
use crate::reply::Verb::Deny;
use crate::support::json::Json;

struct Adapter;

const BEFORE_TOOL: &str = "pre_tool_use";

/// The manual does not give the arguments of the other tools, so they are read as unknown ones.
const BUILT_INS: &[BuiltIn] = &[BuiltIn::new("run_terminal_command", |call| {
    call.shell(None)
})];

pub(super) static PROFILE: Profile = Profile {
    host: Host::new("grok", "Grok Build"),
    events: &[EventSpec::new(Kind::PreToolUse, BEFORE_TOOL, &[Deny])],
    built_ins: BUILT_INS,
    imports: &["claude", "cursor"],
    protocol: &Adapter,
    ..super::claude::PROFILE
};

impl Protocol for Adapter {
    /// Its other keys are those of several hosts, so this proof outweighs all of theirs.
    fn score(&self, payload: Json<'_>) -> Score {
        let is_own = payload.has_string("workspaceRoot") && payload.has_string("hookEventName");
        Score::of(&[Proof(is_own, 60)])
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        payload.string("hookEventName")
    }

    fn canonical<'a>(&self, name: &'a str) -> &'a str {
        match name {
            "PreToolUse" | "preToolUse" => BEFORE_TOOL,
            other => other,
        }
    }

    fn decode(&self, _: &EventSpec, payload: Json<'_>) -> Decoded {
        let call = DecodedCall {
            id: payload.text("toolUseId"),
            ..DecodedCall::new(payload.string("toolName"), payload.get("toolInput"))
        };
        Decoded {
            session_id: payload.string("sessionId"),
            cwd: payload.string("cwd"),
            roots: payload.string("workspaceRoot").into_iter().collect(),
            call: Some(call.classify(BUILT_INS, |_| None)),
            ..Decoded::default()
        }
    }

    fn encode(&self, _: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        Encoded {
            stdout: claude::decision("deny", &answer.decision).line_or_nothing(),
            denial_exit: DenialExit::Always,
        }
    }

    fn sample(&self, _: &Moment, _: SampleContext<'_>) -> Option<Sample> {
        None
    }
}
