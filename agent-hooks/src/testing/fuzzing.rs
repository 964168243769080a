//! The internals that the targets in `fuzz/` call. It exists only under `cargo fuzz`.

#![allow(missing_docs, clippy::must_use_candidate, reason = "not an API")]

use crate::event::{Edit, patch, path};

pub fn check_json(input: &[u8], pieces: &[usize]) -> bool {
    crate::support::json::oracle::check(input, pieces)
}

pub fn parse_patch(text: &str) -> Vec<Edit> {
    patch::parse(text).edits
}

pub fn normalize(path: &str, base: &str) -> String {
    path::normalize(path, base)
}

pub fn normalize_folder(path: &str, base: &str) -> String {
    path::normalize_folder(path, base)
}

pub fn within<'a>(path: &'a str, root: &str) -> Option<&'a str> {
    path::within(path, root)
}
