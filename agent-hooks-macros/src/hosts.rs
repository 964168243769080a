//! `hosts = [..]`.

use crate::options::{self, Word};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Result};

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

impl HostList {
    /// The hosts as a tuple of types, where `__private` is in scope.
    pub(crate) fn as_type(&self) -> TokenStream {
        self.as_type_in(&TokenStream::new())
    }

    /// The same for any scope. `prefix` is the path that leads to `__private`.
    pub(crate) fn as_type_in(&self, prefix: &TokenStream) -> TokenStream {
        let types = self.ids.iter().map(|Word { text, span }| {
            let place = quote_spanned!(*span=> #prefix __private::check::host_place(#text));
            quote!(<#prefix __private::At<{ #place }> as #prefix __private::HostAt>::Host)
        });
        // One host is its own type, so that `Reply<E>` and `Reply<E, ThatHost>` agree.
        if self.ids.len() == 1 {
            quote!(#(#types)*)
        } else {
            quote!((#(#types),*))
        }
    }
}
