//! A handler for each unified event, which the journal and the orders know by the event's name.

use agent_hooks::ReplyFor;
use agent_hooks::prelude::*;
use agent_hooks::serde_json::{self, Value};
use agent_hooks::verb::{self, Supports};
use live_hooks::{Order, describe, report};

use crate::Reply;

/// Replies with `context` and `message`. It uses their `_if_supported` forms, which build the same
/// reply, so that a table can gain one of these verbs without a change here.
fn texts<E, H>(Order { verb, text, .. }: Order) -> ReplyFor<E, H> {
    if verb != "asides" {
        return ReplyFor::pass();
    }
    ReplyFor::pass()
        .context_if_supported(format!("{text} as context"))
        .message_if_supported(format!("{text} as message"))
}

fn denial<E, H: Supports<E, verb::Deny>>(order: Order) -> ReplyFor<E, H> {
    match order.verb.as_str() {
        "deny" | "print_and_deny" => ReplyFor::deny(order.text),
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

#[hook(SessionStart, hosts = [claude, cursor, codex, gemini, copilot, qwen, droid, opencode, pi])]
fn session_start(start: &SessionStart) -> Reply<SessionStart, _> {
    let seen = json!({ "source": format!("{:?}", start.source()) });
    texts(report("SessionStart", start, seen))
}

#[hook(SessionEnd, hosts = [claude, cursor, codex, gemini, copilot, qwen, droid, pi])]
fn session_end(end: &SessionEnd) -> Reply<SessionEnd, _> {
    texts(report("SessionEnd", end, json!({ "reason": end.reason() })))
}

#[hook(UserPromptSubmit, hosts = [claude, cursor, codex, gemini, copilot, qwen, opencode, pi])]
fn prompt(prompt: &UserPromptSubmit) -> Reply<UserPromptSubmit, _> {
    let seen = json!({ "prompt": prompt.prompt() });
    denial(report("UserPromptSubmit", prompt, seen))
}

#[hook(PreToolUse)]
fn before_tool(call: &PreToolUse) -> Reply<PreToolUse> {
    match report("PreToolUse", call, describe(call)) {
        order if order.verb == "ask_or_deny" => Reply::ask_or_deny(order.text),
        order => denial(order),
    }
}

#[hook(PreToolUse, hosts = [claude, codex, gemini, copilot, droid, vibe, opencode, pi])]
fn rewrite_call(call: &PreToolUse) -> serde_json::Result<Reply<PreToolUse, _>> {
    let order = Order::of("PreToolUse", call);
    Ok(match (order.verb.as_str(), call.command()) {
        ("rewrite_command", Some(command)) => Reply::rewrite_command(rewrite(command)),
        ("rewrite_input", _) => {
            let input: Value = serde_json::from_str(&rewrite(&call.input().to_string()))?;
            Reply::rewrite_input(input)
        }
        _ => Reply::pass(),
    })
}

#[hook(PreToolUse, hosts = [claude, copilot, qwen, pi])]
fn ask(call: &PreToolUse) -> Option<Reply<PreToolUse, _>> {
    let order = Order::of("PreToolUse", call);
    (order.verb == "ask").then(|| Reply::ask(order.text))
}

#[hook(PreToolUse, hosts = [claude, copilot, droid])]
fn approve(call: &PreToolUse) -> Reply<PreToolUse, _> {
    let order = Order::of("PreToolUse", call);
    match order.verb.as_str() {
        "approve" => Reply::approve(),
        "and_approve" => {
            Reply::rewrite_command(rewrite(call.command().unwrap_or_default())).and_approve()
        }
        "raw_for" => {
            Reply::pass().raw_for(Host::COPILOT, json!({ "additionalContext": order.text }))
        }
        _ => Reply::pass(),
    }
}

#[hook(PreToolUse, mode = warn)]
fn trial(call: &PreToolUse) -> Reply<PreToolUse> {
    denial(Order::of("trial", call))
}

#[hook(PermissionRequest, hosts = [claude, codex, copilot, qwen])]
fn permission(call: &PermissionRequest) -> Reply<PermissionRequest, _> {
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
#[hook(PostToolUse, on_error = deny, hosts = [claude, codex, gemini, copilot, qwen, vibe, opencode, pi])]
fn hide_output(call: &PostToolUse) -> Reply<PostToolUse, _> {
    let handlers = ["PostToolUse", "PostToolUseFailure", "hide_output"];
    let orders = handlers.map(|handler| Order::of(handler, call));
    match orders.into_iter().find(|order| order.verb != "pass") {
        Some(order) if order.verb == "redact" => Reply::redact(["out42"]),
        Some(order) if order.verb == "replace_output" => Reply::replace_output(order.text),
        Some(order) if order.verb == "lose_secrets" => panic!("{}", order.text),
        _ => Reply::pass(),
    }
}

/// `halt` on the events that cannot be denied, each with the name of its order.
macro_rules! halting {
    ($($name:ident: $event:ident $order:literal $hosts:tt;)*) => {$(
        #[hook($event, hosts = $hosts)]
        fn $name(event: &$event) -> Option<Reply<$event, _>> {
            let order = Order::of($order, event);
            (order.verb == "halt").then(|| Reply::halt(order.text))
        }
    )*};
}

halting! {
    halt_at_start: SessionStart "SessionStart" [codex];
    halt_after_tool: PostToolUse "PostToolUse" [claude, gemini, droid, opencode, pi];
    halt_after_failure: PostToolUseFailure "PostToolUseFailure" [gemini, opencode, pi];
    halt_at_stop: Stop "halt_at_stop" [claude, codex, gemini, pi];
}

#[hook(PostToolUseFailure, hosts = [claude, gemini, copilot, qwen, vibe, opencode, pi])]
fn failed_tool(call: &PostToolUseFailure) -> Reply<PostToolUseFailure, _> {
    let seen = with(describe(call), "error", call.error());
    texts(report("PostToolUseFailure", call, seen))
}

#[hook(Stop)]
fn stop(stop: &Stop) -> Reply<Stop> {
    let seen = json!({ "is_retry": stop.is_retry(), "last_message": stop.last_message() });
    retry(report("Stop", stop, seen), stop.is_retry())
}

#[hook(SubagentStart, hosts = [claude, codex, copilot, qwen, opencode])]
fn subagent_start(start: &SubagentStart) -> Reply<SubagentStart, _> {
    let seen = json!({ "agent_type": start.agent_type() });
    texts(report("SubagentStart", start, seen))
}

fn report_subagent_stop(stop: &SubagentStop) -> Order {
    let seen = json!({ "is_retry": stop.is_retry(), "last_message": stop.last_message() });
    report("SubagentStop", stop, seen)
}

#[hook(SubagentStop, hosts = [claude, codex, copilot, qwen])]
fn subagent_stop(stop: &SubagentStop) -> Reply<SubagentStop, _> {
    retry(report_subagent_stop(stop), stop.is_retry())
}

#[hook(SubagentStop, hosts = [opencode])]
fn final_subagent_stop(stop: &SubagentStop) -> Reply<SubagentStop, _> {
    texts(report_subagent_stop(stop))
}

#[hook(PreCompact, hosts = [claude, codex, copilot, qwen, opencode, pi])]
fn before_compaction(event: &PreCompact) -> Reply<PreCompact, _> {
    let seen = json!({ "trigger": format!("{:?}", event.trigger()) });
    texts(report("PreCompact", event, seen))
}

#[hook(PostCompact, hosts = [claude, codex, opencode, pi])]
fn after_compaction(event: &PostCompact) -> Reply<PostCompact, _> {
    let seen = json!({ "trigger": format!("{:?}", event.trigger()) });
    texts(report("PostCompact", event, seen))
}

#[hook(Notification, hosts = [claude, gemini, copilot, qwen, opencode])]
fn notification(event: &Notification) -> Reply<Notification, _> {
    let seen = json!({ "message": event.message(), "kind": event.kind() });
    texts(report("Notification", event, seen))
}
