use serde::{Serialize, Serializer};
use std::fmt;

/// The coding agent that sent an event.
///
/// Compare it with the constants, or match on them. It displays and serialises as its [`id`](Self::id).
///
/// ```
/// use agent_hooks::Host;
///
/// assert_eq!(Host::CLAUDE.id(), "claude");
/// assert_eq!(Host::CLAUDE.name(), "Claude Code");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Host {
    id: &'static str,
    name: &'static str,
}

impl Host {
    pub(crate) const fn new(id: &'static str, name: &'static str) -> Self {
        Self { id, name }
    }

    /// The word for this host in `hosts = [..]` and after `--host`.
    #[must_use]
    pub const fn id(self) -> &'static str {
        self.id
    }

    /// The name to show to people.
    #[must_use]
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id)
    }
}

impl Serialize for Host {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id)
    }
}
