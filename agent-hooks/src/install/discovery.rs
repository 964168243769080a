//! Which hosts are in use here, for a new crate that names none.

use crate::host::registry::Targets;
use crate::host::{ALL, Profile, Roots, Scope};
use std::env;
use std::path::PathBuf;

/// The hosts with a program on `PATH`, or a config in the project or in the user's home.
pub(super) fn hosts_in_use(roots: &Roots) -> Option<Targets> {
    let is_used = |profile: &&Profile| has_program(profile) || has_config(profile, roots);
    Some(Targets::of(ALL.iter().copied().filter(is_used))).filter(|found| found.0 != 0)
}

fn has_program(profile: &Profile) -> bool {
    let id = [profile.host.id()];
    let names = profile.layout.config.setup.programs().unwrap_or(&id);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| {
        let files = |name| ["", ".exe", ".cmd"].map(|end| folder.join(format!("{name}{end}")));
        names.iter().flat_map(files).any(|file| file.is_file())
    })
}

/// Few people have a config for hooks yet, so the host's own folder counts too.
fn has_config(profile: &Profile, roots: &Roots) -> bool {
    let layout = &profile.layout;
    let configs =
        [Scope::Project, Scope::User].map(|scope| layout.path(layout.config, roots, scope));
    let mut signs: Vec<PathBuf> = configs.into_iter().flatten().collect();
    // A folder that two hosts read is the first one's.
    let owner = ALL
        .iter()
        .find(|other| other.layout.user_dir == layout.user_dir);
    if owner.is_some_and(|owner| owner.host == profile.host) {
        signs.push(layout.base(roots, Scope::User));
        signs.push(roots.project.join(layout.user_dir.0));
    }
    signs.iter().any(|path| path.exists())
}
