//! The macros of `agent-hooks`, which documents and re-exports them.
//!
//! This crate reads syntax only. It knows no host, event or tool: the code that it writes has
//! `agent-hooks` check those against its tables.

mod hook;
mod hosts;
mod options;
mod root;

use proc_macro::TokenStream;

#[expect(missing_docs, reason = "documented on the re-export")]
#[proc_macro_attribute]
pub fn hook(options: TokenStream, item: TokenStream) -> TokenStream {
    hook::expand(options.into(), &item.into()).into()
}

#[expect(missing_docs, reason = "documented on the re-export")]
#[proc_macro]
pub fn hooks_main(options: TokenStream) -> TokenStream {
    root::expand(options.into(), root::Kind::Binary).into()
}

#[expect(missing_docs, reason = "documented on the re-export")]
#[proc_macro]
pub fn hooks_library(options: TokenStream) -> TokenStream {
    root::expand(options.into(), root::Kind::Library).into()
}
