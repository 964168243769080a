use agent_hooks::prelude::*;

hooks_main!();

pub fn refuse<H: agent_hooks::HostSet>() -> Reply<PreToolUse, H> {
    Reply::deny("No")
}
