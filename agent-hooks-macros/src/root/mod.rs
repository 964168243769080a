//! `hooks_main!` and `hooks_library!`.

mod parse;

use parse::{Include, Options, Rule};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Binary,
    Library,
}

/// `tokens` starts with the path of the library and a comma, which its `macro_rules` wrapper adds.
///
/// Every item is defined even after an error, so that one mistake causes no second one.
pub(crate) fn expand(tokens: TokenStream, kind: Kind) -> TokenStream {
    let mut tokens = tokens.into_iter();
    let library = tokens.next();
    let mut options = Options::default();
    let error = (|input: syn::parse::ParseStream<'_>| options.read(input, kind))
        .parse2(tokens.skip(1).collect())
        .err()
        .map(syn::Error::into_compile_error);
    let hosts = match (&error, &options.hosts) {
        // As a type, the error silences whatever depends on the hosts.
        (Some(error), _) => error.clone(),
        (None, Some(hosts)) => hosts.as_type(),
        // `hosts` may have been meant, so the default would bring errors that the user never made.
        (None, None) if options.has_unknown => quote!(()),
        (None, None) => quote!(__private::DefaultHosts),
    };
    let main = (kind == Kind::Binary).then(|| {
        quote! {
            /// Answers one hook event, or runs a command such as `install`.
            #[must_use]
            pub fn main() -> ::std::process::ExitCode {
                #library::__private::main(&HOOKS)
            }
        }
    });
    let Options {
        settings, checks, ..
    } = &options;
    let ask_fallback = options.ask_fallback.iter();
    let ask_fallback = quote!(#(.__ask_fallback(#library::AskFallback::#ask_fallback))*);
    let journal = options.journal.iter();
    let journal = quote!(#(.__journal(#library::__private::JournalLevel::#journal))*);
    let libraries = options.include.iter().map(included_hooks);
    let includes = options.include.iter().map(include);
    let rules = options.rules.iter().map(rule);
    quote! {
        #[doc(hidden)]
        pub mod items_defined_by_hooks_main {
            pub use #library::__private;
            pub type Hosts = #hosts;
        }
        /// The hosts that this crate's hooks target.
        pub type Hosts = items_defined_by_hooks_main::Hosts;
        /// A reply to the event `E` that every host in `H` honours.
        pub type Reply<E, H = Hosts> = #library::ReplyFor<E, H>;
        /// This crate's handlers and options, for tests.
        pub const HOOKS: #library::Hooks = #library::Hooks::__new(
            ::core::env!("CARGO_PKG_NAME"),
            ::core::env!("CARGO_PKG_VERSION"),
            ::core::env!("CARGO_MANIFEST_DIR"),
            ::core::option_env!("CARGO_BIN_NAME"),
            ::core::module_path!(),
            &[#(#libraries),*],
            <Hosts as #library::HostSet>::BITS,
        ) #settings #ask_fallback #journal;
        #main
        const _: () = {
            use #library::__private;
            __private::register!(SENTINELS, &str, ::core::module_path!());
            #checks
            #(#includes)*
            #(#rules)*
        };
    }
}

fn included_hooks(
    Include {
        library,
        except,
        warn,
    }: &Include,
) -> TokenStream {
    quote!(#library::HOOKS.__included_with(&[#(#except),*], &[#(#warn),*]))
}

/// Naming the crate is what links it.
fn include(Include { library, .. }: &Include) -> TokenStream {
    let name = library.to_string();
    quote_spanned! {library.span()=>
        const _: () = __private::check::include(
            #name,
            <#library::Hosts as __private::HostSet>::BITS,
            <Hosts as __private::HostSet>::BITS,
        );
    }
}

fn rule(Rule { name, path }: &Rule) -> TokenStream {
    let text = quote_spanned!(path.span()=> ::core::include_str!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #path)));
    quote!(__private::register!(RULES, __private::Rule, __private::Rule { name: #name, text: #text });)
}
