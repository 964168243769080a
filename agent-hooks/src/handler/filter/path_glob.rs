//! The glob of a `path`, `touches` or `writes` filter.

use crate::event::path::{is_windows, normalize, within};
use crate::event::project::Project;
use crate::support::glob::{alternatives, example, has_wildcard};
use crate::support::walk::descendants;
use fast_glob::glob_match;
use std::fs;

/// What stands for a wildcard's text in an example path. No glob names it.
pub(super) const ANY_TEXT: &str = "\u{1}";

pub(super) struct PathGlob<'a> {
    /// Globs without braces, of which any may match.
    alternatives: Vec<String>,
    project: &'a Project,
}

/// Files that a call chooses with a pattern of its own, as a search does with its file filter.
#[derive(Debug)]
pub(super) struct Selection {
    /// An absolute folder.
    pub(super) folder: String,
    /// A glob without braces, from that folder.
    pub(super) pattern: String,
    /// Whether the pattern also applies in every folder below that one.
    pub(super) is_at_any_depth: bool,
    /// Whether the call changes all that the pattern matches under the folder. Then it counts to
    /// take in a guarded file with others.
    pub(super) is_changed: bool,
}

impl<'a> PathGlob<'a> {
    pub(super) fn new(glob: &str, project: &'a Project) -> Self {
        let mut all = Vec::new();
        for glob in alternatives(glob) {
            for glob in with_whole_globstars(&glob) {
                // Whatever reads or removes a folder reaches everything in it.
                all.extend(glob.strip_suffix("/**").map(str::to_owned));
                all.push(glob);
            }
        }
        Self {
            alternatives: all,
            project,
        }
    }

    /// `name` is relative to a root of the project, or else absolute.
    pub(super) fn matches(&self, name: &str) -> bool {
        // There `.ENV` is the same file as `.env`.
        let ignores_case = cfg!(target_os = "macos") || is_windows(&self.project.root);
        self.alternatives.iter().any(|glob| {
            glob_match(glob, name)
                || (ignores_case && glob_match(glob.to_lowercase(), name.to_lowercase()))
        })
    }

    /// Whether the file at `absolute` matches under any of its names.
    pub(super) fn matches_file(&self, absolute: &str) -> bool {
        self.project
            .names(absolute)
            .iter()
            .any(|name| self.matches(name))
    }

    /// Whether `selection` aims at a file that matches, and does not merely take it in with others.
    pub(super) fn is_singled_out_by(&self, selection: &Selection) -> bool {
        let (folders, name) = split_name(&selection.pattern);
        let folders = example(folders, ANY_TEXT);
        let matches_in = |start: &str, name: &str| {
            self.matches_file(&normalize(&format!("{folders}{name}"), start))
        };
        self.alternatives.iter().any(|glob| {
            let own_name = split_name(glob).1;
            let mut names = vec![example(name, ANY_TEXT), example(name, "")];
            // `.e*` aims at `.env`, but `*.json` does not aim at `package.json`.
            let own = example(own_name, ANY_TEXT);
            names.extend(
                (!is_broad(name) && glob_match(name.to_lowercase(), own.to_lowercase()))
                    .then_some(own),
            );
            if names.iter().any(|name| matches_in(&selection.folder, name)) {
                return true;
            }
            let guarded = self.fixed_folder(glob);
            if !selection.is_at_any_depth || within(&guarded, &selection.folder).is_none() {
                return false;
            }
            if own_name.contains(|letter| letter != '*') {
                // The guard's folder may be the one that the pattern names, or one above it.
                let above = guarded.strip_suffix(folders.trim_end_matches('/'));
                let starts = [Some(guarded.as_str()), above];
                return starts
                    .iter()
                    .flatten()
                    .any(|start| names.iter().any(|name| matches_in(start, name)));
            }
            // Any name is guarded in that folder, so only the disk can tell if this one is there.
            let is_aimed = !has_wildcard(name) || selection.is_changed;
            is_aimed && self.has_file_like(&guarded, &selection.pattern)
        })
    }

    /// Whether removing or moving the whole of `folder` would take a file that matches.
    ///
    /// The disk is searched one level deep. Further down, `rm -rf node_modules` would raise a false
    /// alarm for every `.env` in some package's tests.
    pub(super) fn reaches_into(&self, folder: &str) -> bool {
        let holds_guarded_folder = |glob: &String| {
            let guarded = self.fixed_folder(glob);
            guarded != self.project.root && within(&guarded, folder).is_some()
        };
        let mut children = fs::read_dir(folder).into_iter().flatten().flatten();
        self.alternatives.iter().any(holds_guarded_folder)
            || children
                .any(|child| self.matches(&self.project.shorten(&child.path().to_string_lossy())))
    }

    /// The absolute folder that `glob` starts with, before any wildcard.
    fn fixed_folder(&self, glob: &str) -> String {
        let folders = split_name(glob).0.split_inclusive('/');
        let fixed: String = folders.take_while(|folder| !has_wildcard(folder)).collect();
        normalize(&fixed, &self.project.root)
    }

    /// Whether a file under `folder` matches both this glob and, at its end, `pattern`.
    fn has_file_like(&self, folder: &str, pattern: &str) -> bool {
        const MOST_SEARCHED: usize = 5000;
        let pattern = format!("**/{}", pattern.trim_start_matches("**/"));
        let mut files = descendants(folder.as_ref()).take(MOST_SEARCHED);
        files.any(|file| {
            let name = self.project.shorten(&file.to_string_lossy());
            glob_match(&pattern, &name) && self.matches(&name)
        })
    }
}

/// The folders, with their last `/`, and the name.
fn split_name(glob: &str) -> (&str, &str) {
    glob.split_at(glob.rfind('/').map_or(0, |slash| slash + 1))
}

/// Whether a pattern for a name takes every file, or every file of one type.
fn is_broad(name: &str) -> bool {
    let rest = name.trim_start_matches(['*', '?']);
    rest.is_empty() || (rest != name && rest.starts_with('.'))
}

/// The matcher lets `**` cross folders only where it is a whole part of the path. So `a**b` is
/// spelled out as `a*b` and `a*/**/*b`.
fn with_whole_globstars(glob: &str) -> Vec<String> {
    let is_edge = |letter: Option<char>| letter.is_none_or(|letter| letter == '/');
    let partial = glob
        .match_indices("**")
        .map(|(at, _)| (&glob[..at], &glob[at + 2..]));
    let mut partial = partial.filter(|(before, after)| {
        let is_whole = is_edge(before.chars().next_back()) && is_edge(after.chars().next());
        !is_whole && !before.ends_with('\\')
    });
    let Some((before, after)) = partial.next() else {
        return vec![glob.to_owned()];
    };
    let after = after.trim_start_matches('*');
    let rests = with_whole_globstars(&format!("*{after}"));
    let both = |rest: String| [format!("{before}{rest}"), format!("{before}*/**/{rest}")];
    rests.into_iter().flat_map(both).collect()
}
