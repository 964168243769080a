//! From a host's config to a running binary: command strings, launchers and builds.

pub(crate) mod build;
pub(super) mod command;
mod fallback;
pub(crate) mod freshness;
pub(super) mod scripts;
