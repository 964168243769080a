//! Text helpers. The `const` ones serve the compile-time checks, where `==` does not work.

use std::fmt::Write;

pub(crate) const fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && starts_with(a, b)
}

pub(crate) const fn starts_with(text: &str, start: &str) -> bool {
    let (mut text, mut start) = (text.as_bytes(), start.as_bytes());
    while let ([a, text_rest @ ..], [b, start_rest @ ..]) = (text, start) {
        if *a != *b {
            return false;
        }
        (text, start) = (text_rest, start_rest);
    }
    start.is_empty()
}

pub(crate) const fn position(words: &[&str], word: &str) -> Option<usize> {
    let mut place = 0;
    while place < words.len() {
        if same(words[place], word) {
            return Some(place);
        }
        place += 1;
    }
    None
}

/// Whether `typed` is `word`, ignoring case and up to two typos, or one in a short word.
pub(crate) const fn is_near(typed: &str, word: &str) -> bool {
    const fn near(a: &[u8], b: &[u8], typos: usize) -> bool {
        match (a, b) {
            ([], rest) | (rest, []) => rest.len() <= typos,
            ([x, a @ ..], [y, b @ ..]) if x.eq_ignore_ascii_case(y) => near(a, b, typos),
            // Two letters that have changed places are one typo.
            ([a1, a2, a @ ..], [b1, b2, b @ ..])
                if typos > 0 && *a1 == *b2 && *a2 == *b1 && near(a, b, typos - 1) =>
            {
                true
            }
            ([_, a_rest @ ..], [_, b_rest @ ..]) => {
                typos > 0
                    && (near(a_rest, b_rest, typos - 1)
                        || near(a, b_rest, typos - 1)
                        || near(a_rest, b, typos - 1))
            }
        }
    }
    near(
        typed.as_bytes(),
        word.as_bytes(),
        if word.len() < 6 { 1 } else { 2 },
    )
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// A short name for `parts` that is safe in a path, whatever they hold.
pub(crate) fn digest(parts: &[&[u8]]) -> String {
    let mut hash = hmac_sha256::Hash::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hex(&hash.finalize()[..16])
}

/// What new lines in `text` should end with.
pub(crate) fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The number of the line that the byte at `offset` is on, counted from 1.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    text[..offset].split(|&byte| byte == b'\n').count()
}

/// The time in UTC, as in `2026-01-31T09:05:00.000Z`.
pub(crate) fn timestamp() -> String {
    humantime::format_rfc3339_millis(std::time::SystemTime::now()).to_string()
}

/// `text` on one line and safe for a terminal: control characters, and those that reverse the
/// direction of writing, are shown as escapes.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
