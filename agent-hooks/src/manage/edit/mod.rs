//! Changing people's files so that nothing of theirs is lost, and every change can be undone.

mod changes;
pub(super) mod entries;
mod ledger;
#[cfg(test)]
mod round_trips;
pub(super) mod rule_text;
mod splice;

pub(super) use changes::Changes;
pub(super) use splice::pretty;
