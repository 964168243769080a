//! A JSON file that people edit: it may have comments and a byte order mark.

use jsonc_parser::ast;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};
use serde_json::Value;
use std::path::Path;

pub(crate) const BOM: char = '\u{feff}';

#[derive(Debug, Default)]
pub(crate) struct JsonFile {
    pub(crate) value: Value,
    pub(crate) has_comments: bool,
    pub(crate) has_bom: bool,
}

impl JsonFile {
    /// The error gives the line and the cause.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let body = text.trim_start_matches(BOM);
        let (root, has_comments) = syntax(body)?;
        super::strict::check(body)?;
        let value = root.map_or_else(|| Value::Object(serde_json::Map::new()), Value::from);
        Ok(Self {
            value,
            has_comments,
            has_bom: text.starts_with(BOM),
        })
    }

    /// `None` if the file is absent or cannot be parsed.
    pub(crate) fn open(path: &Path) -> Option<Self> {
        Self::parse(&std::fs::read_to_string(path).ok()?).ok()
    }
}

/// The syntax tree of `text`, unless it is blank, and whether it has comments.
pub(crate) fn syntax(text: &str) -> Result<(Option<ast::Value<'_>>, bool), String> {
    let collect = CollectOptions {
        comments: CommentCollectionStrategy::Separate,
        tokens: false,
    };
    // No host accepts any of the other extensions.
    let options = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    match jsonc_parser::parse_to_ast(text, &collect, &options) {
        Ok(parsed) => Ok((
            parsed.value,
            parsed.comments.is_some_and(|all| !all.is_empty()),
        )),
        Err(error) => Err(format!(
            "line {}, column {}: {}",
            error.line_display(),
            error.column_display(),
            error.kind()
        )),
    }
}
