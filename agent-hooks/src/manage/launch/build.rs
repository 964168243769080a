//! Builds the optimised binary and puts it where the launchers look. They do the same in script.

use super::freshness;
use crate::files::{replace, with_path};
use crate::handler::Hooks;
use crate::manage::Result;
use crate::manage::cli::Flags;
use crate::manage::site::Site;
use crate::manage::terminal::note;
use crate::wiring::Home;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs, io};

/// The compiler's output, while the last build is a failed one.
pub(in crate::manage) const FAILED: &str = "failed";
/// The failure that the user last heard of.
pub(in crate::manage) const TOLD: &str = "told";

pub(in crate::manage) fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Cargo's progress goes to the user's stderr.
pub(in crate::manage) fn build(site: &Site<'_>) -> Result<()> {
    let local = site.home.local();
    let prepare =
        || fs::create_dir_all(&local).and_then(|()| fs::write(local.join(".gitignore"), "*\n"));
    with_path(&local, prepare()).map_err(|error| error.to_string())?;
    let Some(folder) = site.crate_dir() else {
        return publish_self(site, "the crate's sources are not there");
    };
    // A crate that is outside the project may serve many, and is built once for all of them.
    let target = if site.sources.is_some() {
        local.join("target")
    } else {
        folder.join("target/agent-hooks")
    };
    let mut command = cargo();
    command.args(["run", "--release"]).args(
        site.hooks
            .binary
            .iter()
            .flat_map(|binary| ["--bin", binary]),
    );
    command
        .arg("--target-dir")
        .arg(&target)
        .args(["--", "--publish"])
        .arg(&local);
    match command
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .current_dir(&folder)
        .stdin(Stdio::null())
        .status()
    {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err("the hooks do not build, so nothing was changed".to_owned()),
        Err(error) => publish_self(site, &format!("cargo cannot be run ({error})")),
    }
}

fn publish_self(site: &Site<'_>, why: &str) -> Result<()> {
    note(&format!(
        "warning: {why}, so this very program is installed, as it was built"
    ));
    publish(&site.home).map_err(|error| error.to_string())
}

pub(in crate::manage) fn publish_command(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let local = flags.words.first().map(Path::new);
    let home = local
        .and_then(|local| local.ancestors().nth(3))
        .map(|root| Home::new(root, hooks.name));
    let home = home.filter(|home| Some(&*home.local()) == local);
    let home = home.ok_or_else(|| {
        format!(
            "this is the crate `{}`, and not the one that was installed; run `install` again",
            hooks.name
        )
    })?;
    publish(&home).map_err(|error| error.to_string())?;
    Ok(ExitCode::SUCCESS)
}

/// The swap is a rename, so a hook call finds the old binary or the new one.
fn publish(home: &Home) -> io::Result<()> {
    let (program, published, local) = (env::current_exe()?, home.binary(), home.local());
    let bytes = with_path(&program, fs::read(&program))?;
    if fs::read(&published).ok().as_ref() != Some(&bytes) {
        fs::create_dir_all(published.parent().unwrap_or(&local))?;
        let swap = || replace(&published, &bytes, Some(0o755));
        // Windows lets a running program be renamed, but not replaced.
        with_path(
            &published,
            swap()
                .or_else(|_| fs::rename(&published, local.join("previous")).and_then(|()| swap())),
        )?;
    }
    #[cfg(unix)]
    fs::set_permissions(
        &published,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )?;
    freshness::record(home, &program)?;
    for stale in [FAILED, TOLD] {
        let _ = fs::remove_file(local.join(stale));
    }
    Ok(())
}
