//! `rule`.

use crate::crates::{GUARD, HEAD, binary};
use crate::project::Project;
use agent_hooks_tests::TestHost;

#[test]
fn each_host_gets_the_text_where_it_reads() {
    let project = Project::new();
    let original = project.snapshot();
    project
        .team("rule list")
        .exits(0)
        .says("absent")
        .never_says("installed");
    project.team("rule add git").exits(0);
    for (_, install) in TestHost::installed() {
        let text = project.read(install.rule_file);
        assert!(
            text.starts_with(install.rule_start)
                && text.contains("\nNever force a push.\n")
                && !text.contains("brief"),
            "{text}"
        );
    }
    project
        .team("rule list --host codex")
        .exits(0)
        .says("git    codex  installed")
        .says("style  codex  absent");
    project.team("rule remove git").exits(0);
    assert_eq!(project.snapshot(), original);
}

#[test]
fn a_shared_file_gets_its_bytes_back_in_any_order() {
    for text in [
        "",
        "# Notes\n",
        "no final newline",
        "\u{feff}a\r\nb\r\n",
        "a\n\n\n",
    ] {
        for removals in [
            ["rule remove git", "rule remove style"],
            ["rule remove style", "uninstall"],
        ] {
            let project = Project::new();
            project.write("AGENTS.md", text);
            // The other hosts that keep rules in a file at the root share this one through a link.
            for (_, install) in TestHost::installed() {
                if install.rule_file != "AGENTS.md" && !install.rule_file.contains('/') {
                    std::os::unix::fs::symlink("AGENTS.md", project.path(install.rule_file))
                        .unwrap();
                }
            }
            let original = project.snapshot();
            project.team("rule add").exits(0);
            assert!(project.read("AGENTS.md").starts_with(text));
            assert_eq!(project.read("AGENTS.md").matches("Be brief.").count(), 1);
            project.team("rule add").exits(0).says("Nothing to change");
            for line in removals {
                project.team(line).exits(0);
            }
            assert_eq!(project.snapshot(), original, "{text:?}");
        }
    }
}

#[test]
fn the_users_own_words_are_never_dropped_unasked() {
    let project = Project::new();
    project.write(".claude/rules/git.md", "Mine.\n");
    let before = project.snapshot();
    project.team("rule add").exits(1).says("not ours");
    project.team("rule add nothing").exits(1).says("git, style");
    assert_eq!(project.snapshot(), before);

    project.team("rule add style").exits(0);
    project.write(
        "AGENTS.md",
        project.read("AGENTS.md").replace("brief", "thorough"),
    );
    project.team("rule remove style").exits(1).says("--force");
    project.team("uninstall").exits(0).says("was edited");
    assert!(project.read("AGENTS.md").contains("thorough"));
    project.team("rule remove style --force").exits(0);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_rule_that_is_no_longer_shipped_is_listed_and_uninstalled() {
    let project = Project::new();
    let original = project.snapshot();
    project.team("rule add").exits(0);
    let later = binary("team", &[&HEAD.replace(", \"style.md\"", ""), GUARD]);
    project
        .run(&later, "rule list --host codex")
        .exits(0)
        .says("style  codex  no longer shipped");
    project.run(&later, "uninstall").exits(0);
    assert_eq!(project.snapshot(), original);
}

#[test]
fn hosts_that_share_a_file_share_the_block_until_the_last_one_leaves() {
    let project = Project::new();
    let original = project.snapshot();
    let hosts = "--host codex --host droid --host vibe";
    project
        .team(&format!("install --no-build {hosts}"))
        .exits(0);
    project.team(&format!("rule add git {hosts}")).exits(0);
    for line in [
        "rule remove git --host codex",
        "uninstall --host codex",
        "uninstall --host droid",
    ] {
        project.team(line).exits(0);
        assert_eq!(
            project.read("AGENTS.md").matches("Never force").count(),
            1,
            "{line}"
        );
    }
    project.team("uninstall --host vibe").exits(0);
    assert_eq!(project.snapshot(), original);
}
