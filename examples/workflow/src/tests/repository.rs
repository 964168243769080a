//! A real git repository whose scripts are a line of shell each, so that nothing is downloaded.

use agent_hooks::prelude::*;
use agent_hooks::testing::{Played, Scene, Session};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};
use tempfile::TempDir;

const STAND_IN: &str = r#"#!/bin/sh
case $1 in
install) mkdir -p node_modules && exec sh script postinstall ;;
run) grep -q '}$' package.json && exec sh script "$2" ;;
esac
"#;

/// Notes that it ran, and fails if the test left it something to say.
const SCRIPT: &str = r#"#!/bin/sh
echo "$*" >> .git/ran
if [ -e ".git/fail$1" ]; then cat ".git/fail$1"; exit 1; fi
"#;

/// Runs `test` on each host in a new repository.
///
/// Handlers inherit the test's environment, so the test is run again in a process of its own, with
/// an empty home, these `variables`, and a stand-in for npm unless `AGENT_HOOKS_REAL_NPM` is `1`.
pub(super) fn on_each_host(variables: &[(&str, &str)], test: impl Fn(&Repository)) {
    const INSIDE: &str = "WORKFLOW_TEST";
    if env::var_os(INSIDE).is_some() {
        return crate::HOOKS
            .hosts()
            .for_each(|host| test(&Repository::new(host)));
    }
    let home = TempDir::new().unwrap();
    if env::var("AGENT_HOOKS_REAL_NPM").is_ok_and(|value| value == "1") {
        let found = Command::new("sh")
            .args(["-c", "command -v npm"])
            .output()
            .unwrap();
        assert!(
            found.status.success(),
            "AGENT_HOOKS_REAL_NPM is 1, but npm is not installed"
        );
    } else {
        write(&home.path().join("bin/npm"), STAND_IN);
    }
    let path = format!(
        "{}/bin:{}",
        home.path().display(),
        env::var("PATH").unwrap()
    );
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env_clear()
        .envs([("HOME", home.path()), ("TMPDIR", home.path())])
        .envs([(INSIDE, "1"), ("PATH", &path), ("GIT_CONFIG_NOSYSTEM", "1")])
        .envs([
            ("npm_config_offline", "true"),
            ("npm_config_update_notifier", "false"),
        ])
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

fn write(file: &Path, content: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

pub(super) struct Repository {
    pub(super) host: Host,
    pub(super) folder: TempDir,
    session: Session,
}

impl Repository {
    fn new(host: Host) -> Self {
        let folder = TempDir::new().unwrap();
        let session = Session::new(&crate::HOOKS).project(&folder).host(host);
        let repository = Self {
            host,
            folder,
            session,
        };
        repository.git("init --initial-branch=main");
        repository.set_scripts(&["postinstall", "build", "lint", "typecheck", "audit"]);
        repository.write("script", SCRIPT);
        repository.write(".gitignore", "node_modules\npackage-lock.json\n");
        repository.commit();
        repository
    }

    pub(super) fn set_scripts(&self, names: &[&str]) {
        let mut manifest = json!({ "name": "app", "private": true });
        for name in names {
            manifest["scripts"][name] = format!("sh script {name}").into();
        }
        self.write("package.json", &manifest.to_string());
    }

    pub(super) fn add_prettier(&self) {
        self.write("node_modules/.bin/prettier", SCRIPT);
    }

    pub(super) fn break_script(&self, name: &str, output: &str) {
        self.write(&format!(".git/fail{name}"), output);
    }

    /// The scripts that have run since the last call.
    pub(super) fn ran(&self) -> Vec<String> {
        let log = fs::read_to_string(self.folder.path().join(".git/ran")).unwrap_or_default();
        self.write(".git/ran", "");
        log.lines().map(str::to_owned).collect()
    }

    pub(super) fn write(&self, path: &str, content: &str) {
        write(&self.folder.path().join(path), content);
    }

    /// Writes a file as the agent would.
    pub(super) fn edit(&self, path: &str, content: &str) -> Played {
        self.write(path, content);
        self.play(Scene::write(path, content).after())
    }

    pub(super) fn play(&self, scene: Scene) -> Played {
        self.session.play(scene)
    }

    pub(super) fn commit(&self) {
        self.git("add .");
        self.git("commit --allow-empty --message=Work");
    }

    pub(super) fn git(&self, line: &str) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(line.split(' '))
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Cursor has no way to tell the user, so there the text must be in a warning.
    #[track_caller]
    pub(super) fn assert_told(&self, played: &Played, text: &str) {
        if self.host == Host::CURSOR {
            assert!(
                played
                    .outputs()
                    .all(|output| output.stderr().contains(text)),
                "{played:?}"
            );
        } else {
            played.assert_message(text);
        }
    }
}
