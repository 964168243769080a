//! The verbs of a reply as types, for helpers that are generic over hosts.
//!
//! Most crates never name these, because their `Reply` alias already says which hosts a reply is
//! for. A library of helpers states what it needs instead:
//!
//! ```
//! use agent_hooks::verb::{Deny, Supports};
//! use agent_hooks::ReplyFor;
//!
//! pub fn refuse<E, H: Supports<E, Deny>>(what: &str) -> ReplyFor<E, H> {
//!     ReplyFor::deny(format!("Team policy forbids {what}"))
//! }
//! ```

/// Every host in `Self` honours the verb `V` in a reply to the event `E`.
///
/// Only this crate implements it, from the hosts' capability tables.
pub trait Supports<E, V>: crate::reply::host_set::HostSet {}

/// Calls the macro `$then!` with the given arguments, followed by the list of verbs. Each has its
/// type, its method, and the compile error for the `Hosts` that would ignore it.
macro_rules! for_each_verb {
    ($then:ident $(, $argument:tt)*) => {
        $then! {
            $($argument)*
            Deny "deny" "`{Hosts}` would ignore `Reply::deny` on `{E}`"
                "deny on `PreToolUse`, `PermissionRequest` or `UserPromptSubmit`; on `Stop` use `Reply::keep_working`, and after a tool `.context(..)`",
            Ask "ask" "`{Hosts}` cannot ask the user on `{E}`"
                "use `Reply::ask_or_deny`, which denies where a host cannot ask",
            Approve "approve" "`{Hosts}` would ignore `Reply::approve` on `{E}`"
                "approve on `PermissionRequest`, or use `Reply::pass()` for no opinion",
            KeepWorking "keep_working" "`{Hosts}` would ignore `Reply::keep_working` on `{E}`"
                "it is for `Stop` and `SubagentStop`; to refuse a call or a prompt use `Reply::deny`",
            Context "context" "`{Hosts}` cannot add context on `{E}`"
                "use `.context_if_supported(..)`, or give the context on `SessionStart` or after a tool",
            Message "message" "`{Hosts}` cannot show the user a message on `{E}`"
                "use `.message_if_supported(..)`",
            RewriteCommand "rewrite_command" "`{Hosts}` would ignore `Reply::rewrite_command` on `{E}`"
                "rewrite on `PreToolUse`; for a host that cannot, use `Reply::deny` with the command that you want",
            RewriteInput "rewrite_input" "`{Hosts}` would ignore `Reply::rewrite_input` on `{E}`"
                "rewrite on `PreToolUse`; for a host that cannot, try `Reply::rewrite_command`, or use `Reply::deny` with the input that you want",
            Redact "redact" "`{Hosts}` cannot redact every tool's output on `{E}`"
                "redact on `PostToolUse`; for a host that can do it for MCP tools alone, call it in the body of a hook with `tool = \"mcp__*\"`; for one that cannot at all, deny the call on `PreToolUse`",
            ReplaceOutput "replace_output" "`{Hosts}` cannot replace every tool's output on `{E}`"
                "replace it on `PostToolUse`; for a host that can do it for MCP tools alone, call it in the body of a hook with `tool = \"mcp__*\"`; for one that cannot at all, deny the call on `PreToolUse`",
            ReplaceMcpOutput "replace_mcp_output" "`{Hosts}` cannot change an MCP tool's output on `{E}`"
                "change it on `PostToolUse`, or deny the call on `PreToolUse`",
            Halt "halt" "`{Hosts}` cannot halt the agent on `{E}`"
                "use `Reply::halt_or_deny`, which denies where a host cannot halt",
        }
    };
}
pub(crate) use for_each_verb;

macro_rules! define_type {
    // Only `#[hook]` writes this verb, in place of `redact` or `replace_output`.
    (ReplaceMcpOutput $method:literal) => {
        #[doc(hidden)]
        #[derive(Debug)]
        pub enum ReplaceMcpOutput {}
    };
    ($name:ident $method:literal) => {
        #[doc = concat!("Stands for [`", $method, "`](crate::ReplyFor::", $method, ").")]
        #[derive(Debug)]
        pub enum $name {}
    };
}

macro_rules! define {
    ($($name:ident $method:literal $_message:literal $_fix:literal,)*) => {
        $(define_type!($name $method);)*

        /// A verb, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Verb {
            $($name,)*
        }

        impl Verb {
            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => $method,)*
                }
            }
        }
    };
}
for_each_verb!(define);
