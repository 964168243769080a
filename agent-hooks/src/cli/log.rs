//! `log`.

use super::args::{Flags, Subcommand};
use super::terminal::{Cell, Tone, say, table};
use crate::event::path::{normalize_folder, within};
use crate::event::project::git_top;
use crate::handler::Hooks;
use crate::install::Result;
use crate::runtime::journal::{Entry, HandlerEntry, Reader, Summary};
use crate::support::text::printable;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  log          Show what the hooks have decided in this project (--all-projects, --json)
      --since 2d | --denied | --handler NAME | --session ID
      --follow       Keep printing new entries
      --summary      Show counts, failures and times by handler",
    switches: &[
        "denied",
        "follow",
        "json",
        "summary",
        "all-projects",
        "global",
    ],
    options: &["host", "since", "handler", "session"],
    ..Subcommand::new("log", run)
};

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    if flags.has("summary") && flags.has("follow") {
        return Err("`--summary` and `--follow` do not go together".to_owned());
    }
    let (filter, mut reader) = (Filter::new(flags)?, Reader::new(hooks.name));
    loop {
        let mut entries = reader.read().map_err(|error| error.to_string())?;
        entries.retain(|entry| filter.keeps(entry));
        if flags.has("summary") {
            print_summary(&entries, flags);
            break;
        }
        let format = if flags.has("json") { as_json } else { as_text };
        let text: String = entries.iter().map(format).collect();
        // A reader such as `head` may have seen enough.
        if io::stdout().write_all(text.as_bytes()).is_err() {
            break;
        } else if !flags.has("follow") {
            if entries.is_empty() && !flags.has("json") {
                say!("The journal has no such entries.");
            }
            break;
        }
        std::thread::sleep(Duration::from_millis(250));
    }
    Ok(ExitCode::SUCCESS)
}

struct Filter<'a> {
    flags: &'a Flags,
    since: Option<SystemTime>,
    project: Option<String>,
}

impl<'a> Filter<'a> {
    fn new(flags: &'a Flags) -> Result<Self> {
        let since = flags.values("since").last().map(|text| {
            let problem =
                |_| format!("`--since` takes a length of time such as 2d or 30m, not `{text}`");
            let length = humantime::parse_duration(text).map_err(problem)?;
            Ok::<_, String>(SystemTime::now().checked_sub(length))
        });
        let here = std::env::current_dir()
            .map_err(|error| format!("the current directory cannot be read: {error}"))?;
        let here = normalize_folder(&here.to_string_lossy(), "/");
        Ok(Self {
            flags,
            since: since.transpose()?.flatten(),
            project: (!flags.has("all-projects")).then(|| git_top(&here).unwrap_or(here)),
        })
    }

    fn keeps(&self, entry: &Entry) -> bool {
        let flags = self.flags;
        let is_given = |option, test: &dyn Fn(&str) -> bool| {
            flags.values(option).next().is_none() || flags.values(option).any(test)
        };
        let is_named = |handler: &HandlerEntry| is_given("handler", &|name| name == handler.name);
        let is_denial = |decision: &str| matches!(decision, "deny" | "halt");
        let has_handler = || {
            let mut named = entry.handlers().into_iter().filter(is_named);
            named.any(|handler| {
                if flags.has("denied") {
                    is_denial(&handler.decision)
                } else {
                    handler.is_notable()
                }
            })
        };
        let has_host = |id: String| flags.hosts.iter().any(|profile| profile.host.id() == id);
        self.since.is_none_or(|since| entry.time >= since)
            && self.has_project(entry)
            && (flags.hosts.is_empty() || entry.text("host").is_some_and(has_host))
            && is_given("session", &|id| {
                entry.text("session").is_some_and(|own| own.starts_with(id))
            })
            && match (flags.values("handler").next(), flags.has("denied")) {
                (None, false) => true,
                (None, true) => {
                    entry.text("decision").as_deref().is_some_and(is_denial) || has_handler()
                }
                (Some(_), _) => has_handler(),
            }
    }

    /// A call whose payload could not be read has no project, and may be this one's.
    fn has_project(&self, entry: &Entry) -> bool {
        let (Some(project), Some(folder)) = (&self.project, entry.text("project")) else {
            return true;
        };
        within(&normalize_folder(&folder, "/"), project).is_some()
    }
}

/// JSON escapes the ASCII control characters, and this escapes the others that a terminal obeys.
fn as_json(entry: &Entry) -> String {
    let mut line = String::new();
    for letter in entry.json().chars() {
        if letter.is_control() {
            line.extend(["\\u", &format!("{:04x}", u32::from(letter))]);
        } else {
            line.push(letter);
        }
    }
    line + "\n"
}

fn as_text(entry: &Entry) -> String {
    let field = |key| printable(&entry.text(key).unwrap_or_default());
    let subject = entry
        .text("command")
        .unwrap_or_else(|| entry.paths().join(" "));
    let decision = field("decision");
    let tone = match decision.as_str() {
        "pass" | "approve" => Tone::Good,
        "deny" | "halt" => Tone::Bad,
        _ => Tone::Caution,
    };
    let time = humantime::format_rfc3339_seconds(entry.time).to_string();
    let mut head = [
        time,
        field("host"),
        tone.paint(&decision),
        field("event"),
        field("native_tool"),
        printable(&subject),
    ]
    .to_vec();
    head.retain(|part| !part.is_empty());
    let mut lines = vec![head.join("  ")];
    lines.extend(
        entry
            .handlers()
            .iter()
            .filter(|handler| handler.is_notable())
            .map(describe),
    );
    if entry.text("crashed").is_none() {
        lines.extend(
            entry
                .text("error")
                .map(|error| format!("failed: {}", printable(&error))),
        );
    }
    lines.join("\n    ") + "\n"
}

fn describe(handler: &HandlerEntry) -> String {
    let HandlerEntry { name, decision, .. } = handler;
    let what = match (&handler.error, &handler.reason) {
        (Some(error), _) => format!("failed: {error}"),
        (None, reason) => {
            let would = if handler.is_trial && decision != "pass" {
                "would "
            } else {
                ""
            };
            let reason = reason
                .as_ref()
                .map(|reason| format!(": {reason}"))
                .unwrap_or_default();
            format!("{would}{decision}{reason}")
        }
    };
    printable(&format!("{name} ({}) {what}", millis(handler.duration)))
}

fn millis(duration: Duration) -> String {
    format!("{:.1} ms", duration.as_secs_f64() * 1000.0)
}

fn print_summary(entries: &[Entry], flags: &Flags) {
    let mut summaries = Summary::by_handler(entries);
    if flags.values("handler").next().is_some() {
        summaries.retain(|name, _| flags.values("handler").any(|wanted| wanted == name));
    }
    if flags.has("json") {
        let handlers: Vec<_> = summaries
            .iter()
            .map(|(name, summary)| summary.to_json(name))
            .collect();
        return say!(
            "{:#}",
            serde_json::json!({ "version": 1, "handlers": handlers })
        );
    }
    let heading = [
        "handler",
        "recorded",
        "decisions",
        "failures",
        "median",
        "slowest",
    ];
    let mut rows = vec![heading.map(|word| Cell(word.to_owned(), Some(Tone::Strong)))];
    rows.extend(summaries.iter().map(|(name, summary)| {
        let given = summary
            .decisions
            .iter()
            .map(|(decision, count)| format!("{count} {decision}"));
        let tried = summary
            .would
            .iter()
            .map(|(decision, count)| format!("{count} would {decision}"));
        let decisions = given.chain(tried);
        let cells = [
            name.clone(),
            summary.durations.len().to_string(),
            decisions.collect::<Vec<_>>().join(", "),
            summary.failures.to_string(),
            millis(summary.median()),
            millis(summary.slowest()),
        ];
        cells.map(|text| printable(&text).into())
    }));
    table(&rows);
}
