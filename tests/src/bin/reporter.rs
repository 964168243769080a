//! Prints what handlers see of an event as a line of JSON, and the name of each filter that matches.

use agent_hooks::prelude::*;
use agent_hooks::serde_json::Value;
use agent_hooks_tests::{for_all_hosts, for_each_host};
use std::fmt::Debug;

for_all_hosts!(hooks_main);

fn report(name: &str, event: &Event, mut own: Value) {
    let shared = json!({
        "event": name,
        "native_name": event.native_name(),
        "host": event.host().id(),
        "host_name": event.host().name(),
        "host_version": event.host_version(),
        "model": event.model(),
        "session_id": event.session_id(),
        "agent_id": event.agent_id(),
        "agent_type": event.agent_type(),
        "cwd": event.cwd(),
        "project_root": event.project_root(),
        "transcript_path": event.transcript_path(),
        "raw": event.raw(),
    });
    for (key, value) in shared.as_object().unwrap() {
        own[key] = value.clone();
    }
    println!("{own}");
}

fn call(call: &ToolCall, result: Option<&str>) -> Value {
    let edit = |edit: &agent_hooks::Edit| {
        let from = edit
            .moved_from()
            .map(|path| format!("{path}->"))
            .unwrap_or_default();
        format!(
            "{:?}({from}{} -{:?} +{:?})",
            edit.kind(),
            edit.path(),
            edit.removed(),
            edit.added()
        )
    };
    json!({
        "tool": word(Some(call.tool())),
        "native_tool": call.native_tool(),
        "input": call.input(),
        "command": call.command(),
        "paths": call.paths(),
        "edits": call.edits().iter().map(edit).collect::<Value>(),
        "result": result,
    })
}

fn word(value: Option<impl Debug>) -> Option<String> {
    value.map(|value| format!("{value:?}"))
}

/// What only this kind of event has.
macro_rules! own_fields {
    (SessionStart, $it:ident) => { json!({ "source": word($it.source()) }) };
    (SessionEnd, $it:ident) => { json!({ "reason": $it.reason() }) };
    (UserPromptSubmit, $it:ident) => { json!({ "prompt": $it.prompt() }) };
    (PreToolUse, $it:ident) => { call($it, None) };
    (PermissionRequest, $it:ident) => { call($it, None) };
    (PostToolUse, $it:ident) => { call($it, $it.output()) };
    (PostToolUseFailure, $it:ident) => { call($it, Some($it.error())) };
    (Stop, $it:ident) => { json!({ "retry": $it.is_retry(), "said": $it.last_message() }) };
    (SubagentStart, $it:ident) => { json!({}) };
    (SubagentStop, $it:ident) => { own_fields!(Stop, $it) };
    (PreCompact, $it:ident) => { json!({ "trigger": word($it.trigger()) }) };
    (PostCompact, $it:ident) => { own_fields!(PreCompact, $it) };
    (Notification, $it:ident) => { json!({ "kind": $it.kind(), "message": $it.message() }) };
}

macro_rules! filters {
    ($($name:ident($($options:tt)*))*) => {$(
        const _: () = {
            #[hook(PreToolUse, $($options)*)]
            fn $name(_: &PreToolUse) {
                println!(stringify!($name));
            }
        };
    )*};
}

// Every host has these filters.
filters! {
    bash(tool = "Bash")
    edit(tool = "Edit")
    write(tool = "Write")
    notebook(tool = "NotebookEdit")
    native(native_tool = "Monitor|view_image|apply_patch|Delete")
    env(path = "**/.env")
    sql(tool = "Edit", path = "db/*.{sql,ddl}")
}

/// The filters of a tool that only some hosts report.
macro_rules! tool_filters {
    (Read, $id:ident) => {
        filters! { read(tool = "Read", hosts = [$id]) }
    };
    (Grep, $id:ident) => {
        filters! { grep(tool = "Grep", hosts = [$id]) }
    };
    (Glob, $id:ident) => {
        filters! { glob(tool = "Glob", hosts = [$id]) }
    };
    (Web, $id:ident) => {
        filters! { web(tool = "WebFetch|WebSearch", hosts = [$id]) }
    };
    (WebFetch, $id:ident) => {
        filters! { web(tool = "WebFetch", hosts = [$id]) }
    };
    (Agent, $id:ident) => {
        filters! {
            agent(tool = "Agent", hosts = [$id])
            either(tool = "Agent", native_tool = "view_image", hosts = [$id])
        }
    };
    (Mcp, $id:ident) => {
        filters! {
            any_mcp(tool = "mcp__*", hosts = [$id])
            demo_server(tool = "mcp__demo__*", hosts = [$id])
            demo_echo(tool = "mcp__demo__echo*", hosts = [$id])
            dashed(tool = "mcp__my-tracker__create_issue", hosts = [$id])
        }
    };
}

macro_rules! handlers {
    (
        $id:ident $host:ident
        events { $($event:ident: $($verb:ident)*;)* }
        natives [$($name:literal)*]
        raw $raw:tt
        tools [$($tool:ident)*]
    ) => {
        $(const _: () = {
            #[hook($event, hosts = [$id])]
            fn unified(event: &$event) {
                report(stringify!($event), event, own_fields!($event, event));
            }
        };)*
        $(const _: () = {
            #[hook(Native, name = $name, hosts = [$id])]
            fn native(event: &Native) {
                let path = event.raw()["file_path"].as_str().map(|path| event.project_path(path));
                report($name, event, json!({ "paths": path.as_slice() }));
            }
        };)*
        $(tool_filters!($tool, $id);)*
    };
}
for_each_host!(handlers);
