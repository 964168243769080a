use agent_hooks::prelude::*;

hooks_main!();

#[hook(Stop)]
pub struct Handler;
