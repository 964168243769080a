//! Background handlers that do what a shell line says: `HANDLER VERB WORD`.

#![forbid(unsafe_code)]

use agent_hooks::Background;
use agent_hooks::prelude::*;
use std::time::Duration;
use std::{fs, io, process, thread};

agent_hooks_tests::for_all_hosts!(hooks_main);

#[hook(PostToolUse, tool = "Bash", background)]
fn every(call: &PostToolUse) -> io::Result<Reply<PostToolUse>> {
    obey("every", call)
}

#[hook(PostToolUse, tool = "Bash", background = latest)]
fn latest(call: &PostToolUse) -> io::Result<Reply<PostToolUse, _>> {
    obey("latest", call)
}

#[hook(PreToolUse, tool = "Bash", background, timeout = "300ms")]
fn brief(call: &PreToolUse) -> io::Result<Reply<PreToolUse>> {
    obey("brief", call)
}

#[hook(PreToolUse, tool = "Bash")]
fn guard(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    match call.command()? {
        "brief say crash" => process::abort(),
        "deny" | "brief verdict deny" => Some(Reply::deny("No")),
        _ => None,
    }
}

#[hook(Stop, background)]
fn after_stop(stop: &Stop) -> Option<Reply<Stop>> {
    (stop.last_message()? == "review").then(|| Reply::pass().context("reviewed"))
}

fn obey(handler: &str, call: &ToolCall) -> io::Result<Reply<Background>> {
    let words: Vec<_> = call.command().unwrap_or_default().split(' ').collect();
    let [name, verb, word] = words[..] else {
        return Ok(Reply::pass());
    };
    match verb {
        _ if name != handler => Ok(Reply::pass()),
        "say" => Ok(Reply::pass().context(word)),
        "tell" => Ok(Reply::pass().message_if_supported(word)),
        "verdict" => {
            let verdict = call.verdict();
            let (decision, reason) = (verdict.decision(), verdict.reason().unwrap_or_default());
            Ok(Reply::pass().context(format!(
                "{} said {decision}: {reason}",
                verdict.handlers().join(",")
            )))
        }
        "flood" => Ok(Reply::pass().context(word.repeat(20_000))),
        "hold" => {
            let folder = call.project_root();
            fs::write(folder.join(format!("started-{word}")), "")?;
            // The folder goes if the test fails.
            while folder.exists() && !folder.join("go").exists() {
                thread::sleep(Duration::from_millis(10));
            }
            Ok(Reply::pass().context(word))
        }
        "kill" => {
            #[cfg(unix)]
            let victim = match word {
                "runner" => std::os::unix::process::parent_id(),
                _ => process::id(),
            };
            #[cfg(unix)]
            call.process("sh")
                .arg("-c")
                .arg(format!("kill -9 {victim}"))
                .run()?;
            Ok(Reply::pass())
        }
        "error" => Err(io::Error::other(word)),
        "panic" => panic!("{word}"),
        "exit" => process::exit(0),
        _ => Ok(Reply::pass()),
    }
}
