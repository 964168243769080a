//! Files that the model should neither see nor change.

use crate::Reply;
use agent_hooks::prelude::*;

/// Templates such as `.env.example` hold no values, so they are not listed.
#[hook(
    PreToolUse,
    touches = "**/.env{,.local,.*.local,.dev*,.prod*,.stag*,.test}"
)]
fn environment_files(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("That file holds secrets and is off limits. Ask the user, or see .env.example.")
}

#[hook(
    PreToolUse,
    touches = "**/{*.{pem,key,p12},id_{rsa,ecdsa,ed25519},.netrc,.pgpass,.git-credentials,.aws/credentials}"
)]
fn credentials(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("That file holds secrets and is off limits. Ask the user.")
}

#[cfg(test)]
mod tests {
    use crate::HOOKS;
    use agent_hooks::testing::Scene;

    fn every_way(path: &str) -> [Scene; 7] {
        [
            Scene::write(path, "KEY=1"),
            Scene::edit(path, "1", "2"),
            Scene::delete(path),
            Scene::read(path),
            Scene::shell(format!("echo KEY=1 >> {path}")),
            Scene::shell(format!("head -n 3 {path} | sort")),
            Scene::shell(format!("grep -i key {path}")),
        ]
    }

    #[test]
    fn secrets_are_out_of_reach() {
        for path in [
            ".env",
            "api/.env.local",
            if cfg!(target_os = "linux") {
                ".env.production"
            } else {
                ".ENV"
            },
            "tls/server.key",
            "/home/user/.ssh/id_ed25519",
        ] {
            for scene in every_way(path) {
                scene.play(&HOOKS).assert_denied("holds secrets");
            }
        }
        Scene::shell("cat .env*")
            .play(&HOOKS)
            .assert_denied("holds secrets");
    }

    #[test]
    fn templates_and_mere_mentions_are_fine() {
        for path in [".env.example", "src/env.rs", "id_ed25519.pub"] {
            for scene in every_way(path) {
                scene.play(&HOOKS).assert_silent();
            }
        }
        Scene::shell("grep .env .gitignore || echo .env >> .gitignore")
            .play(&HOOKS)
            .assert_silent();
    }

    #[cfg(unix)]
    #[test]
    fn a_link_does_not_hide_one() {
        let project = tempfile::tempdir().unwrap();
        std::fs::write(project.path().join(".env"), "").unwrap();
        std::os::unix::fs::symlink(".env", project.path().join("settings")).unwrap();
        let session = agent_hooks::testing::Session::new(&HOOKS).project(&project);
        for scene in every_way("settings") {
            session.play(scene).assert_denied("holds secrets");
        }
    }
}
