//! Any bytes as a payload: we read them as `serde_json` does, and a guard never lets them through.

#![no_main]

use agent_hooks::prelude::*;
use agent_hooks::serde_json::{self, Value};
use agent_hooks::{Options, fuzzing, run};

hooks_library!(hosts = [claude, cursor, codex, gemini, copilot]);

/// Each host's guarded event.
const ENTRIES: [(&str, &str); 5] = [
    ("claude", "PreToolUse"),
    ("cursor", "preToolUse"),
    ("codex", "PreToolUse"),
    ("gemini", "BeforeTool"),
    ("copilot", "PreToolUse"),
];

/// Reads everything that is decoded lazily, and sends it back as text.
#[hook(PreToolUse)]
fn refuse(call: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny(format!(
        "{:?} {:?} {:?} {}",
        call.command(),
        call.paths(),
        call.edits(),
        call.input()
    ))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Derived from the length, so that a fixture can be a seed without any change.
    let pieces = [1 + input.len() % 3, 1 + input.len() % 131];
    let is_object = fuzzing::check_json(input, &pieces);

    let (host, event) = ENTRIES[input.len() % ENTRIES.len()];
    let options = Options::new().args(["--host", host, "--event", event]);
    let output = run(&HOOKS, options.stdin(input));
    let reply = output.stdout();
    if !reply.is_empty() {
        let json: Value = serde_json::from_str(reply).expect("the reply is one JSON value");
        assert!(json.is_object(), "{reply}");
    }
    // An object may name an event that has no guard.
    assert!(is_object || reply.contains("\"deny\""), "{output:?}");
});
