//! The files in a crate's folder that get committed: two launchers, and what they were made from.

use super::Subscription;
use super::canned::{Canned, Language};
use crate::event::Kind;
use crate::manage::edit::pretty;
use crate::manage::site::{SETTINGS, Site};
use crate::order::sort_by;
use std::path::PathBuf;

/// Each file with its text.
pub(in crate::manage) fn files(site: &Site<'_>) -> Vec<(PathBuf, String)> {
    let all: Vec<_> = site
        .hooks
        .targets
        .iter()
        .flat_map(|profile| site.subscriptions(profile))
        .collect();
    let files = [
        // A launcher with CRLF fails in ways that block every tool.
        (".gitattributes", "* text eol=lf\n".to_owned()),
        (SETTINGS, pretty(site.settings())),
        (
            "run.sh",
            fill(include_str!("run.sh"), site, &all, Language::Sh),
        ),
        (
            "run.ps1",
            fill(include_str!("run.ps1"), site, &all, Language::PowerShell),
        ),
    ];
    files
        .into_iter()
        .map(|(name, text)| (site.home.folder().join(name), text))
        .collect()
}

fn fill(template: &str, site: &Site<'_>, all: &[Subscription], language: Language) -> String {
    let call = |one: &Subscription| format!("{} {}", one.profile.host, one.row.name);
    let answers = all.iter().flat_map(|one| {
        let may_deny = one.has_guard || one.is_required;
        let kinds = [Canned::Pass, Canned::Tell]
            .into_iter()
            .chain(may_deny.then_some(Canned::Deny));
        kinds.map(move |kind| {
            (
                format!("{} {}", call(one), kind.word()),
                kind.script(one, language),
            )
        })
    });
    let traits = all
        .iter()
        .filter_map(|one| Some((call(one), traits(one, language)?)));
    let mut starts: Vec<_> = all
        .iter()
        .filter(|one| one.row.event == Kind::SessionStart)
        .map(|one| format!("*:{}", one.row.name))
        .collect();
    sort_by(&mut starts, PartialOrd::lt);
    starts.dedup();
    let select = site
        .hooks
        .binary
        .map(|binary| format!(" --bin {binary}"))
        .unwrap_or_default();
    let sources = site.sources.as_deref().unwrap_or_default();
    template
        .replace("\r\n", "\n")
        .replace("@NAME@", site.hooks.name)
        .replace("@BIN@", &select)
        .replace("@STARTS@", &starts.join(" | "))
        .replace(
            "@ANSWERS@",
            &arms(answers.filter(|(_, script)| script != "exit 0"), language),
        )
        .replace("@TRAITS@", &arms(traits, language))
        // Last, because it is the only text of the user's that may hold a placeholder.
        .replace("@SOURCES@", &quote(sources, language))
}

/// Assignments that say how this call differs from one that can be skipped.
fn traits(one: &Subscription, language: Language) -> Option<String> {
    let wait = one.budget.wait.as_millis().div_ceil(1000);
    let is_mute = Canned::Tell.script(one, language) == Canned::Pass.script(one, language);
    let traits = [
        ("is_start", one.row.event == Kind::SessionStart, 1),
        ("guard_waits", one.has_guard, wait.max(1)),
        ("is_required", one.is_required, 1),
        ("is_mute", is_mute, 1),
    ];
    let assign = |(name, _, value): &(&str, bool, u128)| match language {
        Language::Sh => format!("{name}={value}"),
        Language::PowerShell => format!("${name} = {value}"),
    };
    let assignments: Vec<_> = traits
        .iter()
        .filter(|(_, holds, _)| *holds)
        .map(assign)
        .collect();
    (!assignments.is_empty()).then(|| assignments.join("; "))
}

/// The arms of a `case` or a `switch`. Keys with the same action share one.
fn arms(cases: impl Iterator<Item = (String, String)>, language: Language) -> String {
    let mut grouped: Vec<(Vec<String>, String)> = Vec::new();
    for (key, action) in cases {
        let key = quote(&key, language);
        match grouped.iter_mut().find(|(_, known)| *known == action) {
            Some((keys, _)) => keys.push(key),
            None => grouped.push((vec![key], action)),
        }
    }
    let arm = |(keys, action): &(Vec<String>, String)| match language {
        Language::Sh => format!("    {}) {action} ;;", keys.join(" | ")),
        Language::PowerShell => format!("    {{ $_ -cin {} }} {{ {action} }}", keys.join(", ")),
    };
    grouped.iter().map(arm).collect::<Vec<_>>().join("\n")
}

fn quote(text: &str, language: Language) -> String {
    match language {
        Language::Sh => format!("'{}'", text.replace('\'', r"'\''")),
        // PowerShell takes the typographic quotes for quotes too.
        Language::PowerShell => {
            let doubled = text.chars().flat_map(|letter| {
                std::iter::repeat_n(
                    letter,
                    if "'‘’‚‛".contains(letter) {
                        2
                    } else {
                        1
                    },
                )
            });
            format!("'{}'", doubled.collect::<String>())
        }
    }
}
