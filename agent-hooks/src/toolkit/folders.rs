//! Where a hook crate keeps things, outside the work tree.

use crate::event::Event;
use crate::support::text::digest;
use std::env;
use std::path::{Path, PathBuf};

impl Event {
    /// The folder for what this crate keeps for good, such as [logs](Self::log). It may not exist yet.
    ///
    /// It is `data/<package>` in the user's state folder: `$AGENT_HOOKS_STATE_DIR`, or else
    /// `agent-hooks` in `$XDG_STATE_HOME`, `~/.local/state` or, on Windows, `%LOCALAPPDATA%`. Under
    /// [`testing`](crate::testing) it is a throwaway.
    #[must_use]
    pub fn data_dir(&self) -> PathBuf {
        data_dir(&self.state_root(), self.origin().owner)
    }

    /// A name for the project that is safe as a file name, such as `shop-3fa85f64c2d1`.
    ///
    /// It is made from the [root](Self::project_root), so it is the same on every host, and differs
    /// between checkouts.
    #[must_use]
    pub fn project_id(&self) -> String {
        project_id(&self.project().root)
    }

    pub(super) fn state_root(&self) -> PathBuf {
        self.origin().state_dir.clone().unwrap_or_else(default_root)
    }
}

pub(crate) fn data_dir(state_root: &Path, package: &str) -> PathBuf {
    state_root.join("data").join(package)
}

fn project_id(root: &str) -> String {
    let name = root
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let name = if name.is_empty() { "project" } else { &name };
    format!("{name:.40}-{:.12}", digest(&[root.as_bytes()]))
}

/// The user's state folder. Without a home, it is in the temporary folder.
pub(crate) fn default_root() -> PathBuf {
    root_if(Path::is_dir)
}

/// The same without a system call, so it assumes that the home exists.
pub(crate) fn likely_root() -> PathBuf {
    root_if(|_| true)
}

fn root_if(exists: fn(&Path) -> bool) -> PathBuf {
    let variable = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    variable("AGENT_HOOKS_STATE_DIR").unwrap_or_else(|| {
        let in_home = || {
            env::home_dir()
                .filter(|home| exists(home))
                .map(|home| home.join(".local/state"))
        };
        let base = variable(if cfg!(windows) {
            "LOCALAPPDATA"
        } else {
            "XDG_STATE_HOME"
        });
        base.or_else(in_home)
            .unwrap_or_else(env::temp_dir)
            .join("agent-hooks")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_id_is_a_plain_name_that_tells_namesakes_apart() {
        for (root, start) in [
            ("/a/My App.js", "my-app-js-"),
            ("/a/-x", "x-"),
            ("/", "project-"),
            ("D:/店", "project-"),
        ] {
            assert_eq!(
                project_id(root).strip_prefix(start).map(str::len),
                Some(12),
                "{root}"
            );
        }
        assert_ne!(project_id("/a/app"), project_id("/b/app"));
    }
}
