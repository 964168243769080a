//! The first half of a run: reading the payload, and finding whom to answer about what.

use super::args::Args;
use super::delivery::Delivery;
use super::environment::Environment;
use super::resolve::{self, Via};
use super::{Outcome, Output, Route, Stage, input};
use crate::adapter::{Profile, Row};
use crate::event::Host;
use crate::handler::deadline::Budget;
use crate::handler::{Handler, Hooks};
use crate::hosts::registry;
use crate::json::{Document, Json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{fs, process};

/// Hosts write the payload at once, so one that takes this long is not coming.
const INPUT_DEADLINE: Duration = Duration::from_secs(10);

/// Gives what the user should hear about the installation when a session starts.
pub(crate) type SessionCheck = fn(&Hooks, &'static Profile) -> Vec<String>;

pub(super) struct Request<'a> {
    pub(super) hooks: &'a Hooks,
    pub(super) host: Option<Host>,
    pub(super) args: Args,
    pub(super) environment: Environment,
    pub(super) state_dir: Option<PathBuf>,
    pub(super) session_check: Option<SessionCheck>,
}

pub(super) fn answer(request: Request<'_>, stage: &mut dyn Stage) -> Output {
    let mut outcome = Outcome::default();
    outcome.uniform_exit_codes = request.args.uniform_exit_codes;
    outcome.is_debugging = request.environment.debug;
    for warning in &request.args.warnings {
        outcome.warn(warning);
    }
    let mut run = Run {
        request,
        stage,
        outcome,
        started: Instant::now(),
        guards: Vec::new(),
    };
    if let Err(cause) = run.steps() {
        run.outcome
            .fail(&blame(&run.guards, &cause), !run.guards.is_empty());
    }
    run.outcome.finish()
}

struct Run<'a> {
    request: Request<'a>,
    stage: &'a mut dyn Stage,
    outcome: Outcome,
    started: Instant,
    /// The guards that are due, as far as is known.
    guards: Vec<&'static Handler>,
}

impl Run<'_> {
    fn steps(&mut self) -> Result<(), String> {
        let Request { host, args, .. } = &self.request;
        let named_id = host
            .map(|host| (host.id().to_owned(), Via::Option))
            .or_else(|| Some((args.host.clone()?, Via::Argv)));
        let named = named_id
            .as_ref()
            .and_then(|(id, via)| Some((registry::find(id)?, *via)));
        let document = self.read(named.map(|(profile, _)| profile));
        if let (Some((id, _)), None) = (&named_id, named) {
            return Err(self.not_targeted(&format!("`{id}` is not a known host")));
        }
        let document = Arc::new(document?);
        let payload = document.root();

        let (profile, via) = resolve::host(named, payload).ok_or_else(|| {
            let targets = self.request.hooks.targets.ids();
            format!(
                "could not detect host from stdin (scores: {}); pass --host with one of: {targets}",
                resolve::scores(payload)
            )
        })?;
        self.outcome.debug(|| {
            format!(
                "host={} via={} scores={}",
                profile.host,
                via.word(),
                resolve::scores(payload)
            )
        });
        let name = resolve::event_name(profile, payload, self.request.args.event.as_deref());
        let row = name.as_deref().and_then(|name| resolve::row(profile, name));
        if let Some(folder) = self.request.environment.record_in.clone() {
            self.record(&folder, profile, row, payload);
        }

        // Under an import, a host that is not targeted gets the guards of the one that is.
        let targets = self.request.hooks.targets;
        let configured_for = named.map_or(profile, |(flagged, _)| flagged);
        let author = if targets.contains(profile) {
            profile
        } else {
            configured_for
        };
        self.aim(profile, row, author);
        if !targets.contains(author) {
            return Err(self.not_targeted(&format!("{} is not a target", author.host)));
        }
        self.prepare("examining the event");
        match (row, name) {
            (Some(row), _) => {
                let delivery = Delivery {
                    request: &self.request,
                    profile,
                    author,
                    configured_for,
                    outcome: &mut self.outcome,
                };
                delivery.run(row, payload, self.started, self.stage);
            }
            (None, Some(name)) => self.unknown_event(profile, &name, payload)?,
            (None, None) => return Err("the payload names no event; pass --event".to_owned()),
        }
        Ok(())
    }

    /// A new event is normal. One that contradicts the command line means that hooks are off.
    fn unknown_event(
        &mut self,
        profile: &Profile,
        name: &str,
        payload: Json<'_>,
    ) -> Result<(), String> {
        self.outcome.debug(|| format!("unknown event={name}"));
        let flag = self.request.args.event.as_deref();
        let hint = match resolve::proven(payload).filter(|real| real.host != profile.host) {
            Some(real) if !self.request.hooks.targets.contains(real) => {
                self.aim(real, resolve::row(real, name), real);
                return Err(self.not_targeted(&format!("{} is not a target", real.host)));
            }
            Some(real) => format!("the payload needs `--host {}`", real.host),
            None => match flag.and_then(|flag| resolve::row(profile, flag)) {
                Some(row) => format!("this entry is for `{}`", row.name),
                None => return Ok(()),
            },
        };
        self.outcome.warn(&format!(
            "{} has no event `{name}`, so no hook ran; {hint}",
            profile.host
        ));
        Ok(())
    }

    /// Until the payload is in, the command line is all that says whom to answer.
    fn read(&mut self, named: Option<&'static Profile>) -> Result<Document, String> {
        let mut limit = INPUT_DEADLINE;
        if let Some(profile) = named {
            let row = self
                .request
                .args
                .event
                .as_deref()
                .and_then(|name| resolve::row(profile, name));
            self.aim(profile, row, profile);
            limit = row.map_or(limit, |row| {
                Budget::new(profile, row, &self.guards).total.min(limit)
            });
        }
        self.prepare("reading the input");
        self.stage.watch(None, limit);
        let max_bytes = self.request.hooks.max_bytes;
        match self.request.args.payload.take() {
            Some(bytes) => input::read(&bytes[..], max_bytes),
            None => self.stage.read(max_bytes),
        }
    }

    /// Sets what to answer if `work`, which is ours and no handler's, never ends.
    fn prepare(&mut self, work: &str) {
        self.stage.prepare(&|cause| {
            let cause = blame(&self.guards, &format!("{work} {cause}"));
            self.outcome.failed_with(&cause, !self.guards.is_empty())
        });
    }

    /// Directs the answer at `profile`, with the handlers written for `author`.
    fn aim(&mut self, profile: &'static Profile, row: Option<&'static Row>, author: &Profile) {
        let hooks = self.request.hooks;
        self.guards = row
            .map(|row| hooks.for_row(author, row))
            .unwrap_or_default();
        self.guards.retain(|handler| handler.is_guard());
        let errors_block = match row {
            _ if !hooks.targets.contains(author) => profile.errors_block,
            Some(row) => {
                profile.errors_block || profile.setup.fails_closed(row, !self.guards.is_empty())
            }
            // It may be a guarded event, and then a denial is meant.
            None => profile.errors_block && hooks.select(Handler::is_guard).is_empty(),
        };
        self.outcome.route = Some(Route {
            profile,
            row,
            errors_block,
        });
        if self.request.environment.switched_off {
            self.guards.clear();
        }
    }

    fn record(&mut self, folder: &Path, profile: &Profile, row: Option<&Row>, payload: Json<'_>) {
        let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let name = format!(
            "{}.{}.{time}-{}.json",
            profile.host,
            row.map_or("unknown", |row| row.name),
            process::id()
        );
        let saved = fs::create_dir_all(folder)
            .and_then(|()| crate::files::replace(&folder.join(name), payload.bytes(), Some(0o600)));
        if let Err(error) = saved {
            self.outcome.warn(&format!(
                "the payload cannot be recorded in {}: {error}",
                folder.display()
            ));
        }
    }

    fn not_targeted(&self, problem: &str) -> String {
        let hooks = self.request.hooks;
        format!(
            "{problem}, so no hook ran; `{}` targets {} (see `hosts` in `hooks_main!`)",
            hooks.name,
            hooks.targets.ids()
        )
    }
}

/// Names the guards that `cause` kept from running.
fn blame(guards: &[&Handler], cause: &str) -> String {
    const NAMED: usize = 5;
    let mut names: Vec<_> = guards
        .iter()
        .take(NAMED)
        .map(|guard| format!("`{}`", guard.spec.name))
        .collect();
    if guards.len() > NAMED {
        names.push(format!("and {} more", guards.len() - NAMED));
    }
    if names.is_empty() {
        cause.to_owned()
    } else {
        format!("{} could not run: {cause}", names.join(", "))
    }
}
