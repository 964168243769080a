//! Hooks for the native events that the suite sets off, which the journal knows by those names.

use std::{fs, io};

use agent_hooks::prelude::*;
use live_hooks::{in_home, report};

hooks_main!(hosts = [claude, codex, gemini, copilot, qwen]);

fn note(event: &Native) {
    let _ = report(event.native_name(), event, json!({ "raw": event.raw() }));
}

macro_rules! watch {
    ($($handler:ident $name:tt $hosts:tt,)*) => {$(
        #[hook(Native, name = $name, hosts = $hosts)]
        fn $handler(event: &Native) {
            note(event);
        }
    )*};
}

watch! {
    after_model "AfterModel" [gemini],
    before_model "BeforeModel" [gemini],
    before_tool_selection "BeforeToolSelection" [gemini],
    config_change "ConfigChange" [claude],
    directory_added "DirectoryAdded" [claude],
    elicitation "Elicitation" [claude],
    elicitation_result "ElicitationResult" [claude],
    error_occurred "ErrorOccurred" [copilot],
    file_changed "FileChanged" [claude],
    instructions_loaded "InstructionsLoaded" [claude, qwen],
    interrupt "Interrupt" [claude, codex],
    message_display "MessageDisplay" [claude, qwen],
    notify "notify" [codex],
    permission_denied "PermissionDenied" [claude],
    post_model_request "PostModelRequest" [codex],
    post_model_switch "PostModelSwitch" [claude],
    post_tool_batch "PostToolBatch" [claude, qwen],
    pre_compress "PreCompress" [gemini],
    pre_mcp_tool_call "preMcpToolCall" [copilot],
    pre_model_request "PreModelRequest" [codex],
    pre_model_switch "PreModelSwitch" [claude],
    pre_skill_shell_command "PreSkillShellCommand" [claude],
    setup "Setup" [claude],
    stop_failure "StopFailure" [claude],
    task_completed "TaskCompleted" [claude],
    task_created "TaskCreated" [claude],
    user_prompt_expansion "UserPromptExpansion" [claude],
    user_prompt_transformed "userPromptTransformed" [copilot],
    worktree_remove "WorktreeRemove" [claude],
}

/// `FileChanged` fires only for the files that a hook has named.
#[hook(Native, name = "CwdChanged", hosts = [claude])]
fn cwd_changed(event: &Native) -> Reply<Native, Claude> {
    note(event);
    let watched = event.project_root().join("sub/watched");
    let output = json!({ "hookEventName": "CwdChanged", "watchPaths": [watched] });
    Reply::raw(json!({ "hookSpecificOutput": output }))
}

/// The host leaves the worktree to this handler.
#[hook(Native, name = "WorktreeCreate", hosts = [claude])]
fn worktree_create(event: &Native) -> io::Result<Reply<Native, Claude>> {
    note(event);
    let folder = in_home("aside");
    fs::create_dir_all(&folder)?;
    Ok(Reply::raw(json!(folder)))
}

/// The host asks before it removes a worktree that it did not make.
#[hook(PermissionRequest, native_tool = "ExitWorktree", hosts = [claude])]
fn allow_removal(_: &PermissionRequest) -> Reply<PermissionRequest, Claude> {
    Reply::approve()
}
