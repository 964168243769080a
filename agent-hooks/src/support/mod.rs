//! Helpers that know nothing about hooks or hosts.

pub(crate) mod fs;
pub(crate) mod glob;
pub(crate) mod json;
pub(crate) mod platform;
pub(crate) mod text;
pub(crate) mod toml;
pub(crate) mod walk;
