//! The first half of a run: reading the payload, and finding its host and its event.

use super::args::Args;
use super::delivery::{Delivery, Parties};
use super::detect::{self, Via};
use super::environment::Environment;
use super::journal::Journal;
use super::{Outcome, Output, Route, Supervisor, input};
use crate::event::Host;
use crate::handler::deadline::Budget;
use crate::handler::{Handler, Hooks};
use crate::host::registry;
use crate::host::{EventSpec, Profile};
use crate::support::json::{Document, Json};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{fs, process};

/// Hosts write the payload at once, so one that takes this long is not coming.
const INPUT_DEADLINE: Duration = Duration::from_secs(10);

pub(super) struct Request<'a> {
    pub(super) hooks: &'a Hooks,
    pub(super) host: Option<Host>,
    pub(super) args: Args,
    pub(super) environment: Environment,
    pub(super) state_dir: Option<PathBuf>,
}

/// A payload on its way from the host to the handlers.
pub(super) struct Pipeline<'a> {
    request: Request<'a>,
    supervisor: Box<dyn Supervisor + 'a>,
    pub(super) outcome: Outcome,
    started: Instant,
    /// The guards that are due, as far as is known.
    guards: Vec<&'static Handler>,
    /// `None` if no handler is to run.
    pub(super) delivery: Option<Delivery>,
}

impl<'a> Pipeline<'a> {
    /// Reads and decodes the payload. A failure is kept, and becomes the answer.
    pub(super) fn receive(request: Request<'a>, supervisor: impl Supervisor + 'a) -> Self {
        let mut outcome = Outcome::default();
        outcome.uniform_exit_codes = request.args.uniform_exit_codes;
        outcome.is_from_host = request.environment.is_from_host;
        // Inside another program, the calls are tests or trials.
        outcome.journal = Journal::open(request.hooks).filter(|_| request.environment.is_from_host);
        outcome.is_debugging = request.environment.debug;
        for warning in &request.args.warnings {
            outcome.warn(warning);
        }
        let mut pipeline = Self {
            request,
            supervisor: Box::new(supervisor),
            outcome,
            started: Instant::now(),
            guards: Vec::new(),
            delivery: None,
        };
        if let Err(cause) = pipeline.examine() {
            let guards = &pipeline.guards;
            // A binary without its handlers cannot tell whether a guard was due.
            let may_guard = !guards.is_empty() || pipeline.has_lost_guards();
            pipeline
                .outcome
                .fail_outright(&blame(guards, &cause), may_guard);
        }
        pipeline
    }

    /// Runs the handlers, and encodes what they say.
    pub(super) fn finish(mut self) -> Output {
        if let Some(delivery) = &self.delivery {
            delivery.run(
                &self.request,
                self.started,
                &mut self.outcome,
                &mut *self.supervisor,
            );
        }
        self.outcome.finish()
    }

    fn has_lost_guards(&self) -> bool {
        let spec = self.outcome.route.and_then(|route| route.spec);
        Hooks::link_problem().is_some() && spec.is_some_and(|spec| spec.kind.is_guarded())
    }

    fn examine(&mut self) -> Result<(), String> {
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

        let (profile, via) = detect::host(named, payload).ok_or_else(|| {
            let targets = self.request.hooks.targets.ids();
            format!(
                "could not detect host from stdin (scores: {}); pass --host with one of: {targets}",
                detect::scores(payload)
            )
        })?;
        self.outcome.debug(|| {
            format!(
                "host={} via={} scores={}",
                profile.host,
                via.word(),
                detect::scores(payload)
            )
        });
        let name = detect::event_name(profile, payload, self.request.args.event.as_deref());
        let spec = name
            .as_deref()
            .and_then(|name| detect::event(profile, name));
        if let Some(folder) = self.request.environment.record_in.clone() {
            self.record(&folder, profile, spec, payload);
        }

        // Under an import, a host that is not targeted gets the guards of the one that is.
        let targets = self.request.hooks.targets;
        let configured_for = named.map_or(profile, |(flagged, _)| flagged);
        let author = if targets.contains(profile) {
            profile
        } else {
            configured_for
        };
        self.answer_to(profile, spec, author);
        if !targets.contains(author) {
            return Err(self.not_targeted(&format!("{} is not a target", author.host)));
        }
        if let Some(problem) =
            Hooks::link_problem().filter(|_| !self.request.environment.switched_off)
        {
            return Err(problem.to_owned());
        }
        self.prepare("examining the event");
        match (spec, name) {
            (Some(spec), _) => {
                let hosts = Parties {
                    running: profile,
                    configured_for,
                    author,
                };
                self.delivery =
                    Delivery::new(&self.request, hosts, spec, payload, &mut self.outcome);
            }
            (None, Some(name)) => self.unknown_event(profile, &name, payload)?,
            (None, None) => return Err("the payload names no event; pass --event".to_owned()),
        }
        Ok(())
    }

    /// Hosts add events, so an unknown one is no error. If it contradicts the command line, though,
    /// the entry is wired wrongly and its hooks never run.
    fn unknown_event(
        &mut self,
        profile: &Profile,
        name: &str,
        payload: Json<'_>,
    ) -> Result<(), String> {
        self.outcome.debug(|| format!("unknown event={name}"));
        let flag = self.request.args.event.as_deref();
        let hint = match detect::proven(payload).filter(|real| real.host != profile.host) {
            Some(real) if !self.request.hooks.targets.contains(real) => {
                self.answer_to(real, detect::event(real, name), real);
                return Err(self.not_targeted(&format!("{} is not a target", real.host)));
            }
            Some(real) => format!("the payload needs `--host {}`", real.host),
            None => match flag.and_then(|flag| detect::event(profile, flag)) {
                Some(spec) => format!("this entry is for `{}`", spec.name),
                None => return Ok(()),
            },
        };
        self.outcome.warn(&format!(
            "{} has no event `{name}`, so no hook ran; {hint}",
            profile.host
        ));
        Ok(())
    }

    /// Until the payload is read, only the command line says which host and event to answer.
    fn read(&mut self, named: Option<&'static Profile>) -> Result<Document, String> {
        let mut limit = INPUT_DEADLINE;
        if let Some(profile) = named {
            let spec = self
                .request
                .args
                .event
                .as_deref()
                .and_then(|name| detect::event(profile, name));
            self.answer_to(profile, spec, profile);
            limit = spec.map_or(limit, |spec| {
                Budget::new(profile, spec, &self.guards).total.min(limit)
            });
        }
        self.prepare("reading the input");
        self.supervisor.watch(None, limit);
        let max_bytes = self.request.hooks.max_bytes;
        match self.request.args.payload.take() {
            Some(bytes) => input::read(&bytes[..], max_bytes),
            None => self.supervisor.read(max_bytes),
        }
    }

    /// Sets what to answer if the pipeline's own `work` crashes or hangs.
    fn prepare(&mut self, work: &str) {
        self.supervisor.prepare(&|cause| {
            let cause = blame(&self.guards, &format!("{work} {cause}"));
            self.outcome.failed_with(&cause, !self.guards.is_empty())
        });
    }

    /// Directs the answer at `profile`, with the handlers written for `author`.
    fn answer_to(
        &mut self,
        profile: &'static Profile,
        spec: Option<&'static EventSpec>,
        author: &Profile,
    ) {
        let hooks = self.request.hooks;
        self.guards = spec
            .map(|spec| hooks.for_event(author, spec))
            .unwrap_or_default();
        self.guards.retain(|handler| hooks.enforces(handler));
        let errors_block = match spec {
            _ if !hooks.targets.contains(author) => profile.errors_block,
            Some(spec) => {
                let setup = profile
                    .config_of(spec)
                    .unwrap_or(profile.layout.config)
                    .setup;
                profile.errors_block || setup.fails_closed(spec, !self.guards.is_empty())
            }
            // The unknown event may be a guarded one, and then a denial is what we want.
            None => {
                profile.errors_block && hooks.select(|handler| hooks.enforces(handler)).is_empty()
            }
        };
        self.outcome.route = Some(Route {
            profile,
            spec,
            errors_block,
        });
        if self.request.environment.switched_off {
            self.guards.clear();
        }
    }

    fn record(
        &mut self,
        folder: &Path,
        profile: &Profile,
        spec: Option<&EventSpec>,
        payload: Json<'_>,
    ) {
        let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let name = format!(
            "{}.{}.{time}-{}.json",
            profile.host,
            spec.map_or("unknown", |spec| spec.name),
            process::id()
        );
        let saved = fs::create_dir_all(folder).and_then(|()| {
            crate::support::fs::replace(&folder.join(name), payload.bytes(), Some(0o600))
        });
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
        .map(|guard| format!("`{}`", guard.declaration.name))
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
