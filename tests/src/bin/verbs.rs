//! Replies to any event with the verb that the variable `VERB` names.
//!
//! That it compiles shows that each of these cells does.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot]);

macro_rules! say {
    (approve) => { Reply::approve() };
    (context) => { Reply::pass().context("TEXT") };
    (message) => { Reply::pass().message("TEXT") };
    (rewrite_input) => { Reply::rewrite_input(agent_hooks::serde_json::json!({ "command": "TEXT" })) };
    ($verb:ident) => { Reply::$verb("TEXT") };
}

macro_rules! cells {
    ($($id:ident $host:ident { $($event:ident: $($verb:ident)*;)* })*) => {$(
        #[expect(non_snake_case, reason = "each handler is named after its event")]
        mod $id {
            use crate::Reply;
            $(
                #[agent_hooks::hook($event, hosts = [$id])]
                fn $event(_: &agent_hooks::$event) -> Reply<agent_hooks::$event, agent_hooks::hosts::$host> {
                    match std::env::var("VERB").unwrap().as_str() {
                        "pass" => Reply::pass(),
                        "context_if_supported" => Reply::pass().context_if_supported("TEXT"),
                        "message_if_supported" => Reply::pass().message_if_supported("TEXT"),
                        $(stringify!($verb) => say!($verb),)*
                        other => panic!("this cell does not list `{other}`"),
                    }
                }
            )*
        }
    )*};
}

cells! {
    claude Claude {
        SessionStart: context message;
        SessionEnd: ;
        UserPromptSubmit: deny ask_or_deny context message;
        PreToolUse: deny ask ask_or_deny approve context message rewrite_command rewrite_input;
        PermissionRequest: deny ask_or_deny approve;
        PostToolUse: context message;
        PostToolUseFailure: context message;
        Stop: keep_working message;
        SubagentStart: context;
        SubagentStop: keep_working;
        PreCompact: ;
        PostCompact: ;
        Notification: ;
    }
    cursor Cursor {
        SessionStart: context;
        SessionEnd: ;
        UserPromptSubmit: deny ask_or_deny;
        PreToolUse: deny ask_or_deny rewrite_command;
        PostToolUse: context;
        PostToolUseFailure: context;
        Stop: keep_working;
        SubagentStart: deny ask_or_deny;
        SubagentStop: keep_working;
        PreCompact: message;
    }
    codex Codex {
        SessionStart: context message;
        SessionEnd: ;
        UserPromptSubmit: deny ask_or_deny context message;
        PreToolUse: deny ask_or_deny context message rewrite_command rewrite_input;
        PermissionRequest: deny ask_or_deny approve message;
        PostToolUse: context message;
        Stop: keep_working message;
        SubagentStart: context message;
        SubagentStop: keep_working message;
        PreCompact: message;
        PostCompact: message;
    }
    gemini Gemini {
        SessionStart: context message;
        SessionEnd: message;
        UserPromptSubmit: deny ask_or_deny context message;
        PreToolUse: deny ask_or_deny message rewrite_command rewrite_input;
        PostToolUse: context message;
        PostToolUseFailure: message;
        Stop: keep_working message;
        Notification: message;
    }
    copilot Copilot {
        SessionStart: context message;
        SessionEnd: message;
        UserPromptSubmit: deny ask_or_deny context message;
        PreToolUse: deny ask ask_or_deny approve context message rewrite_command rewrite_input;
        PermissionRequest: deny ask_or_deny approve message;
        PostToolUse: context message;
        PostToolUseFailure: context message;
        Stop: keep_working message;
        SubagentStart: context message;
        SubagentStop: keep_working message;
        PreCompact: message;
        Notification: message;
    }
}
