use agent_hooks::prelude::*;

hooks_main!(hosts = [cursor]);

#[hook(PostCompact)]
fn handler(_: &PostCompact) {}
