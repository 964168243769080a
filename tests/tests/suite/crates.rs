//! The crate that users write first. Compiling it also checks that it is clean under strict lints.

use crate::FIRST_EXAMPLE;
use agent_hooks_tests::{DEFAULT_HOSTS, Payload, Sandbox};

#[test]
fn the_first_example() {
    let run = |payload: Payload| Sandbox::default().hook(FIRST_EXAMPLE).run(payload);
    for host in DEFAULT_HOSTS {
        run(Payload::shell(host, "git push --force")).denies(host, "Open a pull request");
        run(Payload::write(host, "api/.env", "A=1")).denies(host, "Secrets are off limits");
        run(Payload::shell(host, "git push")).passes(host).logs(&[]);
        run(Payload::write(host, "api/env.rs", ""))
            .passes(host)
            .logs(&[]);
    }
    let ask = r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"Publish now?"}}"#;
    run(Payload::shell("claude", "npm publish"))
        .answers(ask, 0)
        .logs(&[]);
    run(Payload::shell("codex", "npm publish"))
        .passes("codex")
        .logs(&[]);
}
