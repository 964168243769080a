//! Completes the `Reply<E, H>` in a handler's return type from its attribute.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{GenericArgument, Ident, PathArguments, ReturnType, Type};

pub(super) struct Completion<'a> {
    /// Takes the place of `_` as `H`.
    pub(super) hosts: TokenStream,
    /// The event of a background handler. `Background` takes its place as `E`.
    pub(super) background_event: Option<&'a Ident>,
}

impl Completion<'_> {
    /// True if anything was changed.
    pub(super) fn apply(&self, output: &mut ReturnType) -> bool {
        match output {
            ReturnType::Type(_, returned) => self.apply_within(returned),
            ReturnType::Default => false,
        }
    }

    fn apply_within(&self, outer: &mut Type) -> bool {
        let last = match outer {
            Type::Group(group) => return self.apply_within(&mut group.elem),
            Type::Path(outer) => outer.path.segments.last_mut(),
            _ => None,
        };
        let Some(last) = last else { return false };
        let PathArguments::AngleBracketed(arguments) = &mut last.arguments else {
            return false;
        };
        let is_reply = last.ident == "Reply" || last.ident == "ReplyFor";
        let mut is_changed = false;
        for (place, argument) in arguments.args.iter_mut().enumerate() {
            let GenericArgument::Type(inner) = argument else {
                continue;
            };
            if !is_reply {
                is_changed |= self.apply_within(inner);
            } else if let Some(tokens) = self.replacement(place, inner) {
                *inner = Type::Verbatim(tokens);
                is_changed = true;
            }
        }
        is_changed
    }

    fn replacement(&self, place: usize, argument: &Type) -> Option<TokenStream> {
        match (place, argument) {
            (_, Type::Group(group)) => self.replacement(place, &group.elem),
            (0, Type::Path(event)) => {
                (event.path.segments.last()?.ident == *self.background_event?).then(|| {
                    quote_spanned!(event.span()=> crate::items_defined_by_hooks_main::__private::Background)
                })
            }
            (1, Type::Infer(_)) => Some(self.hosts.clone()),
            _ => None,
        }
    }
}
