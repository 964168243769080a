//! One crate may be installed both for the user and in the project. Then the host starts two
//! binaries for each event, and only the first to claim the payload runs the handlers.
//!
//! Neither trusts a config to say that the other will run, because a host may skip either config.
//! Binaries from different sources are different programs, so both run, as they do in any doubt.

use super::installed::InstallDir;
use crate::event::{Event, Kind};
use crate::support::text::digest;
use std::io::Write;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

/// No host lets a hook run for longer, so the twin of an older claim is not coming.
const CLAIM_LASTS: Duration = Duration::from_mins(15);

/// Whether the other installation of the crate `name` has claimed this event. If not, claims it.
pub(super) fn is_claimed(name: &str, kind: Kind, event: &Event) -> bool {
    claim(name, kind, event).unwrap_or(false)
}

fn claim(name: &str, kind: Kind, event: &Event) -> Option<bool> {
    // This comes first because most users have no such file, and so pay for nothing else.
    let users = InstallDir::new(&env::home_dir()?, name);
    let sources = users.sources_digest()?;
    let running = InstallDir::of_running_binary()?;
    let (ours, theirs, project) = if running.is_in(&users.root) {
        (
            "user",
            "project",
            InstallDir::new(event.project_root(), name),
        )
    } else {
        ("project", "user", running)
    };
    if project.sources_digest()? != sources || project.is_in(&users.root) {
        return None;
    }

    // Claims are kept in the home, where no repository can plant one.
    let claims = users.local().join("claims");
    fs::create_dir_all(&claims).ok()?;
    if kind == Kind::SessionStart || kind.is_stop() {
        remove_old(&claims);
    }
    let path = claims.join(digest(&[event.origin().payload.json().bytes()]));
    // A claim appears with its contents, since the twin may look at the same moment.
    let mut claim = crate::support::fs::temporary(0o600)
        .tempfile_in(&claims)
        .ok()?;
    claim.write_all(ours.as_bytes()).ok()?;
    if claim.persist_noclobber(&path).is_ok() {
        return Some(false);
    }
    Some(fs::read_to_string(&path).ok()? == theirs && fs::remove_file(&path).is_ok())
}

/// Claims stay behind when the host starts only one of the two.
fn remove_old(claims: &Path) {
    for claim in claims.read_dir().into_iter().flatten().flatten() {
        let age = claim.metadata().and_then(|file| file.modified()).ok();
        if age.and_then(|time| time.elapsed().ok()) > Some(CLAIM_LASTS) {
            let _ = fs::remove_file(claim.path());
        }
    }
}
