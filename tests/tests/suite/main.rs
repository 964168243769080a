//! The pipeline, from a payload to an answer, mostly through the hook binaries in `src/bin`.

mod command_line;
mod crates;
mod decoding;
mod detection;
mod failures;
mod filters;
mod guarded;
mod hosts;
mod imports;
mod in_process;
mod input;
mod journal;
mod merging;
mod native;
mod output;
mod paths;
mod replies;
mod retries;
#[cfg(unix)]
mod signals;
mod streams;
mod texts;

use agent_hooks_tests::{Hook, Ran, Sandbox};
use serde_json::Value;
use std::collections::BTreeSet;

// For the handlers in `in_process`.
agent_hooks::hooks_library!(hosts = [claude, cursor, codex]);

const CLAUDE_ONLY: &str = env!("CARGO_BIN_EXE_claude_only");
const FIRST_EXAMPLE: &str = env!("CARGO_BIN_EXE_first_example");
const REPORTER: &str = env!("CARGO_BIN_EXE_reporter");
const SCRIPTED: &str = env!("CARGO_BIN_EXE_scripted");

/// The scripted binary, with a script for each of some handlers.
fn scripted(sandbox: &Sandbox, scripts: &[(&str, &str)]) -> Hook {
    scripts
        .iter()
        .fold(sandbox.hook(SCRIPTED), |hook, (handler, script)| {
            hook.env(handler, script)
        })
}

/// One run of the scripted binary, in a sandbox of its own.
#[track_caller]
fn play(scripts: &[(&str, &str)], payload: impl Into<Vec<u8>>) -> Ran {
    scripted(&Sandbox::default(), scripts).run(payload)
}

/// What the reporter's handlers saw.
#[derive(Debug)]
struct Seen {
    /// `null` if the event was not delivered.
    event: Value,
    filters: BTreeSet<String>,
}

impl Seen {
    #[track_caller]
    fn from(ran: &Ran) -> Self {
        assert_eq!(ran.code, 0, "{ran:#?}");
        let (events, filters): (Vec<_>, _) = ran
            .lines()
            .into_iter()
            .partition(|line| line.starts_with('{'));
        assert!(events.len() <= 1, "{ran:#?}");
        Self {
            event: events
                .first()
                .map_or(Value::Null, |line| line.parse().unwrap()),
            filters: filters.into_iter().map(str::to_owned).collect(),
        }
    }

    #[track_caller]
    fn of(payload: impl Into<Vec<u8>>) -> Self {
        Self::from(&Sandbox::default().hook(REPORTER).run(payload))
    }
}

/// The lines of a table in a text file, without comments.
fn rows(table: &str) -> impl Iterator<Item = &str> {
    table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}
