//! Where settings are read from, and what a mistake in them does.

use agent_hooks::testing::{Scene, Session};
use agent_hooks_tests::{Payload, Ran, Sandbox};
use std::path::Path;
use std::{env, fs};

const PROGRAM: &str = env!("CARGO_BIN_EXE_settings-hooks");
const PROJECTS: &str = "project/.agent-hooks/settings-hooks/settings.toml";
const USERS: &str = "home/.agent-hooks/settings-hooks/settings.toml";
const GOOD: &str = "names = ['a']\n\n[limits]\nx = 1\ny = 2\n";
const AS_READ: &str = r#"["a"] {"x": 1, "y": 2}"#;
const DEFAULTS: &str = "[] {}";

fn run_program(sandbox: &Sandbox, program: impl AsRef<Path>, session: &str) -> Ran {
    let payload = Payload::shell("claude", "ls").in_folder(&sandbox.project);
    sandbox
        .hook(program)
        .run(payload.with("session_id", session))
}

fn run(sandbox: &Sandbox) -> Ran {
    run_program(sandbox, PROGRAM, "one")
}

#[test]
fn the_users_file_overrides_the_projects_key_by_key() {
    let sandbox = Sandbox::default();
    run(&sandbox).denies("claude", DEFAULTS);
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);
    sandbox.write(PROJECTS, GOOD);
    run(&sandbox).denies("claude", AS_READ);
    sandbox.write(USERS, "names = ['b']\nlimits = { y = 3 }\n");
    run(&sandbox).denies("claude", r#"["b"] {"x": 1, "y": 3}"#);
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write(PROJECTS, "\u{feff}names = ['''\r\na\r\nb''']\r\n");
    run(&sandbox).denies("claude", r#"["a\nb"] {}"#);
}

#[test]
fn after_a_mistake_the_last_good_version_holds_and_the_user_is_told_once() {
    for (text, problem) in [
        (&b"names = []\n[limits\n"[..], "line 2: "),
        (
            b"\xef\xbb\xbf\r\n[limits]\r\nx = 'one'\r\n",
            "line 3: invalid type",
        ),
        (b"\n\n\nnaems = []\n", "line 4: unknown field `naems`"),
        (b"\xff\xfen\0", "it is not saved as UTF-8"),
    ] {
        let sandbox = Sandbox::default();
        sandbox.write(PROJECTS, GOOD);
        run(&sandbox).denies("claude", AS_READ);
        sandbox.write(PROJECTS, text);
        for session in ["one", "two"] {
            let first = run_program(&sandbox, PROGRAM, session);
            assert_eq!(first.reason(), AS_READ);
            let message = first.reply()["systemMessage"].to_string();
            for part in [&format!("settings.toml: {problem}"), "last good version"] {
                assert!(message.contains(part), "{message}");
            }
            run_program(&sandbox, PROGRAM, session).denies("claude", AS_READ);
        }
    }
}

#[test]
fn a_file_that_was_never_good_is_skipped_and_the_other_holds() {
    let sandbox = Sandbox::default();
    sandbox.write(PROJECTS, GOOD);
    sandbox.write(USERS, "\nlimits.x = -1\n");
    let ran = run(&sandbox);
    assert_eq!(ran.reason(), AS_READ);
    ran.mentions(&[sandbox.home.to_str().unwrap(), "line 2", "it is ignored"]);
}

#[test]
fn a_mistake_does_not_block_the_edit_that_mends_it() {
    let sandbox = Sandbox::default();
    sandbox.write(PROJECTS, "names = ['a']");
    let session = Session::new(&settings_hooks::HOOKS).project(&sandbox.project);
    session.play(Scene::write("a", "")).assert_denied("Frozen");
    sandbox.write(PROJECTS, "names = ['a'");
    let mend = Scene::write(".agent-hooks/settings-hooks/settings.toml", "");
    session.play(mend).assert_passed();
    session.play(Scene::write("a", "")).assert_denied("Frozen");
}

#[test]
fn an_installed_program_ignores_the_folder_that_the_agent_is_in() {
    for (root, expected) in [("home", DEFAULTS), ("other", r#"["other"] {}"#)] {
        let sandbox = Sandbox::default();
        sandbox.write(PROJECTS, GOOD);
        sandbox.write(PROJECTS.replace("project", "other"), "names = ['other']");
        let bin = sandbox
            .path(root)
            .join(".agent-hooks/settings-hooks/local/bin");
        let program = bin.join(format!("settings-hooks{}", env::consts::EXE_SUFFIX));
        fs::create_dir_all(bin).unwrap();
        fs::copy(PROGRAM, &program).unwrap();
        run_program(&sandbox, program, "one").denies("claude", expected);
    }
}

/// Its table has no `message`, but it shows our own notices.
#[test]
fn opencode_too_is_told_once() {
    let sandbox = Sandbox::default();
    sandbox.write(PROJECTS, "naems = []\n");
    let is_told = |()| {
        let payload = Payload::shell("opencode", "ls").in_folder(&sandbox.project);
        sandbox.hook(PROGRAM).run(payload).reply()["message"].is_string()
    };
    assert_eq!([(); 2].map(is_told), [true, false]);
}
