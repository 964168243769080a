//! Holds the scanner and the views to `serde_json`. The property tests and the fuzzer share it.
//!
//! We are lenient inside strings and `serde_json` is not, so it is shown a mended copy of the
//! input. The mending goes byte by byte and shares no code with what it checks.

use super::scan::{JsonScanner, SyntaxError};
use super::view::{Document, Json};
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};
use std::fmt::Write as _;
use std::sync::Arc;

/// Panics if we and `serde_json` disagree on `input`, whether it comes at once or in pieces of
/// the lengths in `pieces`, over and over. Returns whether it starts with an object.
pub(crate) fn check(input: &[u8], pieces: &[usize]) -> bool {
    let whole = Document::parse(input.to_vec()).map(Arc::new);
    let split = parse_in_pieces(input, pieces).map(Arc::new);
    assert_eq!(whole, split, "splitting the input changed the result");

    let text = after_marks(input);
    let blanked = map_strings(text, |inside| vec![b'x'; inside.len()]);
    let mut stream = Deserializer::from_slice(&blanked).into_iter::<IgnoredAny>();
    let is_object = text.starts_with(b"{");
    match (stream.next(), whole) {
        (Some(Ok(_)), Ok(document)) if is_object => {
            let object = &text[..stream.byte_offset()];
            assert_eq!(document.root().bytes(), object, "the object's extent");
            check_values(document.root());
            return true;
        }
        (None, ours) => assert_eq!(ours, Err(SyntaxError::Empty)),
        (Some(Ok(_)), Err(error)) => assert!(!is_object, "a valid object was refused: {error}"),
        (Some(Err(theirs)), Err(ours)) => assert!(
            !(is_object && theirs.is_eof()) || matches!(ours, SyntaxError::CutShort { .. }),
            "an object that is only cut short was called invalid: {ours}"
        ),
        (theirs, Ok(_)) => panic!("we accept what serde_json calls {theirs:?}"),
    }
    false
}

fn parse_in_pieces(input: &[u8], pieces: &[usize]) -> Result<Document, SyntaxError> {
    let (mut scanner, mut filled) = (JsonScanner::default(), 0);
    for piece in pieces.iter().cycle() {
        filled = input.len().min(filled + piece.max(&1));
        if scanner.feed(&input[..filled])? || filled == input.len() {
            break;
        }
    }
    scanner.finish(input.to_vec())
}

fn check_values(root: Json<'_>) {
    let ours = root.to_value();
    // Where no leniency is needed, the mending is not trusted either.
    let theirs = serde_json::from_slice(root.bytes())
        .or_else(|_| serde_json::from_slice(&map_strings(root.bytes(), mend)));
    match theirs {
        Ok(theirs) => {
            assert_eq!(ours, theirs);
            check_view(root, &theirs);
        }
        // Valid JSON that a `Value` cannot hold.
        Err(error) => {
            let limits = ["recursion limit exceeded", "number out of range"];
            let error = error.to_string();
            assert!(limits.iter().any(|it| error.starts_with(it)), "{error}");
        }
    }
}

fn check_view(ours: Json<'_>, theirs: &Value) {
    assert_eq!(ours.as_str().as_deref(), theirs.as_str());
    assert_eq!(ours.is_object(), theirs.is_object());
    assert_eq!(ours.items().count(), theirs.as_array().map_or(0, Vec::len));
    for key in ["", "a", "\\n", "command"] {
        assert_eq!(ours.member(key).is_some(), theirs.get(key).is_some());
    }
    match theirs {
        Value::Array(items) => {
            for (ours, theirs) in ours.items().zip(items) {
                check_view(ours, theirs);
            }
        }
        Value::Object(members) => {
            for (key, value) in members {
                let member = ours.member(key);
                check_view(member.unwrap_or_else(|| panic!("no {key:?}")), value);
                assert_eq!(ours.get(key).is_none(), value.is_null());
            }
        }
        scalar => assert_eq!(&ours.to_value(), scalar),
    }
}

/// What follows the byte order marks and the white space at the start.
fn after_marks(mut input: &[u8]) -> &[u8] {
    while let [0xEF, 0xBB, 0xBF, rest @ ..] | [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = input {
        input = rest;
    }
    input
}

/// A copy of `json` with the inside of each string replaced, also of one that never ends.
fn map_strings(json: &[u8], replace: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let (mut copy, mut inside, mut is_escaped) = (Vec::new(), None::<Vec<u8>>, false);
    for &byte in json {
        match &mut inside {
            Some(text) if is_escaped || byte != b'"' => {
                text.push(byte);
                is_escaped = !is_escaped && byte == b'\\';
            }
            Some(text) => {
                copy.extend(replace(text));
                copy.push(byte);
                inside = None;
            }
            None => {
                copy.push(byte);
                inside = (byte == b'"').then(Vec::new);
            }
        }
    }
    copy.extend(inside.iter().flat_map(|text| replace(text)));
    copy
}

/// The strict spelling of what the inside of a string means to us.
fn mend(inside: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(inside);
    let (mut rest, mut mended) = (&*text, String::new());
    while let Some(first) = rest.chars().next() {
        let is_valid =
            |escape: &&str| serde_json::from_str::<char>(&format!("\"{escape}\"")).is_ok();
        let escape = [2, 6, 12]
            .into_iter()
            .filter_map(|length| rest.get(..length).filter(|_| first == '\\'))
            .find(is_valid);
        let is_half_a_pair = rest
            .strip_prefix("\\u")
            .and_then(|digits| digits.get(..4))
            .is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let mut length = first.len_utf8();
        if let Some(escape) = escape {
            mended.push_str(escape);
            length = escape.len();
        } else if is_half_a_pair {
            mended.push(char::REPLACEMENT_CHARACTER);
            length = 6;
        } else if first == '\\' || first < ' ' {
            let _ = write!(mended, "\\u{:04x}", u32::from(first));
        } else {
            mended.push(first);
        }
        rest = &rest[length..];
    }
    mended.into_bytes()
}
