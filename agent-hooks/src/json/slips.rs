//! Two slips in a config that its parser forgives, and that cost the whole file on every host.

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
        let slip = |cause| {
            let line = text[..at].matches('\n').count() + 1;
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
                return slip("is no white space in JSON; use a plain space");
            }
            (Inside::String, '\\') => {
                letters.next();
                inside
            }
            (Inside::String, '\0'..' ') => return slip("must be escaped inside a string"),
            (Inside::BlockComment, '*') if is_next('/') => Inside::Nothing,
            _ => inside,
        };
    }
    Ok(())
}
