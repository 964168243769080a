//! The reply that handlers build.

use super::verb::{self, Supports};
use super::{Answer, Decision, NewOutput, Rewrite, append};
use crate::event::{Host, Native};
use crate::reply::host_set::{Covers, HostSet};
use serde_json::Value;
use std::fmt;
use std::marker::PhantomData;

/// A reply to the event `E` that every host in `H` honours.
///
/// Write it as `Reply<E>`, the alias that [`hooks_main!`](crate::hooks_main) defines with the
/// crate's hosts for `H`. A handler for fewer hosts names them: `Reply<E, Claude>` or
/// `Reply<E, (Claude, Codex)>`. A verb that one of those hosts would ignore does not compile.
///
/// When several handlers reply, deny beats ask, ask beats approve, and texts are joined.
#[must_use = "a reply has no effect unless the handler returns it"]
pub struct ReplyFor<E, H> {
    pub(crate) answer: Answer<Rewrite>,
    checked: PhantomData<fn(E, H)>,
}

// The bounds are on the methods. On the `impl` they would give "no such method" as the error.
impl<E, H> ReplyFor<E, H> {
    fn new(answer: impl Into<Answer<Rewrite>>) -> Self {
        Self {
            answer: answer.into(),
            checked: PhantomData,
        }
    }

    /// No opinion: the host goes on as if there were no hook. This grants no permission.
    ///
    /// It is also where a reply that is only text starts: `Reply::pass().context("..")`.
    #[doc(alias = "allow")]
    pub fn pass() -> Self {
        Self::new(Decision::Pass)
    }

    /// Refuses the call, the permission or the prompt.
    ///
    /// The model reads the reason, or for a prompt the user does. Say what to do instead.
    pub fn deny(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Deny>,
    {
        Self::new(Decision::Deny(reason.into()))
    }

    /// Asks the user whether the call may run. With nobody to ask, hosts refuse it.
    pub fn ask(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Ask>,
    {
        Self::new(Decision::Ask(reason.into()))
    }

    /// Asks the user where the host can, and denies with a warning where it cannot.
    pub fn ask_or_deny(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Deny>,
    {
        Self::new(Decision::Ask(reason.into()))
    }

    /// Lets the call run without the host's permission prompt.
    ///
    /// To approve a shell line by its program, start from `commands().plain()`: a list of programs
    /// hides their folders, variables and redirections.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex]);
    /// #[hook(PermissionRequest, tool = "Bash")]
    /// fn tests_need_no_prompt(call: &PermissionRequest) -> Option<Reply<PermissionRequest>> {
    ///     (call.command()? == "cargo test").then(Reply::approve)
    /// }
    /// # fn main() {}
    /// ```
    #[doc(alias = "allow")]
    pub fn approve() -> Self
    where
        H: Supports<E, verb::Approve>,
    {
        Self::new(Decision::Approve)
    }

    /// Sends the agent back to work, with the reason as its instruction.
    ///
    /// After `max_keep_working` times in a row (see [`hooks_main!`](crate::hooks_main)), the agent
    /// may stop and the user is told.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex]);
    /// #[hook(Stop)]
    /// fn no_leftovers(stop: &Stop) -> Option<Reply<Stop>> {
    ///     let is_left = stop.project_root().join("scratch.txt").exists();
    ///     is_left.then(|| Reply::keep_working("Delete scratch.txt"))
    /// }
    /// # fn main() {}
    /// ```
    pub fn keep_working(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::KeepWorking>,
    {
        Self::new(Decision::KeepWorking(reason.into()))
    }

    /// Replaces a shell call's command and keeps its other arguments.
    ///
    /// This is no approval: the host still applies its permissions. Other handlers see the original
    /// command. On a call that is not a shell call, the handler has failed.
    pub fn rewrite_command(line: impl Into<String>) -> Self
    where
        H: Supports<E, verb::RewriteCommand>,
    {
        Self::new(Answer {
            rewrite: Some(Rewrite::Command(line.into())),
            ..Answer::default()
        })
    }

    /// Replaces all the arguments of a call, under the host's own keys.
    ///
    /// Start from [`input`](crate::ToolCall::input). This is no approval either. Factory Droid keeps
    /// any argument that you leave out, and Mistral Vibe exits if a required one is missing.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex]);
    /// #[hook(PreToolUse, tool = "mcp__github__create_pull_request")]
    /// fn only_drafts(call: &PreToolUse) -> Reply<PreToolUse> {
    ///     let mut input = call.input().clone();
    ///     input["draft"] = json!(true);
    ///     Reply::rewrite_input(input)
    /// }
    /// # fn main() {}
    /// ```
    pub fn rewrite_input(input: impl Into<Value>) -> Self
    where
        H: Supports<E, verb::RewriteInput>,
    {
        Self::new(Answer {
            rewrite: Some(Rewrite::Input(input.into())),
            ..Answer::default()
        })
    }

    /// Also lets the call run without the host's permission prompt, as in
    /// `Reply::rewrite_command(line).and_approve()`. It does not weaken a denial or a request to ask.
    pub fn and_approve(mut self) -> Self
    where
        H: Supports<E, verb::Approve>,
    {
        self.answer.decision.merge(Decision::Approve);
        self
    }

    /// Shows the model the tool's output with each of `secrets` replaced by `[redacted]`.
    ///
    /// The lists of several handlers add up, and nothing changes if no secret occurs. Codex, Gemini CLI,
    /// Qwen Code and Mistral Vibe give the model a changed output as plain text, which they may mark as
    /// a blocked result.
    ///
    /// **Not every failed call's output can be hidden.** On Claude Code and Qwen Code none can, so
    /// `cat .env; false` gets through. On Codex, Copilot CLI and OpenCode 1 a shell command's can, but
    /// not every other tool's. Where it can, a handler with this verb in its body gets that call too. To keep a file from the model
    /// for certain, guard it before the call with `#[hook(PreToolUse, touches = "..")]`.
    ///
    /// Cursor can change the output of MCP tools alone, so there this compiles only in the body of
    /// a handler whose `tool` names nothing else. With `on_error = deny`, a handler that fails
    /// withholds the output.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex, gemini, copilot]);
    /// #[hook(PostToolUse, on_error = deny)]
    /// fn hide_token(_: &PostToolUse) -> Reply<PostToolUse> {
    ///     Reply::redact(std::env::var("GITHUB_TOKEN"))
    /// }
    /// # fn main() {}
    /// ```
    pub fn redact(secrets: impl IntoIterator<Item: AsRef<str>>) -> Self
    where
        H: Supports<E, verb::Redact>,
    {
        Self::with_secrets(secrets)
    }

    /// Shows the model `text` in place of the tool's whole output.
    ///
    /// It has the same limits as [`redact`](Self::redact), so it cannot hide the output of
    /// `cat .env; false` on Claude Code. Guard the call before it runs for that.
    pub fn replace_output(text: impl Into<String>) -> Self
    where
        H: Supports<E, verb::ReplaceOutput>,
    {
        Self::with_output(text.into())
    }

    /// What `#[hook]` turns `redact` into, in a handler for MCP tools alone.
    #[doc(hidden)]
    pub fn redact_mcp_output(secrets: impl IntoIterator<Item: AsRef<str>>) -> Self
    where
        H: Supports<E, verb::ReplaceMcpOutput>,
    {
        Self::with_secrets(secrets)
    }

    /// The same for `replace_output`.
    #[doc(hidden)]
    pub fn replace_mcp_output(text: impl Into<String>) -> Self
    where
        H: Supports<E, verb::ReplaceMcpOutput>,
    {
        Self::with_output(text.into())
    }

    fn with_secrets(secrets: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let secrets = secrets.into_iter().map(|secret| secret.as_ref().to_owned());
        Self::new(Answer {
            secrets: secrets.filter(|secret| !secret.is_empty()).collect(),
            ..Answer::default()
        })
    }

    fn with_output(text: String) -> Self {
        Self::new(Answer {
            output: Some(NewOutput::Replaced(text)),
            ..Answer::default()
        })
    }

    /// Ends the agent's run, and gives the user the reason where the host shows one. Before a tool,
    /// the tool does not run. Inside a subagent of Claude Code, it may end only that subagent.
    pub fn halt(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Halt>,
    {
        Self::with_halt(reason.into())
    }

    /// Ends the agent's run where the host can, and denies with a warning where it cannot.
    pub fn halt_or_deny(reason: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Deny>,
    {
        Self::with_halt(reason.into())
    }

    fn with_halt(reason: String) -> Self {
        Self::new(Answer {
            halt: Some(reason),
            ..Answer::default()
        })
    }

    /// Also sends the keys of the object `json` to one host, unchecked, for what no verb covers.
    ///
    /// Objects are merged at every depth, and a key that the reply already has keeps its value. One
    /// wrong key makes some hosts drop a whole reply, so the keys are left out, with a warning, when
    /// any handler denies, asks, halts, rewrites or changes the output.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex]);
    /// #[hook(PostToolUse)]
    /// fn quiet(_: &PostToolUse) -> Reply<PostToolUse> {
    ///     Reply::pass().raw_for(Host::CLAUDE, json!({ "suppressOutput": true }))
    /// }
    /// # fn main() {}
    /// ```
    pub fn raw_for(mut self, host: Host, json: impl Into<Value>) -> Self {
        self.answer.extras.push((host, json.into()));
        self
    }

    /// Also tells the model something. Text over the host's limit is cut, with a warning.
    pub fn context(self, text: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Context>,
    {
        self.context_if_supported(text)
    }

    /// Like [`context`](Self::context), but dropped with a warning where a host cannot take it.
    pub fn context_if_supported(mut self, text: impl Into<String>) -> Self {
        append(&mut self.answer.context, text.into());
        self
    }

    /// Also tells the user something. The model does not see it.
    pub fn message(self, text: impl Into<String>) -> Self
    where
        H: Supports<E, verb::Message>,
    {
        self.message_if_supported(text)
    }

    /// Like [`message`](Self::message), but dropped with a warning where a host cannot show it.
    pub fn message_if_supported(mut self, text: impl Into<String>) -> Self {
        append(&mut self.answer.message, text.into());
        self
    }

    /// The same reply for some of its hosts, so that a handler for those can reuse a helper.
    ///
    /// The compiler infers both type parameters.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [claude, codex]);
    /// fn frozen() -> Reply<PreToolUse> {
    ///     Reply::deny("Releases are frozen")
    /// }
    ///
    /// #[hook(PreToolUse, tool = "WebFetch", hosts = [claude])]
    /// fn offline(_: &PreToolUse) -> Reply<PreToolUse, Claude> {
    ///     frozen().narrow()
    /// }
    /// # fn main() {}
    /// ```
    pub fn narrow<Fewer: HostSet, Proof>(self) -> ReplyFor<E, Fewer>
    where
        H: HostSet<List: Covers<Fewer::List, Proof>>,
    {
        ReplyFor::new(self.answer)
    }
}

impl<H> ReplyFor<Native, H> {
    /// Sends this JSON to the host, unchecked. A JSON string is sent as plain text.
    ///
    /// Objects from several handlers are merged. Two values for one key are a failure.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!(hosts = [cursor]);
    /// #[hook(Native, name = "workspaceOpen")]
    /// fn load_plugins(_: &Native) -> Reply<Native> {
    ///     Reply::raw(json!({ "pluginPaths": ["/opt/team/cursor-plugins"] }))
    /// }
    /// # fn main() {}
    /// ```
    pub fn raw(json: impl Into<Value>) -> Self {
        Self::new(Answer {
            raw: Some(json.into()).filter(|json| !json.is_null()),
            ..Answer::default()
        })
    }
}

impl<E, H> Clone for ReplyFor<E, H> {
    fn clone(&self) -> Self {
        Self::new(self.answer.clone())
    }
}

impl<E, H> Default for ReplyFor<E, H> {
    fn default() -> Self {
        Self::pass()
    }
}

impl<E, H> PartialEq for ReplyFor<E, H> {
    fn eq(&self, other: &Self) -> bool {
        self.answer == other.answer
    }
}

impl<E, H> fmt::Debug for ReplyFor<E, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.answer.fmt(f)
    }
}
