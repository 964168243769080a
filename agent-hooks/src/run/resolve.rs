//! Which host sent a payload, and which of its events it is.

use crate::adapter::{Profile, Row, Score};
use crate::hosts::ALL;
use crate::json::Json;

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
        None => best(payload, Score::DETECTED).map(|profile| (profile, Via::Detection)),
        Some((flagged, Via::Argv)) => {
            let imports = |profile: &&Profile| profile.imports == Some(flagged.host.id());
            // Scoring every host is left to the calls that look imported.
            let suspect = ALL
                .iter()
                .copied()
                .filter(imports)
                .any(|profile| profile.wire.score(payload) >= Score::PROOF);
            let real = suspect.then(|| proven(payload)).flatten().filter(imports);
            real.map(|profile| (profile, Via::Imported)).or(named)
        }
        named => named,
    }
}

/// The host that the payload leaves no doubt about.
pub(super) fn proven(payload: Json<'_>) -> Option<&'static Profile> {
    best(payload, Score::PROOF)
}

/// Of equal scores, the first in the registry wins.
fn best(payload: Json<'_>, at_least: Score) -> Option<&'static Profile> {
    let scored = ALL
        .iter()
        .rev()
        .map(|profile| (*profile, profile.wire.score(payload)));
    scored
        .filter(|(_, score)| *score >= at_least)
        .max_by_key(|(_, score)| *score)
        .map(|(profile, _)| profile)
}

/// Every host's score, as a JSON object.
pub(super) fn scores(payload: Json<'_>) -> String {
    let each: Vec<_> = ALL
        .iter()
        .map(|profile| format!("\"{}\":{}", profile.host, profile.wire.score(payload)))
        .collect();
    format!("{{{}}}", each.join(","))
}

/// The payload's own word beats `--event`, which under an import is another host's.
pub(crate) fn event_name(
    profile: &Profile,
    payload: Json<'_>,
    flag: Option<&str>,
) -> Option<String> {
    let guess = || profile.wire.guess_event(payload).map(str::to_owned);
    profile
        .wire
        .event_name(payload)
        .or_else(|| flag.map(str::to_owned))
        .or_else(guess)
}

pub(crate) fn row(profile: &Profile, name: &str) -> Option<&'static Row> {
    profile.row_named(profile.wire.canonical(name))
}
