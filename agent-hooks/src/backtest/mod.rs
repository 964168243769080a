//! Plays the tool calls of past sessions through today's guards.

mod history;
mod report;
mod supervision;

pub(crate) use report::{Example, GuardReport, Report, Verdict};
pub(crate) use supervision::Supervision;

use crate::event::{Kind, ToolCall};
use crate::handler::{Handler, Hooks};
use crate::host::{Profile, Roots};
use crate::runtime::Rehearsal;
use crate::support::fs::temporary;
use history::{Archived, History};
use std::io;
use std::time::SystemTime;

/// What to play, and through which guards.
pub(crate) struct Backtest<'a> {
    pub(crate) hooks: &'a Hooks,
    pub(crate) guards: Vec<&'static Handler>,
    pub(crate) hosts: Vec<&'static Profile>,
    pub(crate) roots: Roots,
    /// Whether sessions count that started outside the project.
    pub(crate) all_projects: bool,
    pub(crate) since: SystemTime,
}

/// How far a backtest has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub(crate) calls: u64,
    pub(crate) bytes_done: u64,
    pub(crate) bytes: u64,
}

/// Whether the handler can be backtested. Transcripts do not say which calls needed permission.
pub(crate) fn can_test(handler: &Handler) -> bool {
    handler.is_guard() && handler.event() == Kind::PreToolUse
}

impl Backtest<'_> {
    /// `on_progress` is called for each call and each file.
    pub(crate) fn run(
        &self,
        supervision: &Supervision,
        mut on_progress: impl FnMut(Progress),
    ) -> io::Result<Report> {
        let state = temporary(0o700).tempdir()?;
        let mut report = Report::new(&self.guards);
        let files = self.files(&mut report);
        let project = (!self.all_projects).then_some(&*self.roots.project);
        let mut history = History::new(project, self.since);
        let (mut bytes_done, bytes) = (0, files.iter().map(|file| file.size).sum());
        for file in &files {
            let mut progress = |calls, offset| {
                on_progress(Progress {
                    calls,
                    bytes_done: bytes_done + offset,
                    bytes,
                });
            };
            let read = history.read(file, |call, offset, time| {
                let state_dir = Some(state.path().to_owned());
                let call = call.into_event((&file.path, offset), self.hooks.name, state_dir);
                self.play(file.profile, &call, time, supervision, &mut report);
                progress(report.calls, offset);
            });
            if let Err(cause) = read {
                report.could_not_read(file.profile.host, Some(&file.path), &cause);
            }
            progress(report.calls, file.size);
            bytes_done += file.size;
        }
        Ok(report)
    }

    /// Oldest first, so that a call counts for its own session and not for a fork of it.
    fn files(&self, report: &mut Report) -> Vec<Archived> {
        let mut files = Vec::new();
        for profile in &self.hosts {
            files.extend(history::list(profile, &self.roots, report));
        }
        files.retain(|file| file.modified >= self.since);
        files.sort_by_key(|file| (file.created, file.modified));
        files
    }

    fn play(
        &self,
        profile: &'static Profile,
        call: &ToolCall,
        time: SystemTime,
        supervision: &Supervision,
        report: &mut Report,
    ) {
        let Some(spec) = profile.event(Kind::PreToolUse) else {
            return;
        };
        let is_due = |guard: &Handler| guard.hosts().contains(profile) && guard.may_want(call);
        let mut rehearsal = Rehearsal::new(self.hooks, profile, spec, call);
        let answers = supervision.run(is_due, |guard| rehearsal.ask(guard));
        report.add(call, time, answers);
    }
}
