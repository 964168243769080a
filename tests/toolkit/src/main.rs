//! A hook binary that does what its payload tells it to.

use agent_hooks::prelude::*;
use std::collections::BTreeSet;
use std::{env, io};

hooks_main!(hosts = [claude]);

#[hook(UserPromptSubmit)]
fn obey(event: &UserPromptSubmit) -> io::Result<Reply<UserPromptSubmit>> {
    let (verb, rest) = event.prompt().split_once(' ').unwrap_or_default();
    let result = match verb {
        "add" => event
            .state("names")
            .update(|names: &mut BTreeSet<String>| {
                names.insert(rest.to_owned());
                json!(names.len())
            })?,
        "once" => json!(event.once(rest)?),
        "log" => {
            for line in 0..10 {
                let record = json!({ "writer": rest, "line": line, "padding": "é".repeat(40_000) });
                event.log("deep/log.jsonl").append(&record)?;
            }
            json!(null)
        }
        "run" => json!(event.process("sh").args(["-c", rest]).run()?.stdout()),
        "detach" => json!(
            event
                .process("sh")
                .args(["-c", rest])
                .detach()
                .map(|()| "started")?
        ),
        // The agent is a mock: all it does is call this hook binary with the given payload.
        "agent" => {
            let agent = event
                .process(env::current_exe()?)
                .args(["--host", "claude"])
                .stdin(rest);
            json!(
                agent
                    .run()
                    .unwrap_or_else(|error| error.output().clone())
                    .stdout()
            )
        }
        _ => return Err(io::Error::other("unknown verb")),
    };
    Ok(Reply::pass().context(result.to_string()))
}

#[hook(PreToolUse)]
fn guard(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("the guard is on")
}

#[hook(PreToolUse, on_error = warn)]
fn observer(call: &PreToolUse) -> io::Result<()> {
    call.log("observed.jsonl")
        .append(&json!({ "command": call.command() }))
}
