//! A large team's hooks: 25 shell guards, 15 path guards and 10 handlers of other events.

use agent_hooks::prelude::*;

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot]);

macro_rules! refuse {
    ($($name:ident $text:tt)*) => {$(
        #[hook(PreToolUse, tool = "Bash")]
        fn $name(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
            call.command()?.contains($text).then(|| Reply::deny("Refused by policy"))
        }
    )*};
}

macro_rules! protect {
    ($($name:ident $glob:tt)*) => {$(
        #[hook(PreToolUse, tool = "Edit|Write", path = $glob)]
        fn $name(_: &PreToolUse) -> Reply<PreToolUse> {
            Reply::deny("Protected by policy")
        }
    )*};
}

macro_rules! observe {
    ($($name:ident $event:ident)*) => {$(
        #[hook($event)]
        fn $name(event: &$event) {
            eprintln!("{} in {}", stringify!($name), event.session_id());
        }
    )*};
}

refuse! {
    force_push "push --force"
    hard_reset "reset --hard"
    clean "git clean"
    skip_checks "--no-verify"
    drop_stash "stash drop"
    delete_branch "branch -D"
    rewrite_history "filter-branch"
    remove_tree "rm -rf"
    root "sudo "
    open_to_all "chmod 777"
    change_owner "chown -R"
    format_disk "mkfs"
    raw_copy "dd if="
    pipe_to_shell "| sh"
    kill_all "killall"
    npm_publish "npm publish"
    cargo_publish "cargo publish"
    global_install "install -g"
    destroy "terraform destroy"
    delete_pods "kubectl delete"
    uninstall_chart "helm uninstall"
    prune "system prune"
    drop_table "DROP TABLE"
    truncate "TRUNCATE "
    print_secrets "printenv"
}

protect! {
    secrets "**/.env"
    local_secrets "**/.env.*"
    keys "**/*.{pem,key}"
    ssh "**/.ssh/**"
    git "**/.git/**"
    workflows ".github/workflows/**"
    owners "**/CODEOWNERS"
    licence "LICENSE*"
    cargo_lock "**/Cargo.lock"
    npm_lock "**/package-lock.json"
    vendored "vendor/**"
    generated "**/*.generated.*"
    migrations "db/migrations/*.sql"
    snapshots "**/*.snap"
    infrastructure "**/*.tfstate"
}

observe! {
    greet SessionStart
    warm_cache SessionStart
    tidy SessionEnd
    count_prompt UserPromptSubmit
    tag_prompt UserPromptSubmit
    audit PostToolUse
    meter PostToolUse
    trace PostToolUse
    chime Stop
    summarise Stop
}
