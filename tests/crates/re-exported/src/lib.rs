//! Uses the macros with no dependency on `agent-hooks` of its own.

use renamed::framework::prelude::*;

hooks_main!(
    hosts = [claude, cursor],
    include = [renamed],
    rules = ["rule.md"],
    cursor_ask_fallback = deny,
);

#[hook(PreToolUse, tool = "Bash", hosts = [cursor], timeout = "1s", on_error = deny)]
fn publishing(_: &PreToolUse) -> Reply<PreToolUse, Cursor> {
    Reply::ask_or_deny("From the re-export")
}

#[cfg(test)]
mod tests {
    use super::{HOOKS, Host};
    use renamed::framework::testing::Scene;

    #[test]
    fn the_hooks_of_both_crates_run() {
        Scene::write(".env", "")
            .play(&HOOKS)
            .assert_denied("renamed dependency");
        let played = Scene::shell("npm publish").play(&HOOKS);
        played.on(Host::CURSOR).assert_denied("re-export");
        played.on(Host::CLAUDE).assert_silent();
    }
}
