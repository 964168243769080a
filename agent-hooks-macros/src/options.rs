//! Reading `name = value` lists, for all three macros.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};

/// Calls `read` with each option's name, when `input` is at its value.
pub(crate) fn each(
    input: ParseStream<'_>,
    read: impl FnMut(Ident, ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    each_with_flags(input, &[], read)
}

/// The same, where the options in `flags` may also have no value.
pub(crate) fn each_with_flags(
    input: ParseStream<'_>,
    flags: &[&str],
    mut read: impl FnMut(Ident, ParseStream<'_>) -> Result<()>,
) -> Result<()> {
    let mut seen = Vec::new();
    while !input.is_empty() {
        let name = Ident::parse_any(input)
            .map_err(|error| Error::new(error.span(), "expected an option, as `name = value`"))?;
        if seen.contains(&name) {
            return Err(Error::new(
                name.span(),
                format!("`{name}` is given twice; keep one"),
            ));
        }
        seen.push(name.clone());
        let is_bare_flag = flags.iter().any(|flag| name == flag) && is_at_end(input);
        if !is_bare_flag && input.parse::<Token![=]>().is_err() {
            return Err(Error::new(
                name.span(),
                format!("expected an option with a value, as `{name} = ..`"),
            ));
        }
        read(name, input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

/// Whether nothing is left of the current option.
pub(crate) fn is_at_end(input: ParseStream<'_>) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// `[a, b]`, and the span of the whole. `example` is shown if the brackets are missing.
pub(crate) fn list<T: Parse>(input: ParseStream<'_>, example: &str) -> Result<(Vec<T>, Span)> {
    if !input.peek(syn::token::Bracket) {
        return Err(input.error(format!("expected a list, as `{example}`")));
    }
    let content;
    let span = syn::bracketed!(content in input).span.join();
    Ok((
        content
            .parse_terminated(T::parse, Token![,])?
            .into_iter()
            .collect(),
        span,
    ))
}

/// A word, with or without quotes.
pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if input.peek(LitStr) {
            return input.parse().map(|text: LitStr| Self {
                text: text.value(),
                span: text.span(),
            });
        }
        Ident::parse_any(input).map(|word| Self {
            text: word.to_string(),
            span: word.span(),
        })
    }
}

/// A string. `example` is shown if it is something else.
pub(crate) fn string(input: ParseStream<'_>, example: &str) -> Result<LitStr> {
    input.parse().map_err(|error: Error| {
        Error::new(error.span(), format!("expected a string, as `{example}`"))
    })
}

/// The value of `option`, which must be one of `words`, as the name of an enum's variant.
pub(crate) fn variant(option: &Ident, input: ParseStream<'_>, words: &[&str]) -> Result<Ident> {
    let span = input.span();
    match input.parse::<Word>() {
        Ok(Word { text, .. }) if words.contains(&text.as_str()) => {
            let (initial, rest) = text.split_at(1);
            Ok(Ident::new(&(initial.to_uppercase() + rest), span))
        }
        _ => {
            let (last, others) = words.split_last().unwrap_or((&"", &[]));
            let others = others.join("`, `");
            Err(Error::new(
                span,
                format!("`{option}` is `{others}` or `{last}`"),
            ))
        }
    }
}
