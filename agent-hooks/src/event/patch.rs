//! Reads the `*** Begin Patch` format, in which some models edit several files at once.
//!
//! Hooks see a patch before the host has checked it, and hosts accept more than the grammar that
//! they give the model. So this never fails: it reports every file that a header names.

use super::{Edit, EditKind};

struct Section {
    kind: EditKind,
    path: String,
    moved_from: Option<String>,
    has_body: bool,
    added: String,
    removed: String,
}

pub(crate) struct Patch {
    /// Paths are as the patch spells them, with any white space that they start with.
    pub(crate) edits: Vec<Edit>,
    /// Whether a `***` line was not understood. A newer host may act on it.
    pub(crate) has_unknown_line: bool,
}

/// The `***` lines that name no file.
const PLAIN_MARKERS: [&str; 4] = [
    "*** Begin Patch",
    "*** End Patch",
    "*** End of File",
    "*** Environment ID:",
];

pub(crate) fn parse(patch: &str) -> Patch {
    let mut sections: Vec<Section> = Vec::new();
    let mut has_unknown_line = false;
    for line in patch.lines() {
        let in_update = sections
            .last()
            .is_some_and(|section| matches!(section.kind, EditKind::Modify | EditKind::Move));
        // In an update, a leading space marks a line of context, whatever follows it.
        let marker = if in_update && line.starts_with(' ') {
            line
        } else {
            line.trim()
        };
        if let Some(section) = header(marker) {
            sections.push(section);
        } else if !sections
            .last_mut()
            .is_some_and(|section| section.take(line))
        {
            has_unknown_line |= marker.starts_with("***")
                && !PLAIN_MARKERS.iter().any(|known| marker.starts_with(known));
        }
    }
    sections.retain(|section| !section.path.is_empty());
    Patch {
        edits: sections.into_iter().map(Section::finish).collect(),
        has_unknown_line,
    }
}

/// The path in what follows a marker's colon.
fn path_in(rest: &str) -> &str {
    rest.strip_prefix(' ').unwrap_or(rest).trim_end()
}

fn header(line: &str) -> Option<Section> {
    let (action, path) = line.strip_prefix("*** ")?.split_once(" File:")?;
    let kind = match action {
        "Add" => EditKind::Write,
        "Update" => EditKind::Modify,
        "Delete" => EditKind::Delete,
        _ => return None,
    };
    Some(Section {
        kind,
        path: path_in(path).to_owned(),
        moved_from: None,
        has_body: false,
        added: String::new(),
        removed: String::new(),
    })
}

impl Section {
    /// False if the line is no part of a section.
    fn take(&mut self, line: &str) -> bool {
        let target = line
            .strip_prefix("*** Move to:")
            .map(path_in)
            .filter(|path| !path.is_empty());
        if let Some(target) = target.filter(|_| self.kind == EditKind::Modify && !self.has_body) {
            self.kind = EditKind::Move;
            self.moved_from = Some(std::mem::replace(&mut self.path, target.to_owned()));
            return true;
        }
        let text = match line.as_bytes().first() {
            Some(b'+') => &mut self.added,
            Some(b'-') => &mut self.removed,
            _ => return false,
        };
        text.push_str(&line[1..]);
        text.push('\n');
        self.has_body = true;
        true
    }

    fn finish(self) -> Edit {
        let mut edit = Edit::new(self.kind, self.path, self.added, self.removed);
        edit.moved_from = self.moved_from.filter(|path| !path.is_empty());
        edit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use EditKind::{Delete, Modify, Move, Write};

    #[track_caller]
    fn assert_edits(patch: &str, expected: &[(EditKind, &str, &str)]) {
        let Patch {
            edits,
            has_unknown_line,
        } = parse(patch);
        assert!(!has_unknown_line);
        let found: Vec<_> = edits
            .iter()
            .map(|edit| (edit.kind(), edit.path(), edit.added()))
            .collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn every_kind_of_section() {
        let patch = "*** Begin Patch\n*** Add File: a b.txt\n+one\n+\n*** Update File: ../c\n@@ anchor\n same\n-old\n+new\n\
                     *** End of File\n*** Delete File: /d\n*** Update File: e\n*** Move to: f\n@@\n+g\n*** End Patch";
        assert_edits(
            patch,
            &[
                (Write, "a b.txt", "one\n\n"),
                (Modify, "../c", "new\n"),
                (Delete, "/d", ""),
                (Move, "f", "g\n"),
            ],
        );
        assert_eq!(parse(patch).edits[1].removed(), "old\n");
        assert_eq!(parse(patch).edits[3].moved_from(), Some("e"));
    }

    #[test]
    fn wrappers_line_ends_and_padding() {
        let patch = "<<'EOF'\r\n\r\n *** Begin Patch \r\n   *** Add File: a  \r\n+x\r\n\t*** Delete File: .env\r\n*** End Patch\r\nEOF";
        assert_edits(patch, &[(Write, "a", "x\n"), (Delete, ".env", "")]);
    }

    #[test]
    fn a_header_in_a_body_is_text() {
        assert_edits(
            "*** Add File: a\n+*** Delete File: x\n",
            &[(Write, "a", "*** Delete File: x\n")],
        );
        assert_edits(
            "*** Update File: a\n@@\n *** Delete File: x\n+y\n",
            &[(Modify, "a", "y\n")],
        );
    }

    #[test]
    fn a_marker_that_is_not_understood_is_reported() {
        for rest in [
            "*** Copy File: .env",
            " *** delete file: .env",
            "+x\n*** Move to: .env",
        ] {
            assert!(
                parse(&format!("*** Add File: a\n{rest}\n")).has_unknown_line,
                "{rest}"
            );
        }
        assert_edits(
            "*** Environment ID: local\n*** Add File:  a\n+***\n",
            &[(Write, " a", "***\n")],
        );
    }

    #[test]
    fn no_header_is_no_edit() {
        assert_edits("*** Begin Patch\n+x\n*** Add File: \n*** End Patch", &[]);
    }
}
