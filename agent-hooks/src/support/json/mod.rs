//! JSON in and out.
//!
//! Payloads carry whole files, and a handler usually wants one short field. So input is checked in
//! one pass that builds no tree, and a value is decoded only when somebody asks for it.

pub(crate) mod file;
mod node;
#[cfg(any(test, fuzzing))]
pub(crate) mod oracle;
#[cfg(test)]
mod properties;
mod scan;
mod strict;
mod string;
mod view;

pub(crate) use file::JsonFile;
pub(crate) use node::{Node, Object};
pub(crate) use scan::JsonScanner;
pub(crate) use view::{Document, Json, Lazy};
