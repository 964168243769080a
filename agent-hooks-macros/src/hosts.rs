//! `hosts = [..]`.

use crate::options::{self, Word};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Result};

/// It is written out as a tuple of types.
pub(crate) struct HostList {
    pub(crate) span: Span,
    ids: Vec<Word>,
}

impl Parse for HostList {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (ids, span) = options::list::<Word>(input, "hosts = [..]")?;
        for (place, id) in ids.iter().enumerate() {
            if ids[..place].iter().any(|earlier| earlier.text == id.text) {
                return Err(Error::new(
                    id.span,
                    format!("`{}` is listed twice; keep one", id.text),
                ));
            }
        }
        if ids.is_empty() {
            return Err(Error::new(
                span,
                "with no host, nothing would run; list one, or leave `hosts` out",
            ));
        }
        Ok(Self { span, ids })
    }
}

impl ToTokens for HostList {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let types = self.ids.iter().map(|Word { text, span }| {
            let place = quote_spanned!(*span=> ::agent_hooks::__private::check::host_place(#text));
            quote!(<::agent_hooks::__private::At<{ #place }> as ::agent_hooks::__private::HostAt>::Host)
        });
        // One host is its own type, so that `Reply<E>` and `Reply<E, ThatHost>` agree.
        tokens.extend(if self.ids.len() == 1 {
            quote!(#(#types)*)
        } else {
            quote!((#(#types),*))
        });
    }
}
