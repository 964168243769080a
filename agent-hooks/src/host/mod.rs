//! What an adapter must say about its host, and the list of adapters.
//!
//! Only [`adapters`] knows a host, by name or by behaviour. [`dialect`] has what several share.

pub(crate) mod adapters;
mod call;
mod config;
mod dialect;
mod protocol;
pub(crate) mod registry;
pub(crate) mod resolver;
mod sample;
mod setup;
pub(crate) mod summary;
mod table;
mod transcript;

pub(crate) use adapters::{ALL, GUESTS, IDS};
pub(crate) use call::BuiltIn;
pub(crate) use config::{
    Config, ConfigEntry, EntryCommand, Format, JsonFormat, Nesting, SHIM_MARK,
};
pub(crate) use dialect::shim::VERSION as SHIM_VERSION;
pub(crate) use protocol::{DenialExit, Encoded, Marker, Protocol, Score};
pub(crate) use sample::{Action, Moment, Sample, SampleContext, marked};
pub(crate) use setup::{
    ConfigFile, EntryShell, EntrySpec, EntryTimeout, Finding, Layout, Roots, RuleLocation, Scope,
    Setup,
};
pub(crate) use table::{EventSpec, Profile, TextLimit, Wiring};
