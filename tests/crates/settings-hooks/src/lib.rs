//! A guard that denies every shell call, with its settings as the reason.

#![forbid(unsafe_code)]

use agent_hooks::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;

agent_hooks_tests::for_all_hosts!(hooks_main);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    names: Vec<String>,
    limits: BTreeMap<String, u32>,
}

#[hook(PreToolUse, tool = "Bash")]
fn show(call: &PreToolUse) -> Reply<PreToolUse> {
    let Settings { names, limits } = call.settings();
    Reply::deny(format!("{names:?} {limits:?}"))
}

#[hook(PreToolUse, tool = "Edit")]
fn edits(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    let is_listed = |name: &String| call.paths().contains(name);
    let settings: Settings = call.settings();
    settings
        .names
        .iter()
        .any(is_listed)
        .then(|| Reply::deny("Frozen"))
}
