//! Hooks that target Claude Code alone, whose config Copilot runs all the same.

use agent_hooks::prelude::*;
use live_hooks::{describe, report};

hooks_main!(hosts = [claude]);

#[hook(PreToolUse, tool = "Edit", path = "marker")]
fn guard(call: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny(report("PreToolUse", call, describe(call)).text)
}

#[hook(Stop)]
fn stop(stop: &Stop) -> Reply<Stop> {
    Reply::keep_working(report("Stop", stop, json!({})).text)
}
