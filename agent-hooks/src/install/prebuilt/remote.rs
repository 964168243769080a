//! Binaries on side refs of the project's own remote. A clone fetches none of them by itself.

use crate::install::installation::Installation;
use crate::install::launcher::record::Record;
use crate::install::{Result, git};
use crate::runtime::installed::FOLDER;
use std::collections::BTreeSet;

/// How many commits or refs go on one command line.
const BATCH: usize = 200;

/// What every ref of this crate's binaries starts with.
pub(super) fn prefix(installation: &Installation<'_>) -> String {
    format!("refs/agent-hooks/{}/", installation.hooks.name)
}

pub(super) fn check(installation: &Installation<'_>, remote: &str) -> Result<()> {
    let remotes = git::ask(&installation.dir.root, &["remote"])?;
    if remotes.lines().any(|name| name == remote) {
        return Ok(());
    }
    Err(format!(
        "this repository has no remote `{remote}`; pass `--remote NAME`, or `--out DIR --url TEMPLATE`"
    ))
}

/// Pushes `binary` as the one file of a commit with no parent, and gives the id of its blob.
pub(super) fn push(
    installation: &Installation<'_>,
    remote: &str,
    reference: &str,
    binary: &[u8],
) -> Result<String> {
    let git = |arguments: &[&str]| git::command(&installation.dir.root, arguments);
    let blob = git::run(&mut git(&["hash-object", "-w", "--stdin"]), binary)?;
    let listing = format!("100755 blob {blob}\t{}\n", installation.hooks.name);
    let tree = git::run(&mut git(&["mktree"]), listing.as_bytes())?;
    let mut commit = git(&["commit-tree", "-m", "Prebuilt hooks", &tree]);
    // Some remotes check who made a commit, so the user's own identity is used if there is one.
    if git::run(&mut git(&["var", "GIT_COMMITTER_IDENT"]), &[]).is_err() {
        for role in ["AUTHOR", "COMMITTER"] {
            commit.env(format!("GIT_{role}_NAME"), "agent-hooks");
            commit.env(format!("GIT_{role}_EMAIL"), "agent-hooks@invalid");
        }
    }
    // The ref is named after the binary, so forcing it can only replace the same bytes.
    let update = format!("+{}:{reference}", git::run(&mut commit, &[])?);
    git::run(
        &mut git(&["push", "--quiet", "--no-follow-tags", "--", remote, &update]),
        &[],
    )?;
    Ok(blob)
}

/// Deletes the refs that no lock names: neither here, nor on a branch or tag of the remote. Gives them.
pub(crate) fn prune(installation: &Installation<'_>, remote: &str) -> Result<Vec<String>> {
    check(installation, remote)?;
    let root = &installation.dir.root;
    let listing = git::ask(root, &["ls-remote", "--refs", "--", remote])?;
    let refs: Vec<_> = listing
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .collect();
    let is_tip = |name: &str| name.starts_with("refs/heads/") || name.starts_with("refs/tags/");
    let tips: Vec<_> = refs
        .iter()
        .filter(|(_, name)| is_tip(name))
        .map(|(id, _)| *id)
        .collect();

    let mut named = BTreeSet::new();
    for lock in super::locks(installation) {
        named.extend(Record::read(&lock)?.fact("ref").map(str::to_owned));
    }
    let locks = format!("{FOLDER}/{}/prebuilt", installation.hooks.name);
    for tips in tips.chunks(BATCH) {
        let search = [
            "grep",
            "-h",
            "--no-color",
            "--no-line-number",
            "--no-column",
            "-e",
            "^ref ",
        ];
        let found = git::ask(root, &[&search, tips, &["--", &locks]].concat())
            .map_err(|cause| format!("{cause}\nRun `git fetch --tags {remote}` first, so that every lock can be read."))?;
        named.extend(found.split_whitespace().map(str::to_owned));
    }

    let prefix = prefix(installation);
    let is_old = |name: &&str| name.starts_with(&prefix) && !named.contains(*name);
    let old: Vec<_> = refs.iter().map(|(_, name)| *name).filter(is_old).collect();
    for old in old.chunks(BATCH) {
        git::ask(
            root,
            &[&["push", "--quiet", "--delete", "--", remote], old].concat(),
        )?;
    }
    Ok(old.into_iter().map(str::to_owned).collect())
}
