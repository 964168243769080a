//! Works through a queue.
//!
//! Whoever adds a job starts a runner, and a runner ends when no job has room to start. A job that
//! had no room is claimed by the runner that makes room for it.

use super::queue::Queue;
use super::record::{Job, Report};
use crate::event::Event;
use crate::handler::{Handler, Hooks, Mode};
use crate::host::registry;
use crate::reply::append;
use crate::runtime::detached::Role;
use crate::runtime::dispatch::panic_text;
use crate::runtime::pipeline::Request;
use crate::runtime::{Outcome, Output, Supervisor, delivery, input};
use crate::support::json::Document;
use crate::support::platform::spawn_detached;
use serde_json::Value;
use std::ffi::OsStr;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, io};

/// Gives each job a process, in which its deadline and its crashes are dealt with as a hook's are.
pub(in crate::runtime) fn run_in_processes(queue: &Path) -> io::Result<()> {
    // Asked once, because Linux no longer gives the path after a rebuild has replaced the file.
    let program = env::current_exe()?;
    drain(&Queue::at(queue), |job, payload| {
        let mut command = Command::new(&program);
        Role::Handler
            .assign(&mut command, job.store().to_string())
            .stdin(payload)
            .stdout(Stdio::piped());
        let ended = spawn_detached(&mut command)?.wait_with_output()?;
        Ok(match serde_json::from_slice(&ended.stdout) {
            Ok(report) => Report::load(&report),
            Err(_) => job.failed(&format!("ended without a result ({})", ended.status)),
        })
    })
}

/// What the process of one job prints for its runner.
pub(in crate::runtime) fn answer_job(
    request: &Request<'_>,
    job: &OsStr,
    supervisor: &mut dyn Supervisor,
) -> Output {
    let print = |report: Report| Output {
        stdout: report.store().to_string(),
        ..Outcome::default().finish()
    };
    supervisor.prepare(&|cause| print(Report::of_failure(cause.to_owned())));
    let stored: Value = serde_json::from_slice(job.as_encoded_bytes()).unwrap_or_default();
    print(match Job::load(&stored) {
        Some(job) => call(request, &job, supervisor),
        None => Report::of_failure("a job could not be read".to_owned()),
    })
}

/// Runs the jobs inside this process, and adds each one's handler and report to `output`.
pub(in crate::runtime) fn run_here(request: &Request<'_>, queue: &Path, output: &mut Output) {
    struct Stored(File);

    impl Supervisor for Stored {
        fn read(&mut self, max_bytes: usize) -> Result<Document, String> {
            input::read(&self.0, max_bytes)
        }
    }

    // If the queue cannot be written, the next call reports that.
    let _ = drain(&Queue::at(queue), |job, payload| {
        let report = call(request, job, &mut Stored(payload));
        output.background.push((job.name.clone(), report.clone()));
        Ok(report)
    });
}

fn drain(queue: &Queue, mut run: impl FnMut(&Job, File) -> io::Result<Report>) -> io::Result<()> {
    while let Some(claim) = queue.claim()? {
        let job = &claim.job;
        let report = queue
            .open_payload(job)
            .and_then(|payload| run(&queue.as_answered(job)?, payload))
            .unwrap_or_else(|error| job.failed(&format!("could not be started: {error}")));
        queue.finish(claim, report)?;
    }
    Ok(())
}

fn call(request: &Request<'_>, job: &Job, supervisor: &mut dyn Supervisor) -> Report {
    let Some(handler) = handler_of(request.hooks, job) else {
        return job.failed("did not run, because a rebuild has moved or removed it");
    };
    supervisor.watch(Some(handler.declaration.name), handler.deadline());
    let event = match event_of(request, job, supervisor) {
        Ok(event) => event,
        Err(cause) => return job.failed(&format!("could not run: {cause}")),
    };
    event.set_verdict(job.verdict());
    // Context that is unheard at a stop sends the agent back, which a trial must not do.
    let is_enforced = request.hooks.mode_of(handler) == Mode::Enforce;
    let mut report = match catch_unwind(AssertUnwindSafe(|| handler.call(&event))) {
        Ok(Ok(answer)) => Report {
            context: answer.context.filter(|_| is_enforced),
            message: answer.message,
            failure: None,
        },
        Ok(Err(error)) => job.failed(&format!("returned an error: {error}")),
        Err(payload) => job.failed(&supervisor.panic().unwrap_or_else(|| panic_text(&*payload))),
    };
    for notice in event.take_notices() {
        if event.is_news(&notice) {
            append(&mut report.message, notice);
        }
    }
    report
}

fn handler_of(hooks: &Hooks, job: &Job) -> Option<&'static Handler> {
    hooks
        .select(|handler| handler.is_background() && job.is_for(handler))
        .pop()
}

fn event_of(
    request: &Request<'_>,
    job: &Job,
    supervisor: &mut dyn Supervisor,
) -> Result<Event, String> {
    let (profile, spec) = registry::find(&job.host)
        .and_then(|profile| Some((profile, profile.event_named(&job.event)?)))
        .ok_or_else(|| format!("`{}` has no event `{}`", job.host, job.event))?;
    let payload = Arc::new(supervisor.read(request.hooks.max_bytes)?);
    Ok(delivery::decode(request, profile, spec, payload.root()).1)
}
