//! `list`.

use super::args::{Flags, Subcommand};
use super::terminal::{Cell, Tone, say, table, warn};
use crate::handler::{Declaration, FileOption, Handler, Hooks, Mode, Schedule};
use crate::host::Finding;
use crate::install::Result;
use serde_json::{Value, json};
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "list         Show the handlers (--json)",
    switches: &["json", "global"],
    options: &["host"],
    ..Subcommand::new("list", run)
};

#[expect(clippy::unnecessary_wraps, reason = "all commands have one signature")]
fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    if flags.has("json") {
        let handlers: Value = handlers(hooks, flags)
            .iter()
            .map(|(handler, hosts)| as_json(handler, hooks.mode_of(handler), hosts))
            .collect();
        say!(
            "{:#}",
            json!({ "version": 1, "name": hooks.name, "handlers": handlers })
        );
    } else {
        print(hooks, flags);
    }
    warn_of_libraries(hooks);
    Ok(ExitCode::SUCCESS)
}

pub(super) fn warn_of_libraries(hooks: &Hooks) {
    for Finding { problem, fix } in hooks.findings() {
        warn(&[format!("{problem}; {fix}")]);
    }
}

/// By event, then in the order in which they run; each with the chosen hosts that it runs on.
fn handlers(hooks: &Hooks, flags: &Flags) -> Vec<(&'static Handler, Vec<&'static str>)> {
    let mut all = hooks.select(|_| true);
    all.sort_by_key(|handler| handler.declaration.event);
    let hosts = |handler: &Handler| {
        let chosen = hooks
            .targets
            .iter()
            .filter(|profile| handler.hosts().contains(profile) && flags.includes(profile));
        chosen.map(|profile| profile.host.id()).collect::<Vec<_>>()
    };
    all.into_iter()
        .map(|handler| (handler, hosts(handler)))
        .filter(|(_, hosts)| !hosts.is_empty())
        .collect()
}

pub(super) fn print(hooks: &Hooks, flags: &Flags) {
    let row = |(handler, hosts): (&Handler, Vec<&str>)| -> [Cell; 6] {
        let Declaration {
            name,
            file,
            line,
            native_event,
            ..
        } = handler.declaration;
        [
            Cell(name.to_owned(), Some(Tone::Strong)),
            native_event.unwrap_or(handler.event().name()).into(),
            filters(&handler.declaration).into(),
            role(handler, hooks.mode_of(handler)).into(),
            hosts.join(",").into(),
            format!("{file}:{line}").into(),
        ]
    };
    let rows: Vec<_> = handlers(hooks, flags).into_iter().map(row).collect();
    if rows.is_empty() {
        say!("No handlers.");
    }
    table(&rows);
}

fn role(handler: &Handler, mode: Mode) -> &'static str {
    match handler.declaration.background {
        _ if mode == Mode::Warn => "warn",
        Some(Schedule::Every) => "background",
        Some(Schedule::Latest) => "background=latest",
        None if handler.is_guard() => "guard",
        None => "",
    }
}

fn filters(declaration: &Declaration) -> String {
    let all = [
        ("tool", declaration.tools.join("|")),
        ("native_tool", declaration.native_tools.join("|")),
        declaration.files.map_or(("", String::new()), |filter| {
            (filter.option.name(), filter.glob.to_owned())
        }),
        (
            "timeout",
            declaration
                .timeout
                .map(|timeout| format!("{timeout:?}"))
                .unwrap_or_default(),
        ),
    ];
    let set = all
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name}={value}"));
    set.collect::<Vec<_>>().join(" ")
}

fn as_json(handler: &Handler, mode: Mode, hosts: &[&str]) -> Value {
    let declaration = &handler.declaration;
    let glob = |option| {
        Some(
            declaration
                .files
                .filter(|filter| filter.option == option)?
                .glob,
        )
    };
    json!({
        "name": declaration.name,
        "module": declaration.module,
        "file": declaration.file,
        "line": declaration.line,
        "event": handler.event().name(),
        "native_event": declaration.native_event,
        "tools": declaration.tools,
        "native_tools": declaration.native_tools,
        "path": glob(FileOption::Path),
    "touches": glob(FileOption::Touches),
    "writes": glob(FileOption::Writes),
        "hosts": hosts,
        "guard": handler.is_guard(),
        "background": declaration.background.map(|schedule| match schedule {
            Schedule::Every => "every",
            Schedule::Latest => "latest",
        }),
        "mode": if mode == Mode::Warn { "warn" } else { "enforce" },
        "timeout_ms": declaration.timeout.map(|timeout| timeout.as_millis()),
    })
}
