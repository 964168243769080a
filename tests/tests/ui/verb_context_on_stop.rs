use agent_hooks::prelude::*;

hooks_main!(hosts = [claude]);

#[hook(Stop)]
fn handler(_: &Stop) -> Reply<Stop> {
    Reply::pass().context("Well done")
}
