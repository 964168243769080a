//! The escapes of `$'..'`.

/// Decodes the inside of `$'..'`. The flag is false if the result depends on the shell or locale.
pub(super) fn decode(source: &str) -> (String, bool) {
    let mut bytes = Vec::with_capacity(source.len());
    let mut certain = true;
    let mut rest = source.as_bytes();
    while let [first, tail @ ..] = rest {
        let (b'\\', [escape, after @ ..]) = (first, tail) else {
            bytes.push(*first);
            rest = tail;
            continue;
        };
        rest = after;
        match escape {
            b'a' => bytes.push(0x07),
            b'b' => bytes.push(0x08),
            b'e' | b'E' => bytes.push(0x1b),
            b'f' => bytes.push(0x0c),
            b'n' => bytes.push(b'\n'),
            b'r' => bytes.push(b'\r'),
            b't' => bytes.push(b'\t'),
            b'v' => bytes.push(0x0b),
            b'\\' | b'\'' | b'"' | b'?' => bytes.push(*escape),
            b'0'..=b'7' => {
                rest = tail;
                bytes.extend(number(&mut rest, 8, 3).map(low_byte));
            }
            b'x' if let Some(code) = number(&mut rest, 16, 2) => bytes.push(low_byte(code)),
            b'u' | b'U'
                if let Some(code) = number(&mut rest, 16, if *escape == b'u' { 4 } else { 8 }) =>
            {
                let c = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                certain &= c.is_ascii();
                bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
            }
            _ => {
                certain &= !matches!(escape, b'c' | b'x');
                bytes.extend([b'\\', *escape]);
            }
        }
    }
    // Bash holds the result as a C string.
    bytes.truncate(
        bytes
            .iter()
            .position(|byte| *byte == 0)
            .unwrap_or(bytes.len()),
    );
    match String::from_utf8(bytes) {
        Ok(text) => (text, certain),
        Err(error) => (
            String::from_utf8_lossy(error.as_bytes()).into_owned(),
            false,
        ),
    }
}

fn number(rest: &mut &[u8], radix: u32, most_digits: usize) -> Option<u32> {
    let digits = rest
        .iter()
        .take(most_digits)
        .map_while(|byte| char::from(*byte).to_digit(radix));
    let (count, value) = digits.fold((0, 0), |(n, value), digit| (n + 1, value * radix + digit));
    *rest = &rest[count..];
    (count > 0).then_some(value)
}

fn low_byte(code: u32) -> u8 {
    code.to_le_bytes()[0]
}
