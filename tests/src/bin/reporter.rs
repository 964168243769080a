//! Prints what handlers see of an event as a line of JSON, and the name of each filter that matches.

use agent_hooks::prelude::*;
use agent_hooks::serde_json::Value;
use std::fmt::Debug;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot]);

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

macro_rules! reports {
    ($($name:ident: $event:ident $hosts:tt |$it:pat_param| $own:expr;)*) => {$(
        #[hook($event, hosts = $hosts)]
        fn $name(event: &$event) {
            let $it = event;
            report(stringify!($event), event, $own);
        }
    )*};
}

reports! {
    session_start: SessionStart [claude, cursor, codex, gemini, copilot] |it| json!({ "source": word(it.source()) });
    session_end: SessionEnd [claude, cursor, codex, gemini, copilot] |it| json!({ "reason": it.reason() });
    prompt: UserPromptSubmit [claude, cursor, codex, gemini, copilot] |it| json!({ "prompt": it.prompt() });
    before: PreToolUse [claude, cursor, codex, gemini, copilot] |it| call(it, None);
    permission: PermissionRequest [claude, codex, copilot] |it| call(it, None);
    after: PostToolUse [claude, cursor, codex, gemini, copilot] |it| call(it, it.output());
    failure: PostToolUseFailure [claude, cursor, gemini, copilot] |it| call(it, Some(it.error()));
    stop: Stop [claude, cursor, codex, gemini, copilot] |it| json!({ "retry": it.is_retry(), "said": it.last_message() });
    subagent_start: SubagentStart [claude, cursor, codex, copilot] |_| json!({});
    subagent_stop: SubagentStop [claude, cursor, codex, copilot] |it| json!({ "retry": it.is_retry(), "said": it.last_message() });
    pre_compact: PreCompact [claude, cursor, codex, copilot] |it| json!({ "trigger": word(it.trigger()) });
    post_compact: PostCompact [claude, codex] |it| json!({ "trigger": word(it.trigger()) });
    notification: Notification [claude, gemini, copilot] |it| json!({ "kind": it.kind(), "message": it.message() });
}

macro_rules! natives {
    ($($id:ident: $($name:literal)*;)*) => {$($(
        const _: () = {
            #[hook(Native, name = $name, hosts = [$id])]
            fn native(event: &Native) {
                let path = event.raw()["file_path"].as_str().map(|path| event.project_path(path));
                report($name, event, json!({ "paths": path.as_slice() }));
            }
        };
    )*)*};
}

natives! {
    claude: "ConfigChange" "CwdChanged" "DirectoryAdded" "Elicitation" "ElicitationResult" "FileChanged"
        "InstructionsLoaded" "Interrupt" "MessageDisplay" "PermissionDenied" "PostModelSwitch" "PostToolBatch"
        "PreModelSwitch" "PreSkillShellCommand" "Setup" "StopFailure" "TaskCompleted" "TaskCreated"
        "TeammateIdle" "UserPromptExpansion" "WorktreeCreate" "WorktreeRemove";
    cursor: "afterAgentResponse" "afterAgentThought" "afterTabFileEdit" "beforeTabFileRead" "workspaceOpen";
    codex: "Interrupt" "PostModelRequest" "PreModelRequest" "notify";
    gemini: "AfterModel" "BeforeModel" "BeforeToolSelection" "PreCompress";
    copilot: "ErrorOccurred" "preMcpToolCall" "userPromptTransformed";
}

macro_rules! filters {
    ($($name:ident($($options:tt)*))*) => {$(
        #[hook(PreToolUse, $($options)*)]
        fn $name(_: &PreToolUse) {
            println!(stringify!($name));
        }
    )*};
}

filters! {
    bash(tool = "Bash")
    edit(tool = "Edit")
    write(tool = "Write")
    notebook(tool = "NotebookEdit")
    read(tool = "Read", hosts = [claude, cursor, gemini, copilot])
    grep(tool = "Grep", hosts = [claude, cursor, gemini, copilot])
    glob(tool = "Glob", hosts = [claude, cursor, gemini, copilot])
    web(tool = "WebFetch|WebSearch", hosts = [claude, gemini, copilot])
    agent(tool = "Agent")
    any_mcp(tool = "mcp__*")
    demo_server(tool = "mcp__demo__*")
    demo_echo(tool = "mcp__demo__echo*")
    dashed(tool = "mcp__my-tracker__create_issue")
    native(native_tool = "Monitor|view_image|apply_patch|Delete")
    either(tool = "Agent", native_tool = "view_image")
    env(path = "**/.env")
    sql(tool = "Edit", path = "db/*.{sql,ddl}")
}
