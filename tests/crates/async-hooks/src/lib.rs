//! Handlers that are `async fn`.

#![forbid(unsafe_code)]

use agent_hooks::prelude::*;
use std::rc::Rc;
use std::time::Duration;
use tokio::time::sleep;

agent_hooks_tests::for_all_hosts!(hooks_main);

/// The future is not `Send`, and its error borrows from the event.
#[hook(PreToolUse, tool = "Bash", timeout = "2s")]
async fn guard(call: &PreToolUse) -> Result<Option<Reply<PreToolUse, _>>, &str> {
    let command = Rc::new(call.command().unwrap_or_default());
    sleep(Duration::from_millis(1)).await;
    match *command {
        "deny" => {
            let reason = tokio::spawn(async { "Not now" }).await;
            Ok(reason.ok().map(Reply::deny))
        }
        "error" => Err(*command),
        "panic" => panic!("after a pause"),
        "hang" => std::future::pending().await,
        _ => Ok(None),
    }
}

#[hook(PostToolUse, background)]
async fn later(_: &PostToolUse) -> Reply<PostToolUse> {
    sleep(Duration::from_millis(1)).await;
    Reply::pass().context("Checked")
}
