//! Handlers for the tests of the journal, warn mode and `verdict()`. A command says what they do.

use agent_hooks::prelude::*;
use std::time::Duration;

agent_hooks_tests::for_all_hosts!(hooks_main);

fn misbehave(call: &PreToolUse, name: &str) {
    match call.command().and_then(|line| line.strip_prefix(name)) {
        Some(" panics") => panic!("oops"),
        Some(" exits") => std::process::exit(0),
        Some(" hangs") => std::thread::sleep(Duration::MAX),
        Some(" dawdles") => std::thread::sleep(Duration::from_millis(120)),
        _ => {}
    }
}

/// It stands first, to show that it runs after the guard that is enforced.
#[hook(PreToolUse, mode = warn)]
fn trial(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    misbehave(call, "trial");
    let is_download = call.command()?.contains("curl");
    is_download.then(|| Reply::deny("No downloads"))
}

#[hook(PreToolUse, timeout = "2s")]
fn guard(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    misbehave(call, "guard");
    let is_bad = call
        .command()
        .is_some_and(|line| line.contains("rm") || line == "trial exits");
    (is_bad || call.paths() == [".env"]).then(|| Reply::deny("Not that"))
}

#[hook(PreToolUse)]
fn observer(call: &PreToolUse) {
    if std::env::var_os("VERDICT").is_some() {
        let verdict = call.verdict();
        eprintln!(
            "{}",
            json!([verdict.decision(), verdict.handlers(), verdict.reason()])
        );
    }
}

#[hook(UserPromptSubmit, hosts = [claude])]
fn prompt(prompt: &UserPromptSubmit) -> Reply<UserPromptSubmit, Claude> {
    Reply::deny(format!("You wrote: {}", prompt.prompt()))
}

#[hook(PostToolUse, hosts = [claude])]
fn tokens(_: &PostToolUse) -> Reply<PostToolUse, Claude> {
    Reply::redact(["hello"])
}

#[hook(PreToolUse, mode = warn, hosts = [codex])]
fn rewriter(call: &PreToolUse) -> Option<Reply<PreToolUse, Codex>> {
    (call.command()? == "npm i").then(|| Reply::rewrite_command("pnpm i"))
}
