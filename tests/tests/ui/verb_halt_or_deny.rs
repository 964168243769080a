use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop)]
fn handler(_: &Stop) -> Reply<Stop> {
    Reply::halt_or_deny("Enough")
}
