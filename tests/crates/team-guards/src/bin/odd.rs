//! Odd but legal handlers, in a crate with strict lints and every option.
//!
//! Each handler denies the command that is its name.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use agent_hooks::prelude::*;

const KIB: usize = 1024;

agent_hooks::hooks_main!(
    hosts = ["claude", cursor, codex,],
    include = [team_guards],
    max_bytes = 4 * KIB,
    max_keep_working = 1,
    cursor_ask_fallback = allow,
);

fn named(call: &ToolCall, name: &str) -> Option<Reply<PreToolUse>> {
    (call.command()? == name).then(|| Reply::deny(name))
}

#[hook(PreToolUse)]
fn r#match(r#in: &PreToolUse) -> Option<Reply<PreToolUse>> {
    assert_ne!(r#in.command(), Some("panic"));
    named(r#in, "match")
}

#[hook(agent_hooks::PreToolUse, tool = " Bash | Edit ", timeout = "1m")]
fn lifetimes<'a>(call: &'a PreToolUse) -> Result<Option<Reply<PreToolUse>>, &'a str>
where
    PreToolUse: 'a,
{
    match call.command() {
        Some(command @ "borrowed error") => Err(command),
        _ => Ok(named(call, "lifetimes")),
    }
}

type Call = PreToolUse;
type Verdict = Option<Reply<Call>>;

#[hook(PreToolUse)]
#[inline]
pub(crate) fn aliases(call: &'_ Call) -> Verdict {
    named(call, "aliases")
}

#[hook(PreToolUse, tool = "Edit", path = "one/**")]
#[hook(PreToolUse, tool = "Edit", path = "two/**")]
fn twice(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("twice")
}

#[hook(SessionEnd)]
const fn constant(_: &SessionEnd) {}

#[hook(PreToolUse)]
#[cfg(any())]
fn configured_out(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("this is not compiled")
}

#[hook(PreToolUse, on_error = "deny")]
fn unit(call: &PreToolUse) -> Result<(), Box<dyn std::error::Error>> {
    if call.command() == Some("unit") {
        return Err("forbidden".into());
    }
    Ok(())
}

#[hook(PreToolUse, hosts = [claude])]
fn narrowed(call: &PreToolUse) -> Option<Reply<PreToolUse, Claude>> {
    named(call, "narrowed").map(Reply::narrow)
}

#[hook(PreToolUse, hosts = [codex, claude])]
fn pair(call: &PreToolUse) -> Option<Reply<PreToolUse, (Claude, Codex)>> {
    Some(named(call, "pair")?.narrow())
}

#[hook(PreToolUse)]
fn asks(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    (call.command()? == "ask").then(|| Reply::ask_or_deny("Sure?"))
}

#[hook(UserPromptSubmit, on_error = deny)]
fn strict(event: &UserPromptSubmit) {
    assert_ne!(event.prompt(), "panic");
}

#[hook(Stop)]
fn never_done(_: &Stop) -> Reply<Stop> {
    Reply::keep_working("Again")
}

macro_rules! handlers {
    ($event:path, $tool:expr, $timeout:literal, $policy:ident, $hosts:tt, $($name:ident)*) => {$(
        #[hook($event, tool = $tool, timeout = $timeout, on_error = $policy, hosts = $hosts)]
        fn $name(call: &$event) -> Option<crate::Reply<$event>> {
            crate::named(call, stringify!($name))
        }
    )*};
}

handlers!(
    PreToolUse,
    "Bash",
    "20s",
    deny,
    [claude, cursor, codex],
    generated
);

/// Has the names that the expansion uses, and those of the crates that it reaches into.
mod collisions {
    use agent_hooks::{PreToolUse, hook};

    mod core {}
    mod std {}
    mod linkme {}

    handlers!(PreToolUse, "Bash", "20s", deny, [claude, cursor, codex], event argument returned main __event);
}

#[hook(SessionStart)]
fn outer(_: &SessionStart) {
    #[hook(PreToolUse)]
    fn inner(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
        named(call, "inner")
    }
}
