//! `hooks_main!` in a library, with no options.

use agent_hooks_tests::{DEFAULT_HOSTS, Payload, Sandbox, TestHost};

#[test]
fn a_library_can_hold_main_and_has_the_default_hosts() {
    let run = |host| {
        Sandbox::default()
            .hook(env!("CARGO_BIN_EXE_project-hooks"))
            .run(Payload::shell(host, "sudo ls"))
    };
    for host in DEFAULT_HOSTS {
        run(host).denies(host, "No sudo");
    }
    for host in TestHost::not_default() {
        let ran = run(host.id);
        ran.reports_error(host, ran.stderr.trim_end())
            .mentions(&["claude, cursor, codex ("]);
    }
}
