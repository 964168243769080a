//! A background handler that cannot finish until the agent has gone on past its event.

use agent_hooks::prelude::*;
use std::thread;
use std::time::Duration;

hooks_main!(
    hosts = [
        claude, codex, gemini, copilot, qwen, droid, vibe, opencode, pi
    ]
);

#[hook(PostToolUse, tool = "Bash", background, timeout = "60s")]
fn slow(call: &PostToolUse) -> Option<Reply<PostToolUse>> {
    let awaited = call.command()?.strip_prefix("echo await ")?;
    while !call.project_root().join(awaited).exists() {
        thread::sleep(Duration::from_millis(20));
    }
    let order = live_hooks::report("slow", call, json!({}));
    Some(Reply::pass().context(order.text))
}

/// Releases `slow`, if that waits for a stop.
#[hook(Stop)]
fn stop(stop: &Stop) -> std::io::Result<()> {
    let _ = live_hooks::report("stop", stop, json!({}));
    std::fs::write(stop.project_root().join("stopped"), "")
}
