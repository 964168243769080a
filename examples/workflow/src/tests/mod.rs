mod repository;

use agent_hooks::Host;
use agent_hooks::testing::{Played, Scene};
use repository::on_each_host;

fn mentions(played: &Played, text: &str) -> bool {
    played
        .outputs()
        .any(|output| output.stdout().contains(text) || output.stderr().contains(text))
}

#[test]
fn source_files_are_formatted_if_the_project_has_prettier() {
    on_each_host(&[], |repository| {
        repository.edit("a.ts", "").assert_silent();
        repository.add_prettier();
        repository.edit("-b c.mjs", "").assert_silent();
        repository.edit("notes.md", "").assert_silent();
        repository
            .play(Scene::write("gone.ts", "").after())
            .assert_silent();
        let elsewhere = tempfile::tempdir().unwrap();
        repository
            .edit(elsewhere.path().join("a.ts").to_str().unwrap(), "")
            .assert_silent();
        assert_eq!(repository.ran(), ["--write ./-b c.mjs"]);

        repository.break_script("--write", "SyntaxError");
        repository.edit("a.ts", "").assert_context("SyntaxError");
    });
}

#[test]
fn only_the_root_manifest_sets_off_an_install() {
    on_each_host(&[], |repository| {
        repository.edit("docs/package.json", "{}").assert_silent();
        assert!(repository.ran().is_empty());
        let edit = Scene::edit("package.json", "true", "true").after();
        repository.play(edit.clone()).assert_silent();
        assert_eq!(repository.ran(), ["postinstall"]);

        repository.break_script("postinstall", "no such version");
        repository.play(edit).assert_context("no such version");
    });
}

#[test]
fn claude_alone_installs_at_the_start_and_only_if_nothing_is_installed() {
    on_each_host(&[], |repository| {
        repository.play(Scene::session_start()).assert_silent();
        assert_eq!(
            repository.ran() == ["postinstall"],
            repository.host == Host::CLAUDE
        );
        repository.add_prettier();
        repository.play(Scene::session_start()).assert_silent();
        assert!(repository.ran().is_empty());
    });
}

#[test]
fn the_model_hears_once_of_react_and_of_each_new_effect() {
    on_each_host(&[], |repository| {
        let old = "import { useMemo } from 'react';\nuseEffect(old);\n";
        repository.write("App.tsx", old);
        repository.commit();
        repository
            .edit("App.test.tsx", "useEffect(f);")
            .assert_silent();
        let first = repository.edit("App.tsx", &format!("{old}addmemo(1);\n"));
        assert!(!mentions(first.assert_context("React UI"), "has a new"));

        let new = format!("{old}useMemo<T>(f);\n");
        let second = repository.edit("App.tsx", &new);
        assert!(!mentions(
            second.assert_context("App.tsx has a new `useMemo`"),
            "React UI"
        ));
        repository.edit("App.tsx", &new).assert_silent();
        repository
            .edit("New.jsx", "export default React.memo(New);")
            .assert_context("`memo`");
    });
}

#[test]
fn checks_are_skipped_in_a_clean_tree_or_where_there_is_no_script() {
    on_each_host(&[], |repository| {
        repository.play(Scene::stop()).assert_silent();
        assert!(repository.ran().is_empty());
        repository.set_scripts(&["lint", "audit"]);
        repository.play(Scene::stop()).assert_silent();
        assert_eq!(repository.ran(), ["lint", "audit"]);
    });
}

#[test]
fn a_failure_sends_the_agent_back_once_with_the_tail() {
    on_each_host(&[], |repository| {
        repository.write("a.ts", "");
        repository.break_script("lint", &format!("FIRST{}LAST\n", "é".repeat(5000)));
        let played = repository.play(Scene::stop());
        assert!(!mentions(played.assert_kept_working("éLAST"), "FIRST"));
        assert_eq!(repository.ran(), ["build", "lint", "typecheck", "audit"]);
        repository.assert_told(
            repository.play(Scene::stop().retry()).assert_passed(),
            "éLAST",
        );
    });
}

#[test]
fn a_broken_manifest_does_not_switch_the_checks_off() {
    on_each_host(&[], |repository| {
        repository.write("package.json", "{");
        repository
            .play(Scene::stop())
            .assert_kept_working("npm run build");
    });
}

#[test]
fn advisory_mode_reports_without_blocking() {
    on_each_host(&[("AGENT_VERIFY_MODE", "advisory")], |repository| {
        repository.set_scripts(&["build"]);
        repository.break_script("build", "TS2304");
        repository.assert_told(repository.play(Scene::stop()).assert_passed(), "TS2304");
    });
}

#[test]
fn the_audit_only_informs() {
    on_each_host(&[], |repository| {
        repository.set_scripts(&["audit"]);
        repository.break_script("audit", "1 high");
        repository.assert_told(repository.play(Scene::stop()).assert_passed(), "1 high");
    });
}

#[test]
fn the_user_is_reminded_of_ui_and_of_a_large_diff() {
    on_each_host(&[], |repository| {
        repository.git("rm package.json");
        repository.commit();
        repository.write("a.ts", &"x\n".repeat(49));
        assert!(!mentions(
            repository.play(Scene::stop()).assert_silent(),
            "Review"
        ));
        repository.write("App.tsx", "x\n");
        let played = repository.play(Scene::stop());
        repository.assert_told(played.assert_passed(), "React UI changed");
        repository.assert_told(&played, "files: 2, lines: 50");
    });
}

#[test]
fn only_merged_temporary_branches_are_deleted() {
    on_each_host(&[], |repository| {
        for branch in [
            "task/done",
            "tmp/a/b",
            "feature/done",
            "tasks",
            "x/task/done",
        ] {
            repository.git(&format!("branch {branch}"));
        }
        repository.git("tag task/done");
        repository.git("worktree add .git/elsewhere -b task/elsewhere");
        repository.git("switch --create task/open");
        repository.commit();
        // Git itself would delete `task/open` now, since it is merged into `HEAD`.
        repository.git("switch --create task/current");
        repository.assert_told(
            &repository.play(Scene::stop()),
            "Deleted task/done, tmp/a/b,",
        );
        let left = repository.git("for-each-ref --format=%(refname:lstrip=1)");
        let kept = "heads/feature/done heads/main heads/task/current heads/task/elsewhere \
                    heads/task/open heads/tasks heads/x/task/done tags/task/done";
        assert!(left.lines().eq(kept.split(' ')), "{left}");
    });
}

#[test]
fn stale_remote_refs_are_pruned_but_never_local_branches() {
    on_each_host(&[], |repository| {
        repository.git("clone --bare . .git/origin");
        repository.git("remote add origin .git/origin");
        repository.git("fetch origin");
        repository.git("update-ref refs/remotes/origin/gone HEAD");
        repository.git("branch local");
        repository.play(Scene::stop()).assert_silent();
        let refs = repository.git("for-each-ref");
        assert!(
            refs.contains("origin/main") && !refs.contains("origin/gone"),
            "{refs}"
        );

        repository.git("config --add remote.origin.fetch +refs/heads/*:refs/heads/*");
        repository.play(Scene::stop()).assert_silent();
        assert_eq!(repository.git("for-each-ref"), refs);
    });
}
