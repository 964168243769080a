//! What an adapter must say about its host, and helpers for saying it. No host is named here.

pub(crate) mod common;
pub(crate) mod config;
mod sample;
mod setup;
mod table;
mod wire;

pub(crate) use sample::{Action, Moment, Sample, Setting, marked};
pub(crate) use setup::{
    Entry, Finding, Layout, Nesting, Placed, Places, RuleHome, Scope, Setup, Shell,
};
pub(crate) use table::{Limit, Profile, Row, Wiring};
pub(crate) use wire::{Encoded, Score, Wire};
