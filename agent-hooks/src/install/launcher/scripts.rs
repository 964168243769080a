//! The files in a crate's folder that get committed: two launchers, and what they were made from.

use super::fallback::{Fallback, Language};
use crate::event::Kind;
use crate::install::format::pretty;
use crate::install::installation::{Installation, SETTINGS};
use crate::install::subscription::Subscription;
use std::path::PathBuf;

pub(super) const LAUNCHERS: [&str; 2] = ["run.sh", "run.ps1"];

/// Fetches one ref, and leaves no trace of it. `--depth` would make the user's repository shallow,
/// and `--filter` would write to its config.
const FETCH: &str = "-c fetch.writeCommitGraph=false fetch --quiet --no-tags --refmap= \
                     --no-write-fetch-head --no-auto-maintenance --no-recurse-submodules";

/// Each file with its text.
pub(crate) fn files(installation: &Installation<'_>) -> Vec<(PathBuf, String)> {
    let all: Vec<_> = installation
        .hooks
        .targets
        .iter()
        .flat_map(|profile| {
            let launched = profile
                .configs()
                .filter(|config| config.format.uses_launcher());
            launched.flat_map(move |config| installation.subscriptions(profile, config))
        })
        .collect();
    let (sh, powershell) = match installation.relay {
        Some(_) => (include_str!("relay.sh"), include_str!("relay.ps1")),
        None => (include_str!("run.sh"), include_str!("run.ps1")),
    };
    let files = [
        // A launcher with CRLF is slower, and differs from the one that `install` wrote.
        (".gitattributes", "* text eol=lf\n".to_owned()),
        (SETTINGS, pretty(installation.settings())),
        (LAUNCHERS[0], fill(sh, installation, &all, Language::Sh)),
        (
            LAUNCHERS[1],
            fill(powershell, installation, &all, Language::PowerShell),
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
        let kinds: &[Fallback] = match installation.relay {
            Some(_) => &[Fallback::Pass],
            None if may_deny => &[Fallback::Pass, Fallback::Tell, Fallback::Deny],
            None => &[Fallback::Pass, Fallback::Tell],
        };
        kinds.iter().map(move |kind| {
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
        .map(|one| match language {
            Language::Sh => format!(" | *:{}", one.spec.name),
            Language::PowerShell => format!(", '{}'", one.spec.name),
        })
        .collect();
    starts.sort();
    starts.dedup();
    let select = installation
        .hooks
        .binary
        .map(|binary| format!(" --bin {binary}"))
        .unwrap_or_default();
    let mut variables: Vec<_> = all
        .iter()
        .map(|one| {
            let name = one.profile.project_variable.unwrap_or("PWD");
            let assignment = assign("variable", &quote(name, language), language);
            (one.profile.host.to_string(), assignment)
        })
        .collect();
    variables.dedup();
    let relay = installation.relay.as_ref();
    let path = |path: Option<&PathBuf>| {
        quote(
            &path.map(|path| path.to_string_lossy()).unwrap_or_default(),
            language,
        )
    };
    let value = |placeholder: &str| match placeholder {
        "NAME" => installation.hooks.name.to_owned(),
        "BIN" => select.clone(),
        "FETCH" => FETCH.to_owned(),
        "STARTS" => starts.concat(),
        "ANSWERS" => arms(
            answers.clone().filter(|(_, script)| script != "exit 0"),
            language,
        ),
        "TRAITS" => arms(traits.clone(), language),
        "VARIABLES" => arms(variables.iter().cloned(), language),
        "SOURCES" => quote(
            installation.sources.as_deref().unwrap_or_default(),
            language,
        ),
        "CHECKOUT" => path(relay.map(|relay| &relay.checkout)),
        "GIT_DIR" => path(relay.map(|relay| &relay.git_dir)),
        other => unreachable!("no template has the placeholder {other}"),
    };
    fill_in(template, value)
}

/// Replaces each `@WORD@`. It makes one pass, so a user's text that holds such a word stays text.
pub(crate) fn fill_in(template: &str, value: impl Fn(&str) -> String) -> String {
    let template = template.replace("\r\n", "\n");
    let (mut filled, mut rest) = (String::new(), template.as_str());
    let is_word = |word: &str| {
        word.bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    };
    while let Some((before, after)) = rest.split_once('@') {
        filled += before;
        if let Some((word, after)) = after.split_once('@').filter(|(word, _)| is_word(word)) {
            filled += &value(word);
            rest = after;
        } else {
            filled.push('@');
            rest = after;
        }
    }
    filled + rest
}

fn assign(name: &str, value: &str, language: Language) -> String {
    match language {
        Language::Sh => format!("{name}={value}"),
        Language::PowerShell => format!("${name} = {value}"),
    }
}

/// The launcher's variables for this event. `None` if they all keep their defaults.
fn traits(one: &Subscription, language: Language) -> Option<String> {
    let wait = one.budget.wait.as_millis().div_ceil(1000);
    let is_mute = Fallback::Tell.script(one, language) == Fallback::Pass.script(one, language);
    let traits = [
        ("is_start", one.profile.reminds_at(one.spec.kind), 1),
        ("guard_waits", one.has_guard, wait.max(1)),
        ("is_required", one.is_required, 1),
        ("is_mute", is_mute, 1),
    ];
    let assignments: Vec<_> = traits
        .iter()
        .filter(|(_, holds, _)| *holds)
        .map(|(name, _, value)| assign(name, &value.to_string(), language))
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
