//! `hooks_main!` and `hooks_library!`.

mod parse;

use parse::{Options, Rule};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::parse::Parser;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Binary,
    Library,
}

/// Every item is defined even after an error, so that one mistake causes no second one.
pub(crate) fn expand(tokens: TokenStream, kind: Kind) -> TokenStream {
    let mut options = Options::default();
    let error = (|input: syn::parse::ParseStream<'_>| options.read(input, kind))
        .parse2(tokens)
        .err()
        .map(syn::Error::into_compile_error);
    let hosts = match (&error, &options.hosts) {
        // As a type, the error silences whatever depends on the hosts.
        (Some(error), _) => error.clone(),
        (None, Some(hosts)) => hosts.to_token_stream(),
        // `hosts` may have been meant, so the default would bring errors that the user never made.
        (None, None) if options.has_unknown => quote!(()),
        (None, None) => quote!(::agent_hooks::__private::DefaultHosts),
    };
    let main = (kind == Kind::Binary).then(|| {
        quote! {
            /// Answers one hook event, or runs a command such as `install`.
            #[must_use]
            pub fn main() -> ::std::process::ExitCode {
                ::agent_hooks::__private::main(&HOOKS)
            }
        }
    });
    let Options {
        settings, checks, ..
    } = &options;
    let includes = options.include.iter().map(include);
    let rules = options.rules.iter().map(rule);
    quote! {
        /// The hosts that this crate's hooks target.
        pub type Hosts = #hosts;
        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        pub type hosts_defined_by_hooks_main = Hosts;
        /// A reply to the event `E` that every host in `H` honours.
        pub type Reply<E, H = Hosts> = ::agent_hooks::ReplyFor<E, H>;
        /// This crate's handlers and options, for tests.
        pub const HOOKS: ::agent_hooks::Hooks = ::agent_hooks::Hooks::__new(
            ::core::env!("CARGO_PKG_NAME"),
            ::core::env!("CARGO_PKG_VERSION"),
            ::core::env!("CARGO_MANIFEST_DIR"),
            ::core::option_env!("CARGO_BIN_NAME"),
            <Hosts as ::agent_hooks::HostSet>::BITS,
        ) #settings;
        #main
        #checks
        #(#includes)*
        #(#rules)*
    }
}

/// Naming the crate is what links it.
fn include(library: &Ident) -> TokenStream {
    let name = library.to_string();
    quote_spanned! {library.span()=>
        const _: () = ::agent_hooks::__private::check::include(
            #name,
            <#library::Hosts as ::agent_hooks::HostSet>::BITS,
            <Hosts as ::agent_hooks::HostSet>::BITS,
        );
    }
}

fn rule(Rule { name, path }: &Rule) -> TokenStream {
    let text = quote_spanned!(path.span()=> ::core::include_str!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #path)));
    quote! {
        const _: () = {
            #[::agent_hooks::__private::linkme::distributed_slice(::agent_hooks::__private::RULES)]
            #[linkme(crate = ::agent_hooks::__private::linkme)]
            static __REGISTERED: ::agent_hooks::__private::Rule = ::agent_hooks::__private::Rule { name: #name, text: #text };
        };
    }
}
