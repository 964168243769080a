//! Finding the end of a JSON string, and decoding it.

use std::borrow::Cow;

const BLOCK: usize = 64;
/// Below this length, asking the processor which vector instructions it has costs more than they
/// save: in a virtual machine, each question traps.
const VECTORS_FROM: usize = 8 << 10;

fn find(byte: u8, bytes: &[u8]) -> Option<usize> {
    if bytes.len() < VECTORS_FROM {
        memchr::arch::all::memchr::One::new(byte).find(bytes)
    } else {
        memchr::memchr(byte, bytes)
    }
}

/// The index of the first quote at or after `from` that is not escaped.
///
/// The string's opening quote must lie before `from`: it ends the search for backslashes.
pub(super) fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + find(b'"', &bytes[from..])?;
        let before = bytes[..quote].iter().rev();
        if before.take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
            return Some(quote);
        }
        from = skip_escaped_quotes(bytes, quote + 1);
    }
}

/// Skips whole blocks in which every quote follows exactly one backslash.
///
/// Source code is full of quotes, and stopping at each costs more than reading the input. The
/// loop has no branch inside a block, so that it compiles to vector instructions.
#[expect(clippy::needless_bitwise_bool, reason = "`&&` would branch")]
fn skip_escaped_quotes(bytes: &[u8], mut at: usize) -> usize {
    while let Some(window) = bytes[at - 2..].first_chunk::<{ BLOCK + 2 }>() {
        let mut may_close = false;
        for i in 0..BLOCK {
            may_close |=
                (window[i + 2] == b'"') & ((window[i + 1] != b'\\') | (window[i] == b'\\'));
        }
        if may_close {
            break;
        }
        at += BLOCK;
    }
    at
}

/// Decodes the text between a string's quotes.
///
/// Hosts cut text at arbitrary points, so nothing here fails: invalid UTF-8 and half a surrogate
/// pair become U+FFFD, and an unknown escape stays as it was written.
pub(super) fn decode(mut rest: &[u8]) -> Cow<'_, str> {
    if find(b'\\', rest).is_none() {
        return String::from_utf8_lossy(rest);
    }
    let mut text = Vec::with_capacity(rest.len());
    while let Some(backslash) = find(b'\\', rest) {
        text.extend_from_slice(&rest[..backslash]);
        let (character, length) = escape(&rest[backslash..]);
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[backslash + length..];
    }
    text.extend_from_slice(rest);
    Cow::Owned(
        String::from_utf8(text)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    )
}

/// Whether [`decode`] gives `text`. Most keys differ in their first byte, and are not decoded.
pub(super) fn decodes_to(written: &[u8], text: &str) -> bool {
    for (index, byte) in written.iter().enumerate() {
        if *byte == b'\\' || !byte.is_ascii() {
            return decode(written) == text;
        }
        if text.as_bytes().get(index) != Some(byte) {
            return false;
        }
    }
    written.len() == text.len()
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
fn escape(bytes: &[u8]) -> (char, usize) {
    match bytes.get(1) {
        Some(&byte @ (b'"' | b'\\' | b'/')) => (char::from(byte), 2),
        Some(b'b') => ('\u{8}', 2),
        Some(b'f') => ('\u{c}', 2),
        Some(b'n') => ('\n', 2),
        Some(b'r') => ('\r', 2),
        Some(b't') => ('\t', 2),
        _ => {
            let Some(first) = code_unit(bytes) else {
                return ('\\', 1);
            };
            let units = [first].into_iter().chain(code_unit(&bytes[6..]));
            match char::decode_utf16(units).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            }
        }
    }
}

fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    let unit = digits.iter().try_fold(0, |unit, &digit| {
        Some(unit << 4 | char::from(digit).to_digit(16)?)
    });
    u16::try_from(unit?).ok()
}

/// Whether the text between a string's quotes has a backslash that starts no JSON escape.
pub(super) fn has_unknown_escape(mut rest: &[u8]) -> bool {
    while let Some(backslash) = find(b'\\', rest) {
        match escape(&rest[backslash..]) {
            (_, 1) => return true,
            (_, length) => rest = &rest[backslash + length..],
        }
    }
    false
}
