//! Turns the adapters' tables into types, so that a verb which a host would ignore is a type error.
//!
//! Constant assertions would not do: `cargo check` does not evaluate them inside generic code.

use super::adapters::{Claude, Codex, Copilot, Cursor, Gemini};
use super::{ALL, IDS, Profile};
use crate::reply::host_set::{HostSet, Prepend};
use crate::reply::verb::{self, Supports, for_each_verb};
use crate::support::text::same;

/// The hosts of a crate that lists none. This never grows, so that a new adapter breaks no build.
pub type DefaultHosts = (Claude, Cursor, Codex);

/// The hosts of a new crate, where none is named or found.
pub(crate) const STARTER_HOSTS: Targets = Targets(<(Claude, Cursor, Codex, Gemini, Copilot)>::BITS);

/// A set of hosts as a value: one bit for each place in [`ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Targets(pub(crate) u32);

impl Targets {
    pub(crate) const fn has_place(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn only(profile: &Profile) -> Self {
        Self(place_of(profile.host.id()).map_or(0, |place| 1 << place))
    }

    pub(crate) fn of<'a>(profiles: impl IntoIterator<Item = &'a Profile>) -> Self {
        let bits = profiles.into_iter().map(|profile| Self::only(profile).0);
        Self(bits.fold(0, |all, bit| all | bit))
    }

    pub(crate) fn contains(self, profile: &Profile) -> bool {
        self.0 & Self::only(profile).0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static Profile> {
        ALL.iter()
            .copied()
            .filter(move |profile| self.contains(profile))
    }

    /// The ids, as a list for people.
    pub(crate) fn ids(self) -> String {
        self.iter()
            .map(|profile| profile.host.id())
            .collect::<Vec<_>>()
            .join(", ")
    }
}

pub(crate) const fn place_of(id: &str) -> Option<usize> {
    let mut place = 0;
    while place < ALL.len() {
        if same(ALL[place].host.id(), id) {
            return Some(place);
        }
        place += 1;
    }
    None
}

pub(crate) fn find(id: &str) -> Option<&'static Profile> {
    place_of(id).map(|place| ALL[place])
}

/// The same for an id that a person typed. The error lists the hosts.
pub(crate) fn named(id: &str) -> Result<&'static Profile, String> {
    find(id).ok_or_else(|| format!("`{id}` is not one of the hosts {}", IDS.join(", ")))
}

/// A place in a list, as a type. The macros look names up in a constant, which can give a clear
/// error, and this turns the result into a type.
#[derive(Debug)]
pub struct At<const PLACE: usize>;

#[doc(hidden)]
pub trait HostAt {
    type Host;
}

/// Whether the host's table lets the verb `V` compile on the event `E`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to honour `{V}` on every `{E}`",
    label = "a helper that is generic over events needs `where Hosts: Supports<{E}, {V}>`"
)]
pub trait Capability<E, V> {
    type Compiles;
}

#[derive(Debug)]
pub struct Flag<const SET: bool>;

/// Adds `H` to the set `Others`, unless the flag is set.
pub trait Unless<H, Others> {
    type Set;
}

impl<H, Others> Unless<H, Others> for Flag<true> {
    type Set = Others;
}

impl<H, Others: Prepend<H>> Unless<H, Others> for Flag<false> {
    type Set = Others::Set;
}

/// The hosts in a list that would ignore `V` on `E`. They are gathered so that one error names all.
#[diagnostic::on_unimplemented(
    message = "these hosts are not known to honour `{V}` on `{E}`",
    label = "a helper that is generic over hosts needs the bound `H: Supports<{E}, {V}>`"
)]
pub trait Ignoring<E, V> {
    type Set;
}

impl<E, V> Ignoring<E, V> for () {
    type Set = ();
}

impl<E, V, H: Capability<E, V>, Rest: Ignoring<E, V>> Ignoring<E, V> for (H, Rest)
where
    H::Compiles: Unless<H, Rest::Set>,
{
    type Set = <H::Compiles as Unless<H, Rest::Set>>::Set;
}

/// The type that the traits in [`can`] are implemented for. If they were implemented for the set
/// of hosts, the compiler would show the error of [`Supports`] whenever every host is at fault.
#[derive(Debug)]
#[allow(unreachable_pub, reason = "it is in a public bound")]
pub struct Reply;

macro_rules! supports {
    ($($verb:ident $_method:literal $message:literal $fix:literal,)*) => {
        /// For each verb, a trait that holds only if no host ignores it. Users see its error.
        #[allow(unreachable_pub, reason = "they are in public bounds")]
        pub(crate) mod can {
            $(
                #[diagnostic::on_unimplemented(
                    message = $message,
                    label = $fix,
                    note = "a hook for fewer hosts needs both `hosts = [..]` in `#[hook]` and a return type for those hosts, as `Reply<PreToolUse, _>`"
                )]
                pub trait $verb<E, Hosts> {}

                #[diagnostic::do_not_recommend]
                impl<E> $verb<E, ()> for super::Reply {}
                // The compiler quotes a trait's only impl, which here would explain nothing.
                #[diagnostic::do_not_recommend]
                impl<E> $verb<E, super::Reply> for super::Reply {}
            )*
        }

        $(
            #[doc(hidden)]
            impl<E, H: HostSet<List: Ignoring<E, verb::$verb>>> Supports<E, verb::$verb> for H
            where
                Reply: can::$verb<E, <H::List as Ignoring<E, verb::$verb>>::Set>,
            {
            }
        )*
    };
}
for_each_verb!(supports);

macro_rules! hosts {
    ($($(#[$cfg:meta])? $id:ident: $name:ident, $constant:ident;)*) => {
        use crate::event::{Host, for_each_event};
        use crate::reply::verb::for_each_verb;
        use crate::host::registry::{self, cells, cells_of_event};

        pub(crate) const ALL: &[&crate::host::Profile] = &[$($(#[$cfg])? &$id::PROFILE),*];
        pub(crate) const IDS: &[&str] = &[$($(#[$cfg])? $id::PROFILE.host.id()),*];

        impl Host {
            $(
                #[doc = concat!("The host `", stringify!($id), "`.")]
                $(#[$cfg])?
                pub const $constant: Self = $id::PROFILE.host;
            )*
        }

        $(
            #[doc = concat!("The host `", stringify!($id), "`, as a type.")]
            #[derive(Debug)]
            $(#[$cfg])?
            pub enum $name {}

            $(#[$cfg])?
            const _: () = {
                const PLACE: usize = registry::place_of(stringify!($id)).expect("the module is named after the host's id");

                #[doc(hidden)]
                impl crate::reply::host_set::OneHost for $name {
                    const BIT: u32 = 1 << PLACE;
                }

                impl registry::HostAt for registry::At<PLACE> {
                    type Host = $name;
                }
            };

            $(#[$cfg])?
            for_each_event!(cells, $name, $id);
        )*
    };
}
pub(super) use hosts;

macro_rules! cells {
    ($host:ident $id:ident $($(#[$_doc:meta])* $event:ident($_inner:ident),)*) => {
        $(for_each_verb!(cells_of_event, $host, $id, $event);)*
    };
}
pub(super) use cells;

macro_rules! cells_of_event {
    ($host:ident $id:ident $event:ident $($verb:ident $_method:literal $_message:literal $_fix:literal,)*) => {$(
        #[doc(hidden)]
        impl registry::Capability<crate::event::$event, crate::reply::verb::$verb> for $host {
            type Compiles = registry::Flag<{ $id::PROFILE.compiles(crate::event::Kind::$event, crate::reply::Verb::$verb) }>;
        }
    )*};
}
pub(super) use cells_of_event;
