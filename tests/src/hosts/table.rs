//! The table of hosts, from which the hook programs in the tests take their hosts and handlers.
//!
//! It is a macro because `#[hook]` needs these facts at compile time. The rest of a host's row is
//! the [`TestHost`](super::TestHost) in the file that has the host's id as its name.

/// The rows, in the order of the library's registry.
///
/// | Column | What it lists |
/// |---|---|
/// | `events` | The unified events that the host fires, each with the verbs that must compile |
/// | `natives` | Its other events |
/// | `raw` | One of those that takes `Reply::raw`, if any does |
/// | `tools` | The portable tools that it reports, besides `Bash` and `Edit`. `Web` is both web tools |
#[doc(hidden)]
#[macro_export]
macro_rules! host_table {
    ($($request:tt)*) => {
        $crate::answer_from_table! {
            [$($request)*]
            claude Claude {
                events {
                    SessionStart: context message;
                    SessionEnd: ;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message halt;
                    PreToolUse: deny ask ask_or_deny halt_or_deny approve context message rewrite_command rewrite_input halt;
                    PermissionRequest: deny ask_or_deny halt_or_deny approve halt;
                    PostToolUse: context message halt;
                    PostToolUseFailure: context message;
                    Stop: keep_working message halt;
                    SubagentStart: context;
                    SubagentStop: keep_working;
                    PreCompact: ;
                    PostCompact: ;
                    Notification: ;
                }
                natives [
                    "ConfigChange" "CwdChanged" "DirectoryAdded" "Elicitation" "ElicitationResult" "FileChanged"
                    "InstructionsLoaded" "Interrupt" "MessageDisplay" "PermissionDenied" "PostModelSwitch"
                    "PostToolBatch" "PreModelSwitch" "PreSkillShellCommand" "Setup" "StopFailure" "TaskCompleted"
                    "TaskCreated" "TeammateIdle" "UserPromptExpansion" "WorktreeCreate" "WorktreeRemove"
                ]
                raw ["WorktreeCreate"]
                tools [Read Grep Glob Web Agent Mcp]
            }
            cursor Cursor {
                events {
                    SessionStart: context;
                    SessionEnd: ;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny;
                    PreToolUse: deny ask_or_deny halt_or_deny rewrite_command;
                    PostToolUse: context;
                    PostToolUseFailure: context;
                    Stop: keep_working;
                    SubagentStart: deny ask_or_deny halt_or_deny;
                    SubagentStop: keep_working;
                    PreCompact: message;
                }
                natives ["afterAgentResponse" "afterAgentThought" "afterTabFileEdit" "beforeTabFileRead" "workspaceOpen"]
                raw ["beforeTabFileRead"]
                tools [Read Grep Glob Agent Mcp]
            }
            codex Codex {
                events {
                    SessionStart: context message halt;
                    SessionEnd: ;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message halt;
                    PreToolUse: deny ask_or_deny halt_or_deny context message rewrite_command rewrite_input;
                    PermissionRequest: deny ask_or_deny halt_or_deny approve message;
                    PostToolUse: context message;
                    Stop: keep_working message halt;
                    SubagentStart: context message;
                    SubagentStop: keep_working message;
                    PreCompact: message;
                    PostCompact: message;
                }
                natives ["Interrupt" "PostModelRequest" "PreModelRequest" "notify"]
                raw []
                tools [Agent Mcp]
            }
            gemini Gemini {
                events {
                    SessionStart: context message;
                    SessionEnd: message;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message halt;
                    PreToolUse: deny ask_or_deny halt_or_deny message rewrite_command rewrite_input halt;
                    PostToolUse: context message halt;
                    PostToolUseFailure: message halt;
                    Stop: keep_working message halt;
                    Notification: message;
                }
                natives ["AfterModel" "BeforeModel" "BeforeToolSelection" "PreCompress"]
                raw ["BeforeModel"]
                tools [Read Grep Glob Web Agent Mcp]
            }
            copilot Copilot {
                events {
                    SessionStart: context message;
                    SessionEnd: message;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message;
                    PreToolUse: deny ask ask_or_deny halt_or_deny approve context message rewrite_command rewrite_input;
                    PermissionRequest: deny ask_or_deny halt_or_deny approve message halt;
                    PostToolUse: context message;
                    PostToolUseFailure: context message;
                    Stop: keep_working message;
                    SubagentStart: context message;
                    SubagentStop: keep_working message;
                    PreCompact: message;
                    Notification: message;
                }
                natives ["ErrorOccurred" "preMcpToolCall" "userPromptTransformed"]
                raw ["userPromptTransformed"]
                tools [Read Grep Glob Web Agent Mcp]
            }
            vscode VsCode {
                events {
                    SessionStart: context message;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message halt;
                    PreToolUse: deny ask ask_or_deny halt_or_deny approve context message rewrite_command halt;
                    PostToolUse: context message halt;
                    Stop: keep_working message;
                    SubagentStart: context;
                    SubagentStop: keep_working message;
                    PreCompact: ;
                }
                natives []
                raw []
                tools [Read Grep Glob Agent Mcp]
            }
            qwen Qwen {
                events {
                    SessionStart: context;
                    SessionEnd: ;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context;
                    PreToolUse: deny ask ask_or_deny halt_or_deny;
                    PermissionRequest: deny ask_or_deny halt_or_deny approve;
                    PostToolUse: context;
                    PostToolUseFailure: context;
                    Stop: keep_working message;
                    SubagentStart: ;
                    SubagentStop: keep_working;
                    PreCompact: ;
                    Notification: ;
                }
                natives ["InstructionsLoaded" "MessageDisplay" "PostToolBatch"]
                raw []
                tools [Read Grep Glob WebFetch Agent Mcp]
            }
            droid Droid {
                events {
                    SessionStart: context;
                    SessionEnd: ;
                    PreToolUse: deny ask_or_deny halt_or_deny approve rewrite_command rewrite_input halt;
                    PostToolUse: context halt;
                    Stop: keep_working;
                }
                natives []
                raw []
                tools [Read Grep Glob Web Agent Mcp]
            }
            vibe Vibe {
                events {
                    PreToolUse: deny ask_or_deny halt_or_deny message rewrite_command rewrite_input;
                    PostToolUse: context message;
                    PostToolUseFailure: context message;
                    Stop: keep_working message;
                }
                natives []
                raw []
                tools [Read Agent Mcp]
            }
            opencode OpenCode {
                events {
                    SessionStart: context;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context halt;
                    PreToolUse: deny ask_or_deny halt_or_deny context rewrite_command rewrite_input halt;
                    PostToolUse: context halt;
                    PostToolUseFailure: context halt;
                    Stop: keep_working;
                    SubagentStart: context;
                    SubagentStop: ;
                    PreCompact: ;
                    PostCompact: ;
                    Notification: ;
                }
                natives []
                raw []
                tools [Read Grep Glob Web Agent Mcp]
            }
            pi Pi {
                events {
                    SessionStart: context message;
                    SessionEnd: ;
                    UserPromptSubmit: deny ask_or_deny halt_or_deny context message halt;
                    PreToolUse: deny ask ask_or_deny halt_or_deny context message rewrite_command rewrite_input halt;
                    PostToolUse: context message halt;
                    PostToolUseFailure: context message halt;
                    Stop: keep_working message halt;
                    PreCompact: message;
                    PostCompact: message;
                }
                natives []
                raw []
                tools [Read Grep Glob Mcp]
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! answer_from_table {
    ([ids $then:ident $($options:tt)*] $($id:ident $host:ident $columns:tt)*) => {
        ::agent_hooks::$then!(hosts = [$($id),*] $($options)*);
    };
    ([each $then:ident] $($id:ident $host:ident { $($columns:tt)* })*) => {
        $($then! { $id $host $($columns)* })*
    };
    ([whole $then:ident] $($rows:tt)*) => {
        $then! { $($rows)* }
    };
}

/// Calls `hooks_main!` or `hooks_library!` with every host, and with any other options:
/// `for_all_hosts!(hooks_main, max_bytes = 100)`.
#[macro_export]
macro_rules! for_all_hosts {
    ($($call:tt)*) => {
        $crate::host_table!(ids $($call)*);
    };
}

/// Calls a macro once for each host, with the host's id, its type and its columns:
/// `claude Claude events {..} natives [..] raw [..] tools [..]`.
#[macro_export]
macro_rules! for_each_host {
    ($then:ident) => {
        $crate::host_table!(each $then);
    };
}

/// The reply that a verb of the table stands for, with `$text` as its text.
#[macro_export]
macro_rules! reply_with {
    (approve, $text:expr) => { ::agent_hooks::ReplyFor::approve() };
    (context, $text:expr) => { ::agent_hooks::ReplyFor::pass().context($text) };
    (message, $text:expr) => { ::agent_hooks::ReplyFor::pass().message($text) };
    (rewrite_input, $text:expr) => {
        ::agent_hooks::ReplyFor::rewrite_input(::agent_hooks::serde_json::json!({ "command": $text }))
    };
    ($verb:ident, $text:expr) => { ::agent_hooks::ReplyFor::$verb($text) };
}
