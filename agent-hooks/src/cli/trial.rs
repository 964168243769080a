//! `try`.

use super::args::{Flags, Subcommand};
use super::terminal::{Tone, say};
use crate::event::Host;
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::installation::project_root;
use crate::reply::Decision;
use crate::runtime::PREFIX;
use crate::testing::{HostRun, Scene, Session};
use std::path::Path;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  try          Play something through every host, and show the answers
      shell COMMAND | write PATH [TEXT] | edit PATH [OLD NEW] | read PATH
      prompt TEXT | stop | start | payload FILE_OR_FOLDER",
    options: &["host"],
    takes_words: true,
    ..Subcommand::new("try", run)
};

const USAGE: &str = "`try` takes one of: shell 'COMMAND', write PATH [TEXT], edit PATH [OLD NEW], read PATH, \
                     prompt 'TEXT', stop, start, payload FILE_OR_FOLDER";

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let session = Session::try_new(hooks)
        .map_err(|error| error.to_string())?
        .project(project_root()?);
    // A path is typed from where the user stands, and a scene's starts at the project's root.
    let absolute = |path: &str| {
        std::path::absolute(path)
            .map_or_else(|_| path.to_owned(), |path| path.display().to_string())
    };
    let words: Vec<_> = flags.words.iter().map(String::as_str).collect();
    let runs = match words[..] {
        ["shell", command] => session.try_play(&Scene::shell(command)),
        ["write", path, ref text @ ..] if text.len() < 2 => {
            session.try_play(&Scene::write(absolute(path), text.concat()))
        }
        ["edit", path] => session.try_play(&Scene::edit(absolute(path), "old", "new")),
        ["edit", path, old, new] => session.try_play(&Scene::edit(absolute(path), old, new)),
        ["read", path] => session.try_play(&Scene::read(absolute(path))),
        ["prompt", text] => session.try_play(&Scene::prompt(text)),
        ["stop"] => session.try_play(&Scene::stop()),
        ["start"] => session.try_play(&Scene::session_start()),
        ["payload", path] => session.try_replay(Path::new(path)),
        _ => return Err(USAGE.to_owned()),
    };
    let mut runs = runs.map_err(|error| error.to_string())?;
    runs.retain(|run| {
        flags.hosts.is_empty()
            || flags
                .hosts
                .iter()
                .any(|profile| Some(profile.host) == run.host)
    });
    if runs.is_empty() {
        return Err("the chosen hosts have nothing like that".to_owned());
    }
    runs.iter().for_each(print);
    Ok(if runs.iter().any(has_failed) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn has_failed(HostRun { output, .. }: &HostRun) -> bool {
    output.failed
        || output
            .background
            .iter()
            .any(|(_, report)| report.failure.is_some())
}

fn print(
    HostRun {
        host, file, output, ..
    }: &HostRun,
) {
    let decision = match &output.answer.decision {
        Decision::Deny(reason) => format!("{}: {reason}", Tone::Bad.paint("deny")),
        Decision::Ask(reason) => format!("{}: {reason}", Tone::Caution.paint("ask")),
        Decision::KeepWorking(reason) => {
            format!("{}: {reason}", Tone::Caution.paint("keep working"))
        }
        Decision::Approve => Tone::Good.paint("approve"),
        Decision::Pass if output.failed => Tone::Bad.paint("failed"),
        Decision::Pass if output.answer.rewrite.is_some() => Tone::Caution.paint("rewrite"),
        Decision::Pass => Tone::Good.paint("pass"),
    };
    say!(
        "{}  {decision}",
        Tone::Strong.paint(&format!("{:7}", host.map_or("unknown", Host::id)))
    );
    let or = |text: String, instead: &str| {
        if text.is_empty() {
            instead.to_owned()
        } else {
            text
        }
    };
    let none = if output.background.is_empty() {
        "none matched"
    } else {
        "none before the answer"
    };
    let details = [
        (
            "file",
            file.as_ref()
                .map(|file| file.display().to_string())
                .unwrap_or_default(),
        ),
        ("handlers", or(output.ran.join(", "), none)),
        ("stdout", or(output.stdout.clone(), "nothing")),
        ("stderr", output.stderr.replace(PREFIX, "")),
        ("exit", output.code.to_string()),
    ];
    for (label, text) in details {
        for line in text.lines() {
            say!("  {label:8} {line}");
        }
    }
    for (name, report) in &output.background {
        say!("  {:8} `{name}` ran in the background", "then");
        for (label, text) in report.parts() {
            for line in text.lines() {
                say!("  {label:8} {line}");
            }
        }
    }
}
