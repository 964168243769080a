//! The files in a crate's folder that get committed: two launchers, and what they were made from.

use super::fallback::{Fallback, Language};
use crate::event::Kind;
use crate::install::format::pretty;
use crate::install::installation::{Installation, SETTINGS};
use crate::install::subscription::Subscription;
use std::path::PathBuf;

/// Each file with its text.
pub(crate) fn files(installation: &Installation<'_>) -> Vec<(PathBuf, String)> {
    let all: Vec<_> = installation
        .hooks
        .targets
        .iter()
        .flat_map(|profile| {
            let launched = profile
                .configs()
                .filter(|config| config.format.has_shell_lines());
            launched.flat_map(move |config| installation.subscriptions(profile, config))
        })
        .collect();
    let files = [
        // A launcher with CRLF fails in ways that block every tool.
        (".gitattributes", "* text eol=lf\n".to_owned()),
        (SETTINGS, pretty(installation.settings())),
        (
            "run.sh",
            fill(include_str!("run.sh"), installation, &all, Language::Sh),
        ),
        (
            "run.ps1",
            fill(
                include_str!("run.ps1"),
                installation,
                &all,
                Language::PowerShell,
            ),
        ),
    ];
    files
        .into_iter()
        .map(|(name, text)| (installation.dir.folder().join(name), text))
        .collect()
}

fn fill(
    template: &str,
    installation: &Installation<'_>,
    all: &[Subscription],
    language: Language,
) -> String {
    let call = |one: &Subscription| format!("{} {}", one.profile.host, one.spec.name);
    let answers = all.iter().flat_map(|one| {
        let may_deny = one.has_guard || one.is_required;
        let kinds = [Fallback::Pass, Fallback::Tell]
            .into_iter()
            .chain(may_deny.then_some(Fallback::Deny));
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
        .filter(|one| one.spec.kind == Kind::SessionStart)
        .map(|one| format!("*:{}", one.spec.name))
        .collect();
    starts.sort();
    starts.dedup();
    let select = installation
        .hooks
        .binary
        .map(|binary| format!(" --bin {binary}"))
        .unwrap_or_default();
    let sources = installation.sources.as_deref().unwrap_or_default();
    template
        .replace("\r\n", "\n")
        .replace("@NAME@", installation.hooks.name)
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

/// The launcher's variables for this event. `None` if they all keep their defaults.
fn traits(one: &Subscription, language: Language) -> Option<String> {
    let wait = one.budget.wait.as_millis().div_ceil(1000);
    let is_mute = Fallback::Tell.script(one, language) == Fallback::Pass.script(one, language);
    let traits = [
        ("is_start", one.spec.kind == Kind::SessionStart, 1),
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
