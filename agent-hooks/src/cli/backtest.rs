//! `backtest`.

use super::args::{Flags, Subcommand};
use crate::backtest::{
    Backtest, Example, GuardReport, Progress, Report, Supervision, Verdict, can_test,
};
use crate::handler::{Handler, Hooks};
use crate::host::Roots;
use crate::install::Result;
use crate::install::installation::project_root;
use crate::runtime::PREFIX;
use crate::support::text::printable;
use serde_json::{Value, json};
use std::env;
use std::fs::File;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  backtest     Play past sessions' tool calls through the guards, and count what they would stop
      --since 30d | --handler NAME | --all-projects | --json",
    switches: &["all-projects", "json", "global"],
    options: &["host", "since", "handler"],
    ..Subcommand::new("backtest", run)
};

/// How many examples of a verdict are shown, unless `--handler` is given.
const FEW_EXAMPLES: usize = 3;
/// How many of the files that could not be read are shown.
const FEW_FILES: usize = 10;

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let home = env::home_dir().filter(|home| home.is_absolute());
    let backtest = Backtest {
        hooks,
        guards: guards(hooks, flags)?,
        hosts: flags.targeted(hooks),
        roots: Roots {
            project: project_root()?,
            home: home.ok_or("the home folder is unknown; set HOME")?,
        },
        all_projects: flags.has("all-projects"),
        since: since(flags.values("since").last().unwrap_or("30d"))?,
    };
    let supervision = Supervision::start(&backtest.guards).map_err(|error| error.to_string())?;
    // From here on, only the supervision's streams reach the user.
    let mut line = ProgressLine::on(supervision.stderr());
    let report = backtest.run(supervision, |progress| line.update(progress));
    line.erase();
    let written = report.and_then(|report| {
        let text = if flags.has("json") {
            for_terminal(&as_json(&backtest, &report))
        } else {
            as_lines(&backtest, &report, flags).join("\n")
        };
        supervision.stdout().write_all((text + "\n").as_bytes())
    });
    if let Err(error) = &written {
        let _ = writeln!(supervision.stderr(), "{PREFIX}error: {error}");
    }
    Ok(written.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn guards(hooks: &Hooks, flags: &Flags) -> Result<Vec<&'static Handler>> {
    if let Some(problem) = Hooks::link_problem() {
        return Err(problem.to_owned());
    }
    let mut guards = hooks.select(can_test);
    if guards.is_empty() {
        return Err(format!("`{}` has no guard of PreToolUse", hooks.name));
    }
    let known: Vec<_> = guards.iter().map(|guard| guard.declaration.name).collect();
    let wanted: Vec<_> = flags.values("handler").collect();
    if let Some(name) = wanted.iter().find(|name| !known.contains(name)) {
        let known = known.join(", ");
        return Err(format!(
            "`{name}` is not one of the guards of PreToolUse: {known}"
        ));
    }
    guards.retain(|guard| wanted.is_empty() || wanted.contains(&guard.declaration.name));
    Ok(guards)
}

fn since(age: &str) -> Result<SystemTime> {
    let age = humantime::parse_duration(age)
        .map_err(|_| format!("`--since` takes an age such as 30d or 12h, and not `{age}`"))?;
    let start = SystemTime::now().checked_sub(age);
    Ok(start.unwrap_or(UNIX_EPOCH).max(UNIX_EPOCH))
}

/// The handlers that can stop something, and that a backtest cannot run.
fn untested(hooks: &Hooks) -> Vec<&'static str> {
    let can_stop =
        |handler: &Handler| handler.is_guard() || handler.event().is_guarded() && handler.replies();
    let handlers = hooks.select(|handler| can_stop(handler) && !can_test(handler));
    handlers.iter().map(|it| it.declaration.name).collect()
}

/// One line on a terminal that is written over. Elsewhere it writes nothing.
struct ProgressLine<'a> {
    terminal: Option<&'a File>,
    next: Instant,
    width: usize,
}

impl<'a> ProgressLine<'a> {
    fn on(stream: &'a File) -> Self {
        Self {
            terminal: stream.is_terminal().then_some(stream),
            next: Instant::now(),
            width: 0,
        }
    }

    fn update(&mut self, progress: Progress) {
        if let Some(mut terminal) = self.terminal.filter(|_| Instant::now() >= self.next) {
            let percent = progress.bytes_done * 100 / progress.bytes.max(1);
            let calls = counted(progress.calls, "call");
            let text = format!("Reading transcripts: {percent}%, {calls}");
            let _ = write!(terminal, "\r{text}");
            self.width = self.width.max(text.len());
            self.next = Instant::now() + Duration::from_millis(100);
        }
    }

    fn erase(self) {
        if let Some(mut terminal) = self.terminal {
            let _ = write!(terminal, "\r{}\r", " ".repeat(self.width));
        }
    }
}

fn as_lines(backtest: &Backtest<'_>, report: &Report, flags: &Flags) -> Vec<String> {
    let hosts = report.hosts.iter();
    let hosts = hosts.map(|host| format!("{} {}", host.host, host.calls));
    let mut lines = vec![format!(
        "The guards would have stopped {} of {} in {} since {}.",
        report.stopped,
        counted(report.calls, "call"),
        counted(report.sessions() as u64, "session"),
        minute(backtest.since),
    )];
    if !report.hosts.is_empty() {
        lines.push(format!(
            "Calls by host: {}",
            hosts.collect::<Vec<_>>().join(", ")
        ));
    }
    if report.calls == 0 {
        lines.push("To look further, use `--since` or `--all-projects`.".to_owned());
    } else {
        let is_chosen = flags.values("handler").next().is_some();
        let examples = if is_chosen { usize::MAX } else { FEW_EXAMPLES };
        lines.push(String::new());
        lines.extend(
            report
                .guards
                .iter()
                .flat_map(|it| guard_lines(it, examples)),
        );
    }
    lines.push(String::new());
    for unread in report.unread.iter().take(FEW_FILES) {
        let path = unread.path.as_ref().map(|path| path.display().to_string());
        let what = path.unwrap_or_else(|| unread.host.name().to_owned());
        lines.push(format!("Could not read {what}: {}.", unread.cause));
    }
    if let more @ 1.. = report.unread.len().saturating_sub(FEW_FILES) {
        lines.push(format!("Could not read {more} more; `--json` lists them."));
    }
    if let names @ [_, ..] = &untested(backtest.hooks)[..] {
        let names = names.join(", ");
        lines.push(format!("Only guards of PreToolUse ran, and not: {names}."));
    }
    lines.push("No past command was run. Guards that look at files or git saw today's.".to_owned());
    lines.iter().map(|line| printable(line)).collect()
}

fn guard_lines(guard: &GuardReport, examples: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "{} would have stopped {} of {}",
        guard.name,
        guard.stopped(),
        counted(guard.matched, "matching call"),
    )];
    for (&verdict, tally) in &guard.tallies {
        lines.push(format!("  {} {}", verdict.word(), guard.count(verdict)));
        let mut last_reason = None;
        for example in tally.examples.iter().take(examples) {
            let reason = example.reason.as_ref();
            if reason != std::mem::replace(&mut last_reason, reason) {
                lines.extend(reason.map(|reason| format!("    {}", shortened(reason))));
            }
            let (time, subject) = (minute(example.time), shortened(&subject(example)));
            lines.push(format!("      {time}  {:7}  {subject}", example.host));
        }
    }
    lines
}

fn subject(example: &Example) -> String {
    let files = || format!("{} {}", example.tool, example.paths.join(" "));
    example.command.clone().unwrap_or_else(files)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(160) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.trim_end().to_owned(),
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn second(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

fn minute(time: SystemTime) -> String {
    format!("{:.16} UTC", second(time).replace('T', " "))
}

fn as_json(backtest: &Backtest<'_>, report: &Report) -> Value {
    let hosts = report.hosts.iter().map(
        |it| json!({ "host": it.host.id(), "sessions": it.sessions.len(), "calls": it.calls }),
    );
    let unread = report.unread.iter().map(|unread| {
        let path = unread.path.as_ref().map(|path| path.to_string_lossy());
        json!({ "host": unread.host.id(), "path": path, "cause": unread.cause })
    });
    json!({
        "version": 1,
        "since": second(backtest.since),
        "sessions": report.sessions(),
        "calls": report.calls,
        "stopped": report.stopped,
        "hosts": hosts.collect::<Value>(),
        "guards": report.guards.iter().map(guard_json).collect::<Value>(),
        "untested": untested(backtest.hooks),
        "unread": unread.collect::<Value>(),
    })
}

fn guard_json(guard: &GuardReport) -> Value {
    let examples = guard.tallies.iter().flat_map(|(verdict, tally)| {
        tally.examples.iter().map(|example| {
            json!({
                "decision": verdict.decision(),
            "failed": *verdict == Verdict::Failed,
                "time": second(example.time),
                "host": example.host.id(),
                "session": example.session,
                "native_tool": example.tool,
                "command": example.command,
                "paths": example.paths,
                "reason": example.reason,
            })
        })
    });
    let answered = guard.tallies.keys().filter(|it| **it != Verdict::Failed);
    let decisions = answered.map(|&it| (it.decision().word(), guard.count(it)));
    json!({
        "name": guard.name,
        "matched": guard.matched,
        "stopped": guard.stopped(),
        "decisions": decisions.collect::<Value>(),
        "failures": guard.count(Verdict::Failed),
        "examples": examples.collect::<Value>(),
    })
}

/// JSON allows some characters in a string that a terminal acts on. This escapes them too.
fn for_terminal(json: &Value) -> String {
    let escape = |letter: char| match letter.to_string() {
        text if printable(&text) == text => text,
        _ => format!("\\u{:04x}", u32::from(letter)),
    };
    json.to_string().chars().map(escape).collect()
}
