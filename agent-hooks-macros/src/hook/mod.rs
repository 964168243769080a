//! `#[hook]`.

mod expand;
mod parse;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, ItemFn, Result};

/// The function is always written back as it came, so that one mistake causes no second error.
pub(crate) fn expand(options: TokenStream, item: &TokenStream) -> TokenStream {
    let registration = register(options, item.clone()).unwrap_or_else(Error::into_compile_error);
    quote!(#item #registration)
}

fn register(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options: parse::Options = syn::parse2(options)?;
    let function: ItemFn = syn::parse2(item)
        .map_err(|error| Error::new(error.span(), "`#[hook]` goes on a free function"))?;
    let argument = validate::signature(&function.sig, &options.event)?;
    Ok(expand::registration(&options, &function.sig, argument))
}
