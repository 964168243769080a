//! Which host sent a payload, and which of its events it is.

use crate::host::{ALL, EventSpec, GUESTS, Profile, Score};
use crate::support::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    Option,
    Argv,
    Detection,
    Imported,
}

impl Via {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Option => "option",
            Self::Argv => "argv",
            Self::Detection => "detection",
            Self::Imported => "imported",
        }
    }
}

/// `named` is the host that the caller or the command line gave.
pub(crate) fn host(
    named: Option<(&'static Profile, Via)>,
    payload: Json<'_>,
) -> Option<(&'static Profile, Via)> {
    match named {
        None => best(payload, Score::detects).map(|profile| (profile, Via::Detection)),
        Some((flagged, Via::Argv)) => {
            let imports = |profile: &&Profile| profile.imports.contains(&flagged.host.id());
            // To save time, all hosts are scored only if the call looks imported.
            let suspect = senders()
                .filter(imports)
                .any(|profile| profile.protocol.score(payload).proves());
            let real = suspect.then(|| proven(payload)).flatten().filter(imports);
            real.map(|profile| (profile, Via::Imported)).or(named)
        }
        named => named,
    }
}

/// Every program whose payloads can be recognised.
fn senders() -> impl DoubleEndedIterator<Item = &'static Profile> {
    ALL.iter().chain(GUESTS).copied()
}

/// The host that the payload leaves no doubt about.
pub(super) fn proven(payload: Json<'_>) -> Option<&'static Profile> {
    best(payload, Score::proves)
}

/// Of equal scores, the first in the registry wins.
fn best(payload: Json<'_>, is_enough: fn(Score) -> bool) -> Option<&'static Profile> {
    let scored = senders()
        .rev()
        .map(|profile| (profile, profile.protocol.score(payload)));
    scored
        .filter(|(_, score)| is_enough(*score))
        .max_by_key(|(_, score)| *score)
        .map(|(profile, _)| profile)
}

/// Every host's score, as a JSON object.
pub(super) fn scores(payload: Json<'_>) -> String {
    let each: Vec<_> = ALL
        .iter()
        .map(|profile| format!("\"{}\":{}", profile.host, profile.protocol.score(payload)))
        .collect();
    format!("{{{}}}", each.join(","))
}

/// The name in the payload wins over `--event`, which under an import is another host's name.
pub(crate) fn event_name(
    profile: &Profile,
    payload: Json<'_>,
    flag: Option<&str>,
) -> Option<String> {
    let guess = || profile.protocol.guess_event(payload).map(str::to_owned);
    profile
        .protocol
        .event_name(payload)
        .or_else(|| flag.map(str::to_owned))
        .or_else(guess)
}

pub(crate) fn event(profile: &Profile, name: &str) -> Option<&'static EventSpec> {
    profile.event_named(profile.protocol.canonical(name))
}
