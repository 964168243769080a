//! One module for each command.

mod clash;
pub(super) mod doctor;
pub(super) mod init;
pub(super) mod install;
pub(super) mod list;
mod plan;
mod probe;
pub(super) mod rule;
pub(super) mod session;
pub(super) mod status;
pub(super) mod trial;
pub(super) mod uninstall;
