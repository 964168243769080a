//! Guards that deny with their own name, and approvers, for the tests of what filters match.

use agent_hooks::prelude::*;

agent_hooks_tests::for_all_hosts!(hooks_main);

macro_rules! guards {
    ($($name:ident($($filter:tt)*))*) => {$(
        #[hook(PreToolUse, $($filter)*)]
        fn $name(_: &PreToolUse) -> Reply<PreToolUse> {
            Reply::deny(stringify!($name))
        }
    )*};
}

guards! {
    env(path = "**/.env")
    secrets(path = "secrets/**")
    db(path = "db/**")
    pem(path = "**.pem")
    manifest(path = "**/package.json")
    edit(tool = "Edit", path = "locked/**")
    github(tool = "mcp__github__*")
    touches_env(touches = "**/.env")
    touches_key(touches = "**/.ssh/id_*")
    writes_sql(writes = "migrations/*.sql")
    writes_frozen(writes = "frozen/**")
    writes_lock(writes = "**/*.lock")
}

#[hook(PreToolUse, tool = "Bash")]
fn push(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    let pushes = call.commands().may_run("git push", |_| true);
    pushes.then(|| Reply::deny("push"))
}

#[hook(PermissionRequest, path = "docs/**", hosts = [claude, codex, copilot])]
fn docs(_: &PermissionRequest) -> Reply<PermissionRequest, (Claude, Codex, Copilot)> {
    Reply::approve()
}

#[hook(PermissionRequest, touches = "notes/**", hosts = [claude])]
fn notes(_: &PermissionRequest) -> Reply<PermissionRequest, Claude> {
    Reply::approve()
}

#[hook(PreToolUse, tool = "mcp__docs__*|mcp__my-wiki__*", hosts = [claude, copilot, vscode])]
fn servers(_: &PreToolUse) -> Reply<PreToolUse, (Claude, Copilot, VsCode)> {
    Reply::approve()
}
