//! `try`.

use super::args::{Flags, Subcommand};
use super::terminal::{Tone, say};
use crate::event::{DecisionKind, Host};
use crate::handler::Hooks;
use crate::install::Result;
use crate::install::installation::project_root;
use crate::runtime::PREFIX;
use crate::testing::{HostRun, Scene, Session};
use std::path::Path;
use std::process::ExitCode;

pub(super) const COMMAND: Subcommand = Subcommand {
    help: "\
  try          Play something through every host, and show the answers
      shell COMMAND | write PATH [TEXT] | edit PATH [OLD NEW] | read PATH
      search PATTERN [FOLDER] | fetch URL | prompt TEXT | stop | start
      payload FILE_OR_FOLDER
      --output TEXT  The tool has run, and has printed this",
    switches: &["global"],
    options: &["host", "output"],
    takes_words: true,
    ..Subcommand::new("try", run)
};

const USAGE: &str = "`try` takes one of: shell 'COMMAND', write PATH [TEXT], edit PATH [OLD NEW], \
                     read PATH, search PATTERN [FOLDER], fetch URL, prompt 'TEXT', stop, start, \
                     payload FILE_OR_FOLDER";

/// `output` is what the tool printed, if it has run.
fn scene(words: &[&str], output: Option<&str>) -> Result<Scene> {
    // A path is typed from where the user stands, and a scene's starts at the project's root.
    let absolute = |path: &str| {
        std::path::absolute(path)
            .map_or_else(|_| path.to_owned(), |path| path.display().to_string())
    };
    let call = match *words {
        ["shell", command] => Scene::shell(command),
        ["write", path, ref text @ ..] if text.len() < 2 => {
            Scene::write(absolute(path), text.concat())
        }
        ["edit", path] => Scene::edit(absolute(path), "old", "new"),
        ["edit", path, old, new] => Scene::edit(absolute(path), old, new),
        ["read", path] => Scene::read(absolute(path)),
        ["search", pattern] => Scene::search(pattern, absolute(".")),
        ["search", pattern, folder] => Scene::search(pattern, absolute(folder)),
        ["fetch", url] => Scene::fetch(url),
        _ if output.is_some() => return Err(format!("`--output` is for a tool call; {USAGE}")),
        ["prompt", text] => Scene::prompt(text),
        ["stop"] => Scene::stop(),
        ["start"] => Scene::session_start(),
        _ => return Err(USAGE.to_owned()),
    };
    Ok(match output {
        Some(text) => call.output(text),
        None => call,
    })
}

fn run(hooks: &Hooks, flags: &Flags) -> Result<ExitCode> {
    let words: Vec<_> = flags.words.iter().map(String::as_str).collect();
    let folder = match words.first() {
        Some(&"shell") => ".".into(),
        _ => project_root()?,
    };
    let session = Session::try_new(hooks)
        .map_err(|error| error.to_string())?
        .project(folder);
    let runs = match (&words[..], flags.values("output").last()) {
        (["payload", path], None) => session.try_replay(Path::new(path)),
        (words, output) => session.try_play(&scene(words, output)?),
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
    let (kind, reason) = output.answer.summary();
    let word = kind.word().replace('_', " ");
    let decision = match kind {
        DecisionKind::Pass if output.failed => Tone::Bad.paint("failed"),
        DecisionKind::Pass | DecisionKind::Approve => Tone::Good.paint(&word),
        DecisionKind::Deny | DecisionKind::Halt => Tone::Bad.paint(&word),
        _ => Tone::Caution.paint(&word),
    } + &reason
        .map(|reason| format!(": {reason}"))
        .unwrap_or_default();
    let handlers: Vec<_> = output.runs.iter().map(ToString::to_string).collect();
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
        ("handlers", or(handlers.join("\n"), none)),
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
