//! The code that registers a handler and has it checked.

use super::parse::{Names, Options};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{LitStr, ReturnType, Signature, Type};

pub(super) fn registration(
    options: &Options,
    signature: &Signature,
    argument: &Type,
) -> TokenStream {
    let Options { event, hosts, .. } = options;
    let event_name = event.to_string();
    let event_place =
        quote_spanned!(event.span()=> ::agent_hooks::__private::check::event_place(#event_name));
    let hosts = hosts
        .as_ref()
        .map_or_else(|| quote!(__CrateHosts), ToTokens::to_token_stream);
    let returns = match &signature.output {
        ReturnType::Type(_, returned) => returned.span(),
        ReturnType::Default => signature.ident.span(),
    };
    let spec = spec(options, signature);
    let function = function(signature, argument.span(), returns);
    let reports = reports(options, returns);
    quote! {
        const _: () = {
            // The name is for the error that a crate without `hooks_main!` gets.
            type __CrateHosts = crate::hosts_defined_by_hooks_main;
            const __EVENT: usize = #event_place;
            type __Event = <::agent_hooks::__private::At<__EVENT> as ::agent_hooks::__private::EventAt>::Event;
            type __Hosts = #hosts;
            const __HANDLER: ::agent_hooks::__private::Handler = ::agent_hooks::__private::Handler::new(#spec, &#function);
            const __VERDICT: ::agent_hooks::__private::check::Verdict =
                ::agent_hooks::__private::check::handler(&__HANDLER, <__CrateHosts as ::agent_hooks::HostSet>::BITS);
            #reports

            #[::agent_hooks::__private::linkme::distributed_slice(::agent_hooks::__private::HANDLERS)]
            #[linkme(crate = ::agent_hooks::__private::linkme)]
            static __REGISTERED: ::agent_hooks::__private::Handler = __HANDLER;
        };
    }
}

fn spec(options: &Options, signature: &Signature) -> TokenStream {
    let name = signature.ident.unraw().to_string();
    let list = |names: &Option<Names>| {
        let names = names.iter().flat_map(|list| &list.names);
        quote!(&[#(#names),*])
    };
    let (tools, native_tools) = (list(&options.tools), list(&options.native_tools));
    let (native_event, path) = (
        optional(options.name.as_ref()),
        optional(options.path.as_ref()),
    );
    let timeout = optional(
        options
            .timeout_millis
            .map(|millis| quote!(::core::time::Duration::from_millis(#millis))),
    );
    let on_error = optional(
        options
            .on_error
            .as_ref()
            .map(|policy| quote!(::agent_hooks::__private::OnError::#policy)),
    );
    quote! {
        ::agent_hooks::__private::Spec {
            name: #name,
            module: ::core::module_path!(),
            file: ::core::file!(),
            line: ::core::line!(),
            event: __EVENT,
            native_event: #native_event,
            tools: #tools,
            native_tools: #native_tools,
            path: #path,
            hosts: <__Hosts as ::agent_hooks::HostSet>::BITS,
            timeout: #timeout,
            on_error: #on_error,
        }
    }
}

/// The spans put a wrong type's error on that type.
fn function(signature: &Signature, argument: Span, returns: Span) -> TokenStream {
    let mut name = signature.ident.clone();
    name.set_span(name.span().located_at(returns));
    let event = format_ident!("__event", span = Span::mixed_site());
    let argument =
        quote_spanned!(argument=> ::agent_hooks::__private::argument::<__Event, _>(#event));
    let returned = quote_spanned!(returns=> ::agent_hooks::__private::returned::<__Event, _>(#name(#argument)));
    quote!(::agent_hooks::__private::Typed::<__Event, _>(|#event| #returned))
}

/// One constant at each token that the verdict may blame.
fn reports(options: &Options, returns: Span) -> TokenStream {
    let sites = [
        ("Event", Some(options.event.span())),
        ("Name", options.name.as_ref().map(LitStr::span)),
        ("Tool", options.tools.as_ref().map(|tools| tools.span)),
        (
            "NativeTool",
            options.native_tools.as_ref().map(|tools| tools.span),
        ),
        ("Path", options.path.as_ref().map(LitStr::span)),
        ("Hosts", options.hosts.as_ref().map(|hosts| hosts.span)),
        ("OnError", options.on_error.as_ref().map(syn::Ident::span)),
        ("Return", Some(returns)),
    ];
    let report = |(site, span): (&str, Option<Span>)| {
        let (site, span) = (format_ident!("{site}", span = span?), span?);
        Some(
            quote_spanned!(span=> const _: () = __VERDICT.report(::agent_hooks::__private::check::Site::#site);),
        )
    };
    sites.into_iter().filter_map(report).collect()
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}
