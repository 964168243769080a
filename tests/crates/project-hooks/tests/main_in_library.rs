//! `hooks_main!` in a library, with no options.

use agent_hooks_tests::{Payload, Sandbox};

#[test]
fn a_library_can_hold_main_and_has_the_default_hosts() {
    let run = |host| {
        Sandbox::default()
            .hook(env!("CARGO_BIN_EXE_project-hooks"))
            .run(Payload::shell(host, "sudo ls"))
    };
    for host in ["claude", "cursor", "codex"] {
        run(host).denies(host, "No sudo");
    }
    run("gemini")
        .answers("", 1)
        .mentions(&["claude, cursor, codex ("]);
}
