//! `#[hook]`.

mod expand;
mod output_verbs;
mod parse;
mod reply_type;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;
use reply_type::Completion;
use syn::{Error, ItemFn, Result};

/// The function is always written back, so that one mistake causes no second error.
pub(crate) fn expand(options: TokenStream, item: &TokenStream) -> TokenStream {
    let mut options = syn::parse2::<parse::Options>(options);
    let for_mcp = output_verbs::with_mcp_twins(item.clone());
    let mut item = item;
    if let (Ok(options), Some(for_mcp)) = (&mut options, &for_mcp) {
        options.uses_output_verb = true;
        if options.is_for_mcp_tools() {
            item = for_mcp;
        }
    }
    let mut function = syn::parse2::<ItemFn>(item.clone());
    let completion = completion(options.as_ref().ok());
    let completed = function.as_mut().ok().and_then(|function| {
        let is_changed = completion.apply(&mut function.sig.output);
        // The type that we fill in is long, and the user cannot shorten it.
        is_changed.then(|| quote!(#[allow(clippy::type_complexity)] #function))
    });
    let item = completed.as_ref().unwrap_or(item);
    let registration = register(options, function).unwrap_or_else(Error::into_compile_error);
    quote!(#item #registration)
}

fn completion(options: Option<&parse::Options>) -> Completion<'_> {
    let root = quote!(crate::items_defined_by_hooks_main);
    let hosts = match options.map(|options| &options.hosts) {
        Some(Some(hosts)) => hosts.as_type_in(&quote!(#root::)),
        Some(None) => quote!(#root::Hosts),
        // The options have their own error, and with no host every verb compiles.
        None => quote!(()),
    };
    let in_background = options.filter(|options| options.background.is_some());
    Completion {
        hosts,
        background_event: in_background.map(|options| &options.event),
    }
}

fn register(options: Result<parse::Options>, function: Result<ItemFn>) -> Result<TokenStream> {
    let options = options?;
    let function =
        function.map_err(|error| Error::new(error.span(), "`#[hook]` goes on a free function"))?;
    validate::background(&options)?;
    let argument = validate::signature(&function.sig, &options.event)?;
    Ok(expand::registration(&options, &function, argument))
}
