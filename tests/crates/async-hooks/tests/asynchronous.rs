//! An `async fn` handler behaves like any other.

use agent_hooks::testing::{Scene, Session};
use agent_hooks_tests::{Payload, Sandbox};
use async_hooks::HOOKS;

#[test]
fn it_replies_and_fails_closed() {
    let run = |command| {
        let hook = Sandbox::default();
        hook.hook(env!("CARGO_BIN_EXE_async-hooks"))
            .run(Payload::shell("claude", command))
    };
    run("ls").passes("claude").logs(&[]);
    run("deny").denies("claude", "Not now");
    for (command, cause) in [
        ("error", "returned an error: error"),
        ("panic", "after a pause"),
        ("hang", "timed out"),
    ] {
        run(command).denies_naming("claude", &["`guard`", cause]);
    }
}

#[test]
fn it_can_run_in_the_background() {
    let session = Session::new(&HOOKS);
    session.play(Scene::shell("ls").after()).assert_silent();
    session.play(Scene::stop()).assert_kept_working("Checked");
}

#[test]
fn it_can_be_played_from_inside_a_runtime() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(async {
        Scene::shell("deny").play(&HOOKS).assert_denied("Not now");
        Scene::shell("panic")
            .play(&HOOKS)
            .assert_failed("after a pause");
    });
}
