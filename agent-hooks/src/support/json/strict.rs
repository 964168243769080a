//! Two mistakes that our config parser accepts, but that make every host reject the whole file:
//! white space that JSON does not have, and a raw control character in a string.

use crate::support::text::line_at;

#[derive(Clone, Copy)]
enum Inside {
    Nothing,
    String,
    LineComment,
    BlockComment,
}

/// `text` has been parsed already. The error gives the line and the cause.
pub(super) fn check(text: &str) -> Result<(), String> {
    let (mut inside, mut letters) = (Inside::Nothing, text.char_indices().peekable());
    while let Some((at, letter)) = letters.next() {
        let mut is_next = |wanted| letters.next_if(|(_, next)| *next == wanted).is_some();
        let mistake = |cause| {
            let line = line_at(text.as_bytes(), at);
            Err(format!("line {line}: U+{:04X} {cause}", u32::from(letter)))
        };
        inside = match (inside, letter) {
            (Inside::Nothing, '"') => Inside::String,
            (Inside::Nothing, '/') if is_next('*') => Inside::BlockComment,
            (Inside::Nothing, '/') => Inside::LineComment,
            (Inside::Nothing, ' ' | '\t' | '\n' | '\r')
            | (Inside::String, '"')
            | (Inside::LineComment, '\n' | '\r') => Inside::Nothing,
            (Inside::Nothing, _) if letter.is_whitespace() => {
                return mistake("is no white space in JSON; use a plain space");
            }
            (Inside::String, '\\') => {
                letters.next();
                inside
            }
            (Inside::String, '\0'..' ') => return mistake("must be escaped inside a string"),
            (Inside::BlockComment, '*') if is_next('/') => Inside::Nothing,
            _ => inside,
        };
    }
    Ok(())
}
