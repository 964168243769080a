use agent_hooks::prelude::*;

hooks_main!();

#[hook(PermissionRequest)]
fn handler(_: &PermissionRequest) -> Reply<PermissionRequest> {
    Reply::approve()
}
