//! What the model is to see in place of a tool's output.

use serde_json::Value;
use std::ops::Range;

const REDACTED: &str = "[redacted]";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NewOutput {
    /// The output as the host sent it, with the secrets taken out of its strings.
    Redacted(Value),
    /// A text in place of the whole.
    Replaced(String),
}

impl NewOutput {
    /// `None` if no secret occurs in `output`.
    pub(crate) fn redacted(output: &Value, secrets: &[String]) -> Option<Self> {
        let mut new = output.clone();
        for_each_text(&mut new, &mut |text| *text = redact_text(text, secrets));
        (new != *output).then_some(Self::Redacted(new))
    }

    /// For a host that takes only text. Content blocks become their texts, and the rest JSON.
    pub(crate) fn text(&self) -> String {
        let value = match self {
            Self::Replaced(text) | Self::Redacted(Value::String(text)) => return text.clone(),
            Self::Redacted(value) => value,
        };
        let blocks = value.get("content").unwrap_or(value).as_array();
        let texts = blocks.and_then(|blocks| {
            blocks
                .iter()
                .map(|block| block["text"].as_str())
                .collect::<Option<Vec<_>>>()
        });
        texts.map_or_else(|| value.to_string(), |texts| texts.join("\n"))
    }
}

/// Visits each string in `value`, except the tags that say what shape it has.
pub(crate) fn for_each_text(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_text(item, visit)),
        Value::Object(members) => {
            for (key, member) in members {
                let is_word = |text: &str| {
                    text.bytes()
                        .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
                };
                let is_tag = matches!(key.as_str(), "type" | "mode" | "status")
                    && member.as_str().is_some_and(is_word);
                if !is_tag {
                    for_each_text(member, visit);
                }
            }
        }
        _ => {}
    }
}

/// Replaces each secret, also as it is spelled inside a JSON string. Secrets that overlap are
/// replaced as one, so that no part of either is left.
pub(crate) fn redact_text(text: &str, secrets: &[String]) -> String {
    let mut found: Vec<Range<usize>> = Vec::new();
    for secret in secrets {
        let quoted = Value::from(secret.as_str()).to_string();
        for spelling in [secret, &quoted[1..quoted.len() - 1]] {
            found.extend(
                text.match_indices(spelling)
                    .map(|(at, _)| at..at + spelling.len()),
            );
        }
    }
    found.sort_by_key(|range| range.start);
    let (mut redacted, mut done) = (String::new(), 0);
    for Range { start, end } in found {
        if start >= done {
            redacted.extend([&text[done..start], REDACTED]);
        }
        done = done.max(end);
    }
    redacted + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_secret_is_left() {
        let secrets = ["abc", "bcde", "b", "x\"y"].map(str::to_owned);
        assert_eq!(
            redact_text("1 abcde é abc", &secrets),
            "1 [redacted] é [redacted]"
        );
        assert_eq!(
            redact_text(r#"{"k":"x\"y"}"#, &secrets),
            r#"{"k":"[redacted]"}"#
        );
    }
}
