//! Files that the model should neither see nor change.

use crate::Reply;
use agent_hooks::prelude::*;
use agent_hooks::toolkit::shell::{Command, Redirect};
use std::path::Path;

const NAMES: [&str; 7] = [
    ".env",
    ".netrc",
    ".pgpass",
    ".git-credentials",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
];
const ENDINGS: [&str; 4] = [".pem", ".key", ".p12", "/.aws/credentials"];
/// `.env.example` and its like hold no values.
const TEMPLATES: [&str; 4] = [".example", ".sample", ".template", ".dist"];

#[hook(PreToolUse, tool = "Edit")]
fn edits(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    refuse(call.project_root(), call.paths().iter().map(String::as_str))
}

/// Codex reads files only through the shell.
#[hook(PreToolUse, tool = "Read|Grep", hosts = [claude, cursor, gemini, copilot])]
fn reads(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    edits(call)
}

#[hook(PreToolUse, tool = "Bash")]
fn shell(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    let commands = call.commands();
    let redirected = commands.redirects().iter().map(Redirect::target);
    refuse(
        call.cwd(),
        redirected.chain(commands.iter().flat_map(files_opened)),
    )
}

/// The files of the programs with which agents commonly show or change one.
fn files_opened(command: &Command) -> impl Iterator<Item = &str> {
    let skipped = match command.program() {
        "cat" | "head" | "tail" | "less" | "more" | "nl" | "cut" | "sort" | "diff" | "base64"
        | "xxd" | "cp" | "mv" | "rm" | "tee" => 0,
        // The first operand is a pattern or a script.
        "grep" | "rg" | "sed" | "awk" => 1,
        _ => usize::MAX,
    };
    command.operands(&[]).skip(skipped)
}

fn refuse<'a>(base: &Path, mut paths: impl Iterator<Item = &'a str>) -> Option<Reply<PreToolUse>> {
    let leads_to_secret = |path: &str| {
        base.join(path)
            .canonicalize()
            .is_ok_and(|real| is_secret(&real.to_string_lossy()))
    };
    let path = paths.find(|path| is_secret(path) || leads_to_secret(path))?;
    Some(Reply::deny(format!(
        "{path} holds secrets and is off limits. Ask the user, or see .env.example."
    )))
}

fn is_secret(path: &str) -> bool {
    // On macOS and Windows, `.ENV` is the same file. To a shell, so is `.env*`.
    let path = format!(
        "/{}",
        path.trim_end_matches('*').to_lowercase().replace('\\', "/")
    );
    let name = path.rsplit('/').next().unwrap_or_default();
    let ends_with = |endings: &[&str]| endings.iter().any(|end| path.ends_with(end));
    NAMES.contains(&name)
        || ends_with(&ENDINGS)
        || (name.starts_with(".env.") && !ends_with(&TEMPLATES))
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
            ".ENV",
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
