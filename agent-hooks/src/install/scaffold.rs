//! Writes a new hook crate.

use super::Result;
use super::discovery::hosts_in_use;
use super::installation::{inside, project_root};
use super::launcher::cargo;
use crate::host::Roots;
use crate::host::registry::{STARTER_HOSTS, Targets};
use crate::support::fs::with_path;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where agent-hooks comes from. Never crates.io, where that name is an unrelated crate's.
pub(crate) enum Source {
    Git { url: String, rev: Option<String> },
    Path(PathBuf),
}

/// `cargo install` records `"agent-hooks VERSION (git+URL#COMMIT)"` above the folder of programs.
fn own_source() -> Source {
    let installed_from_git = || {
        let record = fs::read_to_string(
            env::current_exe()
                .ok()?
                .parent()?
                .with_file_name(".crates.toml"),
        )
        .ok()?;
        let source = record
            .lines()
            .find_map(|line| line.strip_prefix(&format!("\"agent-hooks {VERSION} (git+")))?;
        let (url, commit) = source.split_once(")\"")?.0.rsplit_once('#')?;
        Some(Source::Git {
            url: url.split('?').next()?.to_owned(),
            rev: Some(commit.to_owned()),
        })
    };
    installed_from_git().unwrap_or_else(|| Source::Path(env!("CARGO_MANIFEST_DIR").into()))
}

/// The hosts of a new crate that names none.
pub(crate) fn default_hosts() -> Result<Targets> {
    let roots = Roots {
        project: project_root()?,
        home: env::home_dir().unwrap_or_default(),
    };
    Ok(hosts_in_use(&roots).unwrap_or(STARTER_HOSTS))
}

/// Without a `source`, the crate depends on the one that this program came from. Gives warnings.
pub(crate) fn write(folder: &Path, source: Option<Source>, hosts: Targets) -> Result<Vec<String>> {
    let (manifest, main) = (folder.join("Cargo.toml"), folder.join("src/main.rs"));
    if let Some(taken) = [&manifest, &main].into_iter().find(|path| path.exists()) {
        return Err(format!(
            "{} exists already; name another folder",
            taken.display()
        ));
    }
    let mut warnings = Vec::new();
    let source = match source.unwrap_or_else(own_source) {
        Source::Path(path) => Source::Path(package_folder(&path)?),
        git @ Source::Git { .. } => git,
    };
    let write = |path: &Path, text: &str| {
        let written =
            fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
        with_path(path, written).map_err(|error| error.to_string())
    };
    write(
        &main,
        &include_str!("template.rs.in").replace("@HOSTS@", &hosts.ids()),
    )?;
    let package = format!(
        "[package]\nname = \"{}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n",
        package_name(folder)
    );
    let text = format!(
        "{package}\n[dependencies]\n{}",
        dependency(&source, folder, &mut warnings)?
    );
    write(&manifest, &text)?;
    if !is_workspace_member(folder) {
        write(
            &manifest,
            &format!(
                "{text}\n# This crate is built apart from any workspace around it.\n[workspace]\n"
            ),
        )?;
    }
    if !folder.join(".gitignore").exists() {
        write(&folder.join(".gitignore"), "/target\n")?;
    }
    Ok(warnings)
}

/// Accepts the package's folder, or the checkout around it.
fn package_folder(path: &Path) -> Result<PathBuf> {
    let package = [path.join("agent-hooks"), path.to_owned()]
        .into_iter()
        .find(|folder| folder.join("Cargo.toml").is_file());
    let package = package.and_then(|folder| std::path::absolute(folder).ok());
    package.ok_or_else(|| {
        format!(
            "the agent-hooks package is not in {}; pass `--git URL` or `--path FOLDER`",
            path.display()
        )
    })
}

/// The manifest's lines for agent-hooks. They quote as JSON does, which is also valid TOML.
fn dependency(source: &Source, folder: &Path, warnings: &mut Vec<String>) -> Result<String> {
    let package = match source {
        Source::Git { url, rev } => {
            let rev = rev
                .as_ref()
                .map(|rev| format!(", rev = {}", json!(rev)))
                .unwrap_or_default();
            return Ok(format!("agent-hooks = {{ git = {}{rev} }}\n", json!(url)));
        }
        Source::Path(package) => package,
    };
    let root = project_root()?;
    let relative = |target: &Path| {
        let depth = inside(folder, &root)?
            .split('/')
            .filter(|part| *part != ".")
            .count();
        Some("../".repeat(depth) + &inside(target, &root)?)
    };
    if relative(package).is_none() {
        warnings.push(
            "the crate depends on agent-hooks by a path on this machine; \
             for a team, use `--git URL`"
                .to_owned(),
        );
    }
    let by_path = |name, target: &Path| {
        format!(
            "{name} = {{ path = {} }}\n",
            json!(relative(target).unwrap_or_else(|| target.display().to_string()))
        )
    };
    // A package made by `cargo package` asks crates.io for its macros.
    let macros = package.with_file_name(format!("agent-hooks-macros-{VERSION}"));
    let patch = macros.is_dir().then(|| {
        format!(
            "\n[patch.crates-io]\n{}",
            by_path("agent-hooks-macros", &macros)
        )
    });
    Ok(by_path("agent-hooks", package) + &patch.unwrap_or_default())
}

/// The project's name and the folder's, as in `shop-hooks`, in a form that Cargo accepts. Entries,
/// state and logs are filed under it, so two projects should not share one.
fn package_name(folder: &Path) -> String {
    let real = fs::canonicalize(folder).unwrap_or_default();
    let project = real.ancestors().find(|above| above.join(".git").exists());
    let [project, own] = [project.or(real.parent()), Some(&real)].map(|folder| {
        let name = folder.and_then(Path::file_name).unwrap_or_default();
        name.to_string_lossy().to_ascii_lowercase()
    });
    let name = if own.starts_with(&project) {
        own
    } else {
        format!("{project}-{own}")
    };
    let words: Vec<_> = name
        .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
        .collect();
    match words.join("-") {
        name if name.is_empty() => "hooks".to_owned(),
        name if name.starts_with(|first: char| first.is_ascii_digit())
            || [
                "agent-hooks",
                "agent_hooks",
                "build",
                "deps",
                "examples",
                "incremental",
            ]
            .contains(&name.as_str()) =>
        {
            format!("my-{name}")
        }
        name => name,
    }
}

/// A workspace whose `members` take the folder in would break on a second root inside it.
fn is_workspace_member(folder: &Path) -> bool {
    let found = Command::new(cargo::find().unwrap_or_default())
        .args(["locate-project", "--workspace", "--message-format", "plain"])
        .current_dir(folder)
        .output();
    let root = found
        .ok()
        .filter(|output| output.status.success())
        .map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()));
    root.is_some_and(|root| inside(&root, folder).is_none())
}
