//! Formats, installs, checks and tidies up after an agent in a JavaScript repository.

#![forbid(unsafe_code)]

use agent_hooks::prelude::*;
use agent_hooks::serde_json::{self, Value};
use agent_hooks::toolkit::ProcessErrorKind::{Failed, NotInstalled, TimedOut};
use agent_hooks::toolkit::{Git, Process};
use std::time::Duration;
use std::{env, fs, io};

hooks_main!(hosts = [claude, cursor, codex]);

/// The scripts of `package.json` that must pass before the agent may stop.
const CHECKS: [&str; 3] = ["build", "lint", "typecheck"];
const SOURCE: [&str; 8] = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"];
const OFTEN_NEEDLESS: [&str; 4] = ["useEffect", "useMemo", "useCallback", "memo"];
/// Only branches under these are ever deleted.
const TEMPORARY: [&str; 2] = ["refs/heads/task/", "refs/heads/tmp/"];
const TRUNKS: [&str; 2] = ["refs/heads/main", "refs/heads/master"];

#[hook(SessionStart, hosts = [claude], timeout = "5m")]
fn install_if_missing(start: &SessionStart) -> io::Result<()> {
    let has = |name| start.project_root().join(name).exists();
    if has("package.json") && !has("node_modules") {
        package_manager(start).arg("install").run()?;
    }
    Ok(())
}

#[hook(PostToolUse, tool = "Edit")]
fn format(call: &PostToolUse) -> Option<Reply<PostToolUse>> {
    let is_source = |path: &&str| SOURCE.iter().any(|end| path.ends_with(end));
    // With `./`, no name is taken for an option.
    let files: Vec<_> = edited(call)
        .filter(is_source)
        .map(|path| format!("./{path}"))
        .collect();
    if files.is_empty() {
        return None;
    }
    let error = call
        .process("node_modules/.bin/prettier")
        .arg("--write")
        .args(files)
        .run()
        .err()?;
    (error.kind() != NotInstalled).then(|| Reply::pass().context(error.to_string()))
}

#[hook(PostToolUse, tool = "Edit", path = "package.json", timeout = "5m")]
fn install(call: &PostToolUse) -> Option<Reply<PostToolUse>> {
    edited(call).find(|path| *path == "package.json")?;
    let error = package_manager(call).arg("install").run().err()?;
    Some(Reply::pass().context(error.to_string()))
}

#[hook(PostToolUse, tool = "Edit", path = "**/*.{jsx,tsx}")]
fn react(call: &PostToolUse) -> io::Result<Reply<PostToolUse>> {
    let mut reply = Reply::pass();
    for path in edited(call).filter(|path| is_ui(path)) {
        if call.once("react")? {
            reply = reply.context(
                "You changed React UI. Review its states and accessibility before you finish.",
            );
        }
        // Git is asked, since an edit's own text can be the whole file, old calls included.
        let Some(git) = call.git() else { break };
        for line in git.added_lines(path)?.iter().map(|line| line.trim()) {
            if let Some(name) = OFTEN_NEEDLESS.iter().find(|name| calls(line, name))
                && call.once(&format!("{path}: {line}"))?
            {
                reply = reply.context(format!("{path} has a new `{name}`. Is it needed? {line}"));
            }
        }
    }
    Ok(reply)
}

#[hook(Stop, timeout = "15m")]
fn verify(stop: &Stop) -> io::Result<Reply<Stop>> {
    if let Some(git) = stop.git()
        && !git.is_dirty()?
    {
        return Ok(Reply::pass());
    }
    let manifest = match fs::read(stop.project_root().join("package.json")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Reply::pass()),
        bytes => serde_json::from_slice::<Value>(&bytes?),
    };
    // If the manifest is broken, the package manager gets to say so.
    let has = |script: &&str| {
        manifest
            .as_ref()
            .map_or(true, |json| json["scripts"][script].is_string())
    };
    let mut failures = Vec::new();
    for script in CHECKS.into_iter().filter(has) {
        match package_manager(stop)
            .args(["run", script])
            .timeout(Duration::from_mins(4))
            .run()
        {
            Ok(_) => {}
            Err(error) if matches!(error.kind(), Failed | TimedOut) => {
                failures.push(error.to_string());
            }
            Err(error) => return Err(error.into()),
        }
    }
    let failures = failures.join("\n\n");
    let is_advisory = env::var("AGENT_VERIFY_MODE").is_ok_and(|mode| mode == "advisory");
    let reply = if failures.is_empty() {
        Reply::pass()
    } else if is_advisory || stop.is_retry() {
        Reply::pass().message_if_supported(format!("Checks fail.\n{failures}"))
    } else {
        Reply::keep_working(format!("Fix this before you finish.\n{failures}"))
    };
    let audit = if has(&"audit") {
        &["run", "audit"][..]
    } else {
        &["audit"]
    };
    Ok(
        match package_manager(stop)
            .args(audit)
            .timeout(Duration::from_secs(20))
            .run()
        {
            Ok(_) => reply,
            Err(error) => reply.message_if_supported(format!("For information: {error}")),
        },
    )
}

#[hook(Stop)]
fn remind(stop: &Stop) -> io::Result<Reply<Stop>> {
    let mut reply = Reply::pass();
    let Some(git) = stop.git().filter(|_| !stop.is_retry()) else {
        return Ok(reply);
    };
    if git.changed_files()?.iter().any(|path| is_ui(path)) {
        reply = reply.message_if_supported("React UI changed: look at it in a browser.");
    }
    let size = git.diff_size()?;
    let (files, lines) = (size.files(), size.added() + size.removed());
    if files >= 5 || lines >= 50 {
        reply = reply.message_if_supported(format!(
            "Review the diff before you commit (files: {files}, lines: {lines})."
        ));
    }
    Ok(reply)
}

#[hook(Stop)]
fn tidy_branches(stop: &Stop) -> Option<Reply<Stop>> {
    let git = stop.git()?;
    prune(&git);
    let (trunk, merged) = TRUNKS.iter().find_map(|trunk| {
        let list = git.command([
            "for-each-ref",
            "--format=%(refname:lstrip=2)",
            "--merged",
            trunk,
        ]);
        Some((trunk, list.args(TEMPORARY).run().ok()?))
    })?;
    // `--delete` without `--force` also spares a branch that is checked out anywhere.
    let delete = |branch: &&str| {
        git.command(["branch", "--delete", "--", branch])
            .run()
            .is_ok()
    };
    let deleted: Vec<_> = merged.stdout().lines().filter(delete).collect();
    let news = format!("Deleted {}, merged into {trunk}.", deleted.join(", "));
    (!deleted.is_empty()).then(|| Reply::pass().message_if_supported(news))
}

/// Forgets the branches that `origin` no longer has. Being offline is no failure.
fn prune(git: &Git) {
    // A mirror's refspec would have git prune local branches or tags.
    let is_safe = |refspec: &str| refspec.contains(":refs/remotes/");
    let refspecs = git
        .command(["config", "--get-all", "remote.origin.fetch"])
        .run();
    if refspecs.is_ok_and(|found| found.stdout().lines().all(is_safe)) {
        let _ = git
            .command(["remote", "prune", "origin"])
            .timeout(Duration::from_secs(10))
            .run();
    }
}

fn package_manager(event: &Event) -> Process {
    let lockfiles = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
    ];
    let found = lockfiles
        .iter()
        .find(|(file, _)| event.project_root().join(file).exists());
    event.process(found.map_or("npm", |(_, program)| program))
}

/// The files of the project that the call left behind.
fn edited(call: &ToolCall) -> impl Iterator<Item = &str> {
    let paths = call.paths().iter().map(String::as_str);
    paths.filter(|path| {
        std::path::Path::new(path).is_relative() && call.project_root().join(path).is_file()
    })
}

fn is_ui(path: &str) -> bool {
    [".jsx", ".tsx"].iter().any(|end| path.ends_with(end))
        && ![".test.", ".spec.", ".stories.", "__tests__/"]
            .iter()
            .any(|mark| path.contains(mark))
}

/// Whether `line` has `name(` or `name<`, as a whole word.
fn calls(line: &str, name: &str) -> bool {
    line.match_indices(name).any(|(at, _)| {
        !line[..at].ends_with(char::is_alphanumeric)
            && line[at + name.len()..].starts_with(['(', '<'])
    })
}

#[cfg(all(test, unix))]
mod tests;
