//! The files that a call will really touch.

use super::project::Project;
use super::{DecodedCall, Edit, Files, patch};
use crate::support::json::Json;
use std::collections::BTreeSet;

/// A call's files, after the host's own resolver. Paths are [shortened](Project::shorten).
#[derive(Debug, Default)]
pub(super) struct ResolvedFiles {
    pub(super) paths: Vec<String>,
    pub(super) edits: Vec<Edit>,
    /// Why the call may touch a file that is not among `paths`.
    pub(super) doubt: Option<&'static str>,
}

impl ResolvedFiles {
    pub(super) fn of(call: &DecodedCall, project: &Project) -> Self {
        let mut files = Self::default();
        let mut edits = Vec::new();
        match &call.files {
            Files::Nothing => {}
            Files::Reads(paths) => {
                for path in paths {
                    files.add(path, call, project);
                }
            }
            Files::Edits(given) => edits.clone_from(given),
            Files::Patch(text) => {
                let patch = patch::parse(text.text());
                edits = patch.edits;
                files.doubt = patch
                    .has_unknown_line
                    .then_some("the patch has a `***` line of an unknown kind");
            }
        }
        for edit in &mut edits {
            for path in edit.moved_from.iter_mut().chain([&mut edit.path]) {
                *path = files.add(path, call, project);
            }
        }
        if files.paths.len() > 1 {
            let mut seen = BTreeSet::new();
            files.paths.retain(|path| seen.insert(path.clone()));
        }
        Self { edits, ..files }
    }

    /// Adds the files that `path` stands for, and gives the first.
    fn add(&mut self, path: &str, call: &DecodedCall, project: &Project) -> String {
        let first = self.paths.len();
        match call.resolver.map(|resolve| resolve(path, project)) {
            Some(Ok(found)) => self
                .paths
                .extend(found.iter().map(|path| project.shorten(path))),
            Some(Err(doubt)) => self.doubt = Some(doubt),
            None => {}
        }
        if self.paths.len() == first {
            self.paths.push(project.shorten(path));
        }
        self.paths[first].clone()
    }
}

/// The arguments of an unknown tool that are named like paths, such as `file_path` or `targetDir`.
/// Lists and nested objects are searched too.
pub(crate) fn paths_under_usual_keys(input: Json<'_>) -> Vec<Json<'_>> {
    fn search<'a>(value: Json<'a>, is_path: bool, depth: u8, found: &mut Vec<Json<'a>>) {
        if value.is_string() {
            found.extend(is_path.then_some(value));
        } else if let Some(depth) = depth.checked_sub(1) {
            for item in value.items() {
                search(item, is_path, depth, found);
            }
            for (key, member) in value.members() {
                search(member, is_path_key(&key), depth, found);
            }
        }
    }
    let mut found = Vec::new();
    search(input, false, 4, &mut found);
    found
}

fn is_path_key(key: &str) -> bool {
    const LAST_WORDS: &str = "path file filename filepath dir directory folder";
    const WHOLE_KEYS: &str = "source destination src dest dst target uri";
    let last =
        key.rfind(|letter: char| letter == '_' || letter == '-' || letter.is_ascii_uppercase());
    let last = key[last.unwrap_or(0)..].trim_start_matches(['_', '-']);
    let is_in = |words: &str, word: &str| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        words
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(singular))
    };
    is_in(LAST_WORDS, last) || is_in(LAST_WORDS, &key.replace('_', "")) || is_in(WHOLE_KEYS, key)
}
