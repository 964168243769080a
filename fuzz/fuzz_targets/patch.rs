//! Any text as a patch: no header's file goes unreported, and nothing is made up.

#![no_main]

use agent_hooks::fuzzing::parse_patch;
use agent_hooks::{Edit, EditKind};
use std::fmt::Write as _;

const HEADERS: [&str; 3] = ["*** Add File:", "*** Update File:", "*** Delete File:"];
const MOVE: &str = "*** Move to:";

libfuzzer_sys::fuzz_target!(|patch: &str| {
    let edits = parse_patch(patch);
    every_file_is_reported(patch, &edits);
    nothing_is_made_up(patch, &edits);
    let again = parse_patch(&write(&edits));
    assert_eq!(format!("{edits:?}"), format!("{again:?}"));
});

fn names(edit: &Edit) -> impl Iterator<Item = &str> {
    edit.moved_from().into_iter().chain([edit.path()])
}

fn every_file_is_reported(patch: &str, edits: &[Edit]) {
    let mut reported = edits.iter().flat_map(names);
    let (mut in_update, mut follows_update) = (false, false);
    for line in patch.lines() {
        let is_context = in_update && line.starts_with(' ');
        let header = HEADERS
            .iter()
            .find_map(|header| Some((*header, line.trim().strip_prefix(header)?)))
            .filter(|_| !is_context);
        let target = line.strip_prefix(MOVE).filter(|_| follows_update);
        let file = header.map(|(_, file)| file).or(target).map(str::trim);
        if let Some(file) = file.filter(|file| !file.is_empty()) {
            assert!(
                reported.any(|name| name.trim() == file),
                "{file:?} in {edits:?}"
            );
        }
        follows_update = header.is_some_and(|(header, _)| header == HEADERS[1]);
        in_update = follows_update || (in_update && header.is_none());
    }
}

fn nothing_is_made_up(patch: &str, edits: &[Edit]) {
    let marked = |mark| {
        patch
            .lines()
            .filter_map(move |line| line.strip_prefix(mark))
    };
    let (mut added, mut removed) = (marked('+'), marked('-'));
    for edit in edits {
        assert!(names(edit).all(|name| !name.is_empty() && patch.contains(name)));
        for (text, lines) in [(edit.added(), &mut added), (edit.removed(), &mut removed)] {
            for line in text.split_terminator('\n') {
                assert!(lines.any(|written| written == line), "{line:?}");
            }
        }
    }
}

/// The edits as a well-formed patch. CRLF, so that a line that ends in CR keeps it.
fn write(edits: &[Edit]) -> String {
    let mut patch = String::new();
    let mut line = |mark: &str, text: &str| {
        let space = if mark.ends_with(':') { " " } else { "" };
        write!(patch, "{mark}{space}{text}\r\n").unwrap();
    };
    for edit in edits {
        match edit.kind() {
            EditKind::Write => line(HEADERS[0], edit.path()),
            EditKind::Modify => line(HEADERS[1], edit.path()),
            EditKind::Delete => line(HEADERS[2], edit.path()),
            _ => {
                line(HEADERS[1], edit.moved_from().unwrap_or_default());
                line(MOVE, edit.path());
            }
        }
        for (mark, text) in [("-", edit.removed()), ("+", edit.added())] {
            text.split_terminator('\n')
                .for_each(|text| line(mark, text));
        }
    }
    patch
}
