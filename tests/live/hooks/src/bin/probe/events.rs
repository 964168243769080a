//! A handler for each unified event, which the journal and the orders know by the event's name.

use agent_hooks::ReplyFor;
use agent_hooks::prelude::*;
use agent_hooks::serde_json::{self, Value};
use agent_hooks::verb::{self, Supports};
use live_hooks::{Order, describe, report};

use crate::Reply;

/// Replies with `context` or `message`. It uses their `_if_supported` forms, which build the same
/// reply, so that a table can gain one of these verbs without a change here.
fn texts<E, H>(order: Order) -> ReplyFor<E, H> {
    match order.verb.as_str() {
        "context" => ReplyFor::pass().context_if_supported(order.text),
        "message" => ReplyFor::pass().message_if_supported(order.text),
        _ => ReplyFor::pass(),
    }
}

fn denial<E, H: Supports<E, verb::Deny>>(order: Order) -> ReplyFor<E, H> {
    match order.verb.as_str() {
        "deny" => ReplyFor::deny(order.text),
        "halt" => ReplyFor::halt_or_deny(order.text),
        _ => texts(order),
    }
}

fn retry<E, H: Supports<E, verb::KeepWorking>>(order: Order, is_retry: bool) -> ReplyFor<E, H> {
    match (order.verb.as_str(), is_retry) {
        ("keep_working", false) | ("never_stop", _) => ReplyFor::keep_working(order.text),
        _ => texts(order),
    }
}

fn rewrite(text: &str) -> String {
    text.replace("marker", "rewritten")
}

fn with(mut seen: Value, key: &str, value: impl Into<Value>) -> Value {
    seen[key] = value.into();
    seen
}

#[hook(SessionStart)]
fn session_start(start: &SessionStart) -> Reply<SessionStart> {
    let seen = json!({ "source": format!("{:?}", start.source()) });
    texts(report("SessionStart", start, seen))
}

#[hook(SessionEnd)]
fn session_end(end: &SessionEnd) -> Reply<SessionEnd> {
    texts(report("SessionEnd", end, json!({ "reason": end.reason() })))
}

#[hook(UserPromptSubmit)]
fn prompt(prompt: &UserPromptSubmit) -> Reply<UserPromptSubmit> {
    let seen = json!({ "prompt": prompt.prompt() });
    denial(report("UserPromptSubmit", prompt, seen))
}

#[hook(PreToolUse, hosts = [claude, codex, gemini, copilot])]
fn before_tool(
    call: &PreToolUse,
) -> serde_json::Result<Reply<PreToolUse, (Claude, Codex, Gemini, Copilot)>> {
    let order = report("PreToolUse", call, describe(call));
    Ok(match (order.verb.as_str(), call.command()) {
        ("ask_or_deny", _) => Reply::ask_or_deny(order.text),
        ("rewrite_command", Some(command)) => Reply::rewrite_command(rewrite(command)),
        ("rewrite_input", _) => {
            let input: Value = serde_json::from_str(&rewrite(&call.input().to_string()))?;
            Reply::rewrite_input(input)
        }
        _ => denial(order),
    })
}

/// The verbs of `PreToolUse` that not every host has.
#[hook(PreToolUse, hosts = [claude, copilot])]
fn permit_tool(_: &PreToolUse) -> Reply<PreToolUse, (Claude, Copilot)> {
    let order = Order::of("PreToolUse");
    match order.verb.as_str() {
        "ask" => Reply::ask(order.text),
        "approve" => Reply::approve(),
        "and_approve" => Reply::rewrite_command("touch rewritten").and_approve(),
        "raw_for" => {
            Reply::pass().raw_for(Host::COPILOT, json!({ "additionalContext": order.text }))
        }
        _ => Reply::pass(),
    }
}

#[hook(PermissionRequest, hosts = [claude, codex, copilot])]
fn permission(call: &PermissionRequest) -> Reply<PermissionRequest, (Claude, Codex, Copilot)> {
    match report("PermissionRequest", call, describe(call)) {
        order if order.verb == "approve" => Reply::approve(),
        order => denial(order),
    }
}

#[hook(PostToolUse)]
fn after_tool(call: &PostToolUse) -> Reply<PostToolUse> {
    let seen = with(describe(call), "output", call.output());
    texts(report("PostToolUse", call, seen))
}

/// It takes the orders of both events after a tool, since it gets failed calls too.
#[hook(PostToolUse, on_error = deny, hosts = [claude, codex, gemini, copilot])]
fn hide_output(_: &PostToolUse) -> Reply<PostToolUse, _> {
    let orders = ["PostToolUse", "PostToolUseFailure", "hide_output"].map(Order::of);
    match orders.into_iter().find(|order| order.verb != "pass") {
        Some(order) if order.verb == "redact" => Reply::redact(["out42"]),
        Some(order) if order.verb == "replace_output" => Reply::replace_output(order.text),
        Some(order) if order.verb == "lose_secrets" => panic!("{}", order.text),
        _ => Reply::pass(),
    }
}

/// `halt` on the events that cannot be denied.
macro_rules! halting {
    ($($name:ident: $event:ident [$($id:ident),*] $hosts:ty;)*) => {$(
        #[hook($event, hosts = [$($id),*])]
        fn $name(_: &$event) -> Option<Reply<$event, $hosts>> {
            let order = Order::of(stringify!($event));
            (order.verb == "halt").then(|| Reply::halt(order.text))
        }
    )*};
}

halting! {
    halt_at_start: SessionStart [codex] Codex;
    halt_after_tool: PostToolUse [claude, gemini] (Claude, Gemini);
    halt_after_failure: PostToolUseFailure [gemini] Gemini;
}

/// A stop ends the run anyway, so the halt is shown against an objection.
#[hook(Stop, hosts = [claude, codex, gemini])]
fn halt_at_stop(_: &Stop) -> Option<Reply<Stop, (Claude, Codex, Gemini)>> {
    let order = Order::of("halt_at_stop");
    (order.verb == "halt").then(|| Reply::halt(order.text))
}

#[hook(PreToolUse, mode = warn)]
fn trial(_: &PreToolUse) -> Reply<PreToolUse> {
    denial(Order::of("trial"))
}

#[hook(PostToolUseFailure, hosts = [claude, gemini, copilot])]
fn failed_tool(call: &PostToolUseFailure) -> Reply<PostToolUseFailure, (Claude, Gemini, Copilot)> {
    let seen = with(describe(call), "error", call.error());
    texts(report("PostToolUseFailure", call, seen))
}

#[hook(Stop)]
fn stop(stop: &Stop) -> Reply<Stop> {
    let seen = json!({ "is_retry": stop.is_retry(), "last_message": stop.last_message() });
    retry(report("Stop", stop, seen), stop.is_retry())
}

#[hook(SubagentStart, hosts = [claude, codex, copilot])]
fn subagent_start(start: &SubagentStart) -> Reply<SubagentStart, (Claude, Codex, Copilot)> {
    let seen = json!({ "agent_type": start.agent_type() });
    texts(report("SubagentStart", start, seen))
}

#[hook(SubagentStop, hosts = [claude, codex, copilot])]
fn subagent_stop(stop: &SubagentStop) -> Reply<SubagentStop, (Claude, Codex, Copilot)> {
    let seen = json!({ "is_retry": stop.is_retry(), "last_message": stop.last_message() });
    retry(report("SubagentStop", stop, seen), stop.is_retry())
}

#[hook(PreCompact, hosts = [claude, codex, copilot])]
fn before_compaction(event: &PreCompact) -> Reply<PreCompact, (Claude, Codex, Copilot)> {
    let seen = json!({ "trigger": format!("{:?}", event.trigger()) });
    texts(report("PreCompact", event, seen))
}

#[hook(PostCompact, hosts = [claude, codex])]
fn after_compaction(event: &PostCompact) -> Reply<PostCompact, (Claude, Codex)> {
    let seen = json!({ "trigger": format!("{:?}", event.trigger()) });
    texts(report("PostCompact", event, seen))
}

#[hook(Notification, hosts = [claude, gemini, copilot])]
fn notification(event: &Notification) -> Reply<Notification, (Claude, Gemini, Copilot)> {
    let seen = json!({ "message": event.message(), "kind": event.kind() });
    texts(report("Notification", event, seen))
}
