//! The options of `include`, and the mistakes that only the linked program can find.

use agent_hooks_tests::{DEFAULT_HOSTS, Payload, Ran, Sandbox};

const ADJUSTED: &str = env!("CARGO_BIN_EXE_adjusted");
const UNKNOWN: &str = "`team_guards` has no hook `kyes_of_old`";

fn command(name: &str) -> Ran {
    Sandbox::default().hook(ADJUSTED).args([name]).run("")
}

#[test]
fn except_leaves_out_the_librarys_handler_and_not_its_namesake() {
    let sandbox = Sandbox::default();
    for host in DEFAULT_HOSTS {
        sandbox
            .hook(ADJUSTED)
            .run(Payload::write(host, "a.pem", ""))
            .passes(host);
    }
    let asked = sandbox.hook(ADJUSTED).run(Payload::shell("claude", "ask"));
    assert_eq!(asked.reason(), "Sure?");
    command("list").says("tool=Bash").never_says("*.pem");
}

#[test]
fn a_wrong_name_is_reported_by_commands_and_when_a_session_starts() {
    for name in ["list", "doctor"] {
        command(name)
            .says(UNKNOWN)
            .says("write one of: keys")
            .never_says("no hook `keys`");
    }
    let start = Sandbox::default()
        .hook(ADJUSTED)
        .run(Payload::of("claude", "SessionStart"));
    assert!(
        start.reply()["systemMessage"].to_string().contains(UNKNOWN),
        "{start:?}"
    );
}

#[test]
fn doctor_warns_of_an_ask_or_deny_that_can_never_ask() {
    command("doctor")
        .says("`ask_or_deny` in `never_asks` always denies")
        .never_says("sometimes_asks");
}

#[test]
fn warn_puts_the_librarys_guard_on_trial() {
    let sandbox = Sandbox::default();
    let hook = || sandbox.hook(env!("CARGO_BIN_EXE_cautious"));
    for host in DEFAULT_HOSTS {
        let ran = hook().run(Payload::write(host, "a.pem", ""));
        ran.exits(0)
            .never_says("permission")
            .says("`keys` is in warn mode, and would deny");
    }
    hook()
        .args(["list"])
        .run("")
        .says("warn")
        .never_says("guard ");
}
