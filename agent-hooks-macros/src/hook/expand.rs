//! The code that registers a handler and has it checked.

use super::parse::{FileFilter, Names, Options};
use crate::hosts::HostList;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ItemFn, LitStr, ReturnType, Signature, Type};

pub(super) fn registration(options: &Options, item: &ItemFn, argument: &Type) -> TokenStream {
    let signature = &item.sig;
    let Options { event, hosts, .. } = options;
    let event_name = event.to_string();
    let event_place = quote_spanned!(event.span()=> __private::check::event_place(#event_name));
    let hosts = hosts
        .as_ref()
        .map_or_else(|| quote!(__CrateHosts), HostList::as_type);
    let returns = match &signature.output {
        ReturnType::Type(_, returned) => returned.span(),
        ReturnType::Default => signature.ident.span(),
    };
    let declaration = declaration(options, item);
    let function = function(options, signature, argument.span(), returns);
    let reports = reports(options, returns);
    quote! {
        const _: () = {
            // `hooks_main!` defines this module, so it is found whatever the dependency is called.
            // Its name is chosen for the error that a crate without that macro gets.
            use crate::items_defined_by_hooks_main::{Hosts as __CrateHosts, __private};
            const __EVENT: usize = #event_place;
            type __Event = <__private::At<__EVENT> as __private::EventAt>::Event;
            type __Hosts = #hosts;
            const __HANDLER: __private::Handler = __private::Handler::new(#declaration, &#function);
            const __CHECKED: __private::check::Checked =
                __private::check::handler(&__HANDLER, <__CrateHosts as __private::HostSet>::BITS);
            #reports

            __private::register!(HANDLERS, __private::Handler, __HANDLER);
        };
    }
}

fn declaration(options: &Options, item: &ItemFn) -> TokenStream {
    let name = item.sig.ident.unraw().to_string();
    let uses_ask_or_deny = mentions(item.block.to_token_stream(), "ask_or_deny");
    let schedule = |variant| quote!(__private::Schedule::#variant);
    let background = optional(options.background.as_ref().map(schedule));
    let list = |names: &Option<Names>| {
        let names = names.iter().flat_map(|list| &list.names);
        quote!(&[#(#names),*])
    };
    let (tools, native_tools) = (list(&options.tools), list(&options.native_tools));
    let native_event = optional(options.name.as_ref());
    let files = optional(options.files.as_ref().map(|FileFilter { option, glob }| {
        quote!(__private::FileFilter { option: __private::FileOption::#option, glob: #glob })
    }));
    let timeout = optional(
        options
            .timeout_millis
            .map(|millis| quote!(::core::time::Duration::from_millis(#millis))),
    );
    let on_error = optional(
        options
            .on_error
            .as_ref()
            .map(|policy| quote!(__private::OnError::#policy)),
    );
    let mode = options
        .mode
        .clone()
        .unwrap_or_else(|| format_ident!("Enforce"));
    let uses_output_verb = options.uses_output_verb;
    quote! {
        __private::Declaration {
            name: #name,
            module: ::core::module_path!(),
            file: ::core::file!(),
            line: ::core::line!(),
            event: __EVENT,
            native_event: #native_event,
            tools: #tools,
            native_tools: #native_tools,
            files: #files,
            hosts: <__Hosts as __private::HostSet>::BITS,
            timeout: #timeout,
            background: #background,
            uses_ask_or_deny: #uses_ask_or_deny,
            on_error: #on_error,
            mode: __private::Mode::#mode,
            uses_output_verb: #uses_output_verb,
        }
    }
}

fn mentions(tokens: TokenStream, name: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// The spans put a wrong type's error on that type.
fn function(
    options: &Options,
    signature: &Signature,
    argument: Span,
    returns: Span,
) -> TokenStream {
    let mut name = signature.ident.clone();
    name.set_span(name.span().located_at(returns));
    let event = format_ident!("__event", span = Span::mixed_site());
    let argument = quote_spanned!(argument=> __private::argument::<__Event, _>(#event));
    let replies_to = if options.background.is_some() {
        quote!(__private::Background)
    } else {
        quote!(__Event)
    };
    let wait = signature
        .asyncness
        .as_ref()
        .map(|_| quote_spanned!(returns=> .await));
    let mut returned =
        quote_spanned!(returns=> __private::returned::<#replies_to, _>(#name(#argument) #wait));
    if wait.is_some() {
        returned = quote!(__private::block_on(async || #returned));
    }
    quote!(__private::Typed::<__Event, _>(|#event| #returned))
}

/// One constant at each token that an error may point at.
fn reports(options: &Options, returns: Span) -> TokenStream {
    let locations = [
        ("Event", Some(options.event.span())),
        ("Name", options.name.as_ref().map(LitStr::span)),
        ("Tool", options.tools.as_ref().map(|tools| tools.span)),
        (
            "NativeTool",
            options.native_tools.as_ref().map(|tools| tools.span),
        ),
        (
            "Files",
            options.files.as_ref().map(|files| files.glob.span()),
        ),
        ("Hosts", options.hosts.as_ref().map(|hosts| hosts.span)),
        ("OnError", options.on_error.as_ref().map(syn::Ident::span)),
        ("Return", Some(returns)),
    ];
    let report = |(location, span): (&str, Option<Span>)| {
        let (location, span) = (format_ident!("{location}", span = span?), span?);
        Some(
            quote_spanned!(span=> const _: () = __CHECKED.report(__private::check::Location::#location);),
        )
    };
    locations.into_iter().filter_map(report).collect()
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}
