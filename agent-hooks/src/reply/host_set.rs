//! The hosts that a reply is for, as a type: one host, or a tuple of them. No host is named here.

use std::marker::PhantomData;

/// The type of one host. `BIT` is its place in the registry.
pub trait OneHost {
    const BIT: u32;
}

/// One host's type, such as [`Claude`](crate::hosts::Claude), or a tuple of them.
///
/// Only this crate implements it. The undocumented traits in its bounds are not part of the API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of hosts",
    label = "expected a host's type or a tuple of them, from `agent_hooks::hosts`"
)]
pub trait HostSet {
    #[doc(hidden)]
    const BITS: u32;
    /// The hosts as nested pairs, which a trait can walk.
    #[doc(hidden)]
    type List;
}

#[diagnostic::do_not_recommend]
impl<H: OneHost> HostSet for H {
    const BITS: u32 = H::BIT;
    type List = (H, ());
}

#[diagnostic::do_not_recommend]
impl HostSet for () {
    const BITS: u32 = 0;
    type List = ();
}

/// Puts `H` in front of a set, keeping it flat so that it reads well in an error.
pub trait Prepend<H> {
    type Set;
}

impl<H> Prepend<H> for () {
    type Set = H;
}

impl<H, Other: OneHost> Prepend<H> for Other {
    type Set = (H, Other);
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$first: OneHost, $($rest: OneHost),*> HostSet for ($first, $($rest,)*) {
            const BITS: u32 = $first::BIT $(| $rest::BIT)*;
            type List = ($first, <($($rest,)*) as HostSet>::List);
        }

        impl<New, $first, $($rest),*> Prepend<New> for ($first, $($rest,)*) {
            type Set = (New, $first, $($rest,)*);
        }

        tuples!($($rest)*);
    };
}
// As many as `BITS` has room for.
tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z A2 B2 C2 D2 E2 F2);

/// The list `Self` holds `H`. The compiler infers `Place`, which keeps the two impls apart.
#[diagnostic::on_unimplemented(
    message = "this reply was not checked for `{H}`",
    label = "`narrow` can only leave hosts out",
    note = "add `{H}` to the helper's reply type, or take it out of this one"
)]
pub trait Holds<H, Place> {}

#[derive(Debug)]
pub struct Here;
#[derive(Debug)]
pub struct Later<Place>(PhantomData<Place>);

impl<H, Rest> Holds<H, Here> for (H, Rest) {}
impl<H, Other, Rest: Holds<H, Place>, Place> Holds<H, Later<Place>> for (Other, Rest) {}

/// The list `Self` holds every host of `List`.
pub trait Covers<List, Roots> {}

impl<Set> Covers<(), ()> for Set {}
impl<Set: Holds<H, Place> + Covers<Rest, Roots>, H, Rest, Place, Roots>
    Covers<(H, Rest), (Place, Roots)> for Set
{
}
