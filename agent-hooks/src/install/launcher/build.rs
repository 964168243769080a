//! Builds the optimised binary and puts it where the launchers look. The launchers do the same in shell script.

use super::freshness;
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::runtime::installed::InstallDir;
use crate::support::fs::{replace, with_path};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// A file with the compiler's output, which exists if the last build failed.
pub(crate) const FAILED: &str = "failed";
/// A file with the failure that the user was last told about.
pub(crate) const TOLD: &str = "told";

pub(crate) fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Cargo's progress goes to the user's stderr. Gives a warning if nothing could be built.
pub(crate) fn build(installation: &Installation<'_>) -> Result<Option<String>> {
    let local = installation.dir.local();
    let prepare =
        || fs::create_dir_all(&local).and_then(|()| fs::write(local.join(".gitignore"), "*\n"));
    with_path(&local, prepare()).map_err(|error| error.to_string())?;
    let Some(folder) = installation.crate_dir() else {
        return publish_self(installation, "the crate's sources are not there");
    };
    // A crate that is outside the project may serve many, and is built once for all of them.
    let target = if installation.sources.is_some() {
        local.join("target")
    } else {
        folder.join("target/agent-hooks")
    };
    let mut command = cargo();
    command.args(["run", "--release"]).args(
        installation
            .hooks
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
        Ok(status) if status.success() => Ok(None),
        Ok(_) => Err("the hooks do not build, so nothing was changed".to_owned()),
        Err(error) => publish_self(installation, &format!("cargo cannot be run ({error})")),
    }
}

fn publish_self(installation: &Installation<'_>, why: &str) -> Result<Option<String>> {
    publish(&installation.dir).map_err(|error| error.to_string())?;
    Ok(Some(format!(
        "{why}, so this very program is installed, as it was built"
    )))
}

/// Puts the running program in place. `local` is the folder that the launcher named.
pub(crate) fn publish_to(hooks: &Hooks, local: &Path) -> Result<()> {
    let root = local.ancestors().nth(3);
    let dir = root.map(|root| InstallDir::new(root, hooks.name));
    let dir = dir.filter(|dir| dir.local() == local).ok_or_else(|| {
        format!(
            "this is the crate `{}`, and not the one that was installed; run `install` again",
            hooks.name
        )
    })?;
    publish(&dir).map_err(|error| error.to_string())
}

/// Removes the binary and all that was built, and then the folders above if they are empty.
pub(crate) fn remove(dir: &InstallDir) -> io::Result<()> {
    let local = dir.local();
    match fs::remove_dir_all(&local) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    for folder in local.ancestors().skip(1).take(2) {
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}

/// The swap is a rename, so a hook call finds the old binary or the new one.
fn publish(dir: &InstallDir) -> io::Result<()> {
    let (program, published, local) = (env::current_exe()?, dir.binary(), dir.local());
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
    freshness::record(dir, &program)?;
    for stale in [FAILED, TOLD] {
        let _ = fs::remove_file(local.join(stale));
    }
    Ok(())
}
