//! Finds `Reply::redact` and `Reply::replace_output` in a handler's body.
//!
//! A function's body is type-checked without regard to its attribute, yet whether these verbs work
//! can depend on the attribute's `tool`. So in a handler for MCP tools alone, they are replaced by
//! twins that ask less of the hosts.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

const TWINS: [(&str, &str); 2] = [
    ("redact", "redact_mcp_output"),
    ("replace_output", "replace_mcp_output"),
];

/// The function with the twins in place, if it uses one of the verbs.
pub(super) fn with_mcp_twins(function: TokenStream) -> Option<TokenStream> {
    let mut tokens: Vec<TokenTree> = function.into_iter().collect();
    let mut is_changed = false;
    for at in 0..tokens.len() {
        let replacement: Option<TokenTree> = match &tokens[..=at] {
            [.., TokenTree::Group(group)] => with_mcp_twins(group.stream()).map(|inner| {
                let mut new = Group::new(group.delimiter(), inner);
                new.set_span(group.span());
                new.into()
            }),
            [
                ..,
                TokenTree::Ident(owner),
                TokenTree::Punct(_),
                TokenTree::Punct(colon),
                TokenTree::Ident(verb),
            ] if colon.as_char() == ':' && (owner == "Reply" || owner == "ReplyFor") => {
                let twin = TWINS.iter().find(|(name, _)| verb == name);
                twin.map(|(_, twin)| Ident::new(twin, verb.span()).into())
            }
            _ => None,
        };
        if let Some(replacement) = replacement {
            tokens[at] = replacement;
            is_changed = true;
        }
    }
    is_changed.then(|| tokens.into_iter().collect())
}
