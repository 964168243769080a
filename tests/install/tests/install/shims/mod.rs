//! The files that `install` generates for OpenCode and Pi.

mod node;

use crate::crates::{self, GUARD, HEAD, REPOSITORY, binary};
use crate::doctor::healthy;
use crate::project::Project;
use agent_hooks_tests::{Ran, TestHost};
use serde_json::{Value, json};
use std::fs;
use std::sync::LazyLock;

const OPENCODE: &str = ".opencode/plugins/agent-hooks-team.js";
const PI: &str = ".pi/extensions/agent-hooks-team.js";
static FROZEN: LazyLock<String> =
    LazyLock::new(|| format!("{REPOSITORY}/fixtures/releases/shim-1"));

fn status(project: &Project, host: &str) -> Value {
    let all = project.team(&format!("status --json --host {host}")).json();
    all["hosts"][0]["status"].clone()
}

#[test]
fn a_file_that_is_not_this_crates_shim_is_never_changed() {
    let others = Project::new();
    let other = binary("other", &[&HEAD, GUARD]);
    others.run(&other, "install --no-build").exits(0);
    for (host, install) in TestHost::with_shims() {
        let copied = others.read(&install.config.replace("team", "other"));
        for text in ["export default function () {}\n", &copied] {
            let project = Project::new();
            project.write(install.config, text);
            let before = project.snapshot();
            project
                .team("install --no-build")
                .exits(1)
                .says(&format!("{}: `install` did not write", install.config));
            assert_ne!(status(&project, host.id), "installed");
            project.team("uninstall").exits(0);
            assert_eq!(project.snapshot(), before);
        }
    }
}

#[test]
fn the_users_other_plugins_stay() {
    let project = Project::new();
    for (_, install) in TestHost::with_shims() {
        project.write(&install.config.replace("agent-hooks-team", "mine"), "// a");
    }
    let before = project.snapshot();
    project.team("install --no-build").exits(0);
    project.team("uninstall").exits(0);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_edit_is_drift_but_a_byte_order_mark_and_crlf_are_not() {
    let project = Project::new();
    project.team("install --no-build").exits(0);
    for (host, install) in TestHost::with_shims() {
        let (file, written) = (install.config, project.read(install.config));
        project.write(file, written.replace("\"deny\"", "\"tell\""));
        assert_eq!(status(&project, host.id), "stale");
        project.team("install --check").exits(1).says(file);
        project.team("install --no-build").exits(0);
        assert_eq!(project.read(file), written);

        project.write(file, format!("\u{feff}{}", written.replace('\n', "\r\n")));
        assert_eq!(status(&project, host.id), "installed");
    }
    // No host can load an empty file, so a shim goes even without a record of who made it.
    fs::remove_file(project.path(".agent-hooks/added.json")).unwrap();
    project.team("uninstall").exits(0);
    assert!(!project.path(OPENCODE).exists() && !project.path(PI).exists());
}

#[test]
fn a_shim_of_a_later_format_is_refused() {
    let project = Project::new();
    project.write(PI, "// agent-hooks: {\"version\":2}\n");
    let ran = project.team("install --no-build").exits(1);
    ran.says(PI).says("format version 2");
}

#[test]
fn the_hosts_own_variables_move_the_users_shims() {
    for (variable, file) in [
        ("XDG_CONFIG_HOME", "opencode/plugins"),
        ("OPENCODE_CONFIG_DIR", "plugins"),
        ("PI_CODING_AGENT_DIR", "extensions"),
    ] {
        let project = Project::new();
        project
            .with(variable, project.path("~/moved").to_str().unwrap())
            .team("install --global --no-build")
            .exits(0);
        let shim = project.path(&format!("~/moved/{file}/agent-hooks-team.js"));
        assert!(shim.exists(), "{variable}");
    }
}

#[test]
fn doctor_finds_what_keeps_opencode_from_loading_the_plugin() {
    let project = healthy();
    let doctor = |project: &Project| project.team("doctor --host opencode");
    for name in ["OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"] {
        doctor(&project.with(name, "1")).exits(1).says(name);
    }
    project.write("opencode.jsonc", r#"{"plugins": ["-other"]} // ours"#);
    doctor(&project).exits(0);
    project.write("opencode.jsonc", r#"{"plugins": ["-agent-hooks.*"]}"#);
    doctor(&project).exits(1).says("switches these hooks off");
}

#[test]
fn doctor_goes_by_pis_nearest_decision_on_trust_and_by_its_settings() {
    let project = healthy();
    let doctor = || project.team("doctor --host pi");
    let [root, above] =
        [project.root(), project.root().parent().unwrap()].map(|it| it.to_str().unwrap());
    doctor().exits(1).says("not trusted");
    project.write(
        "~/.pi/agent/settings.json",
        r#"{"defaultProjectTrust": "always"}"#,
    );
    doctor().exits(0);
    for (saved, code) in [
        (json!({ above: false }), 1),
        (json!({ above: true, root: false }), 1),
        (json!({ above: false, root: true }), 0),
    ] {
        project.write("~/.pi/agent/trust.json", saved.to_string());
        doctor().exits(code);
    }
    let settings = r#"{"extensions": ["-extensions/agent-hooks-team.js"]}"#;
    project.write(".pi/settings.json", settings);
    doctor().exits(1).says("switches these hooks off");
}

#[test]
fn a_new_agents_md_points_to_the_claude_md_that_it_hides() {
    #[rustfmt::skip]
    let cases = [
        ("--host opencode", "AGENTS.md", "CLAUDE.md"),
        ("--host pi", "AGENTS.md", "CLAUDE.md"),
        ("--host opencode --global", "~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md"),
        ("--host pi --global", "~/.pi/agent/AGENTS.md", "~/.pi/agent/CLAUDE.md"),
    ];
    for (flags, new, hidden) in cases {
        let project = Project::new();
        project.write(hidden, "Use tabs.\n");
        let before = project.snapshot();
        let ran = project.team(&format!("rule add git {flags}")).exits(0);
        ran.says(&format!("instead of {hidden}"));
        let text = project.read(new);
        assert!(text.starts_with(&format!("Also read {hidden},")), "{text}");
        let global = flags.find(" --global").map_or("", |at| &flags[at..]);
        project.team(&format!("rule remove git{global}")).exits(0);
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn the_first_shims_are_recognised_and_their_payloads_get_the_same_replies() {
    let project = Project::new();
    crates::copy_folder(format!("{}/project", *FROZEN), project.root());
    for (host, _) in TestHost::with_shims() {
        assert_ne!(status(&project, host.id), "absent");
    }
    project.team("install --no-build").exits(0);
    project.team("uninstall").exits(0);
    assert!(!project.path(OPENCODE).exists() && !project.path(PI).exists());

    let calls = fs::read_to_string(format!("{}/calls.jsonl", *FROZEN)).unwrap();
    let lines: Vec<_> = calls.lines().collect();
    assert_eq!(lines.len(), 12);
    for call in lines.chunks(2) {
        Ran::of(&mut project.command(crates::standard()), call[0]).answers(call[1], 0);
    }
}
