//! One hook crate's background jobs in one session, and their reports.
//!
//! Each pending job has two files beside the queue's own. Their locks end with the process that
//! holds them, however it ends:
//!
//! - The hook call that adds a job locks its payload, so the job starts after the host's answer.
//! - The runner that claims a job locks its claim, so a job whose runner was killed is found out.

use super::record::{Contents, Job, Report};
use crate::event::Event;
use crate::handler::Handler;
use crate::host::EventSpec;
use crate::support::fs::{create_locked, replace, with_path};
use crate::toolkit::State;
use serde_json::Value;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// How many jobs of one handler run at once, unless it is `background = latest`.
const MOST_RUNNING: usize = 4;
/// How many jobs of one handler may be waiting or running.
const MOST_PENDING: usize = 64;
const MOST_REPORTS: usize = 32;

pub(super) struct Queue(State<Value>);

/// A job that this process is to run.
pub(super) struct Claim {
    pub(super) job: Job,
    lock: File,
}

impl Queue {
    pub(super) fn of(event: &Event) -> Self {
        Self(event.state_in(&["background", event.origin().owner]))
    }

    pub(super) fn at(file: &Path) -> Self {
        Self(State::at(file))
    }

    pub(super) fn file(&self) -> &Path {
        self.0.file()
    }

    pub(super) fn read(&self) -> io::Result<Contents> {
        Ok(Contents::load(&self.0.get()?))
    }

    /// Changes the queue while other processes wait. Abandoned jobs become failures first.
    pub(super) fn update<R>(&self, change: impl FnOnce(&mut Contents) -> R) -> io::Result<R> {
        self.0.update(|stored| {
            let mut contents = Contents::load(stored);
            while let Some(job) = contents.pending.iter().find(|job| self.is_abandoned(job)) {
                let (job, report) = (job.clone(), job.failed("was killed"));
                self.retire(&mut contents, job, report);
            }
            let result = change(&mut contents);
            *stored = contents.store();
            result
        })
    }

    /// Adds a job, which cannot start until the returned file is closed.
    pub(super) fn add(
        &self,
        handler: &Handler,
        spec: &EventSpec,
        event: &Event,
    ) -> io::Result<(u64, File)> {
        self.update(|contents| {
            let job = Job::new(contents.next_id, handler, spec, event);
            let earlier = contents.pending.iter();
            if earlier.filter(|other| other.shares_handler(&job)).count() >= MOST_PENDING {
                let problem = format!("it is already {MOST_PENDING} events behind");
                return Err(io::Error::other(problem));
            }
            let path = self.payload_file(&job);
            let saved = replace(&path, event.origin().payload.json().bytes(), Some(0o600));
            let gate = with_path(&path, saved.and_then(|()| open_locked(&path)))?;
            let is_skipped =
                |other: &mut Job| job.is_latest && !other.is_running && other.shares_handler(&job);
            for skipped in contents.pending.extract_if(.., is_skipped) {
                self.remove_files(&skipped);
            }
            let id = job.id;
            contents.next_id += 1;
            contents.pending.push(job);
            Ok((id, gate))
        })?
    }

    /// The oldest waiting job whose handler has room for it.
    pub(super) fn claim(&self) -> io::Result<Option<Claim>> {
        self.update(|contents| {
            let Some(place) = next_to_run(&contents.pending) else {
                return Ok(None);
            };
            let job = &mut contents.pending[place];
            let lock = create_locked(&self.claim_file(job))?;
            job.is_running = true;
            let job = job.clone();
            Ok(Some(Claim { job, lock }))
        })?
    }

    /// Waits until the call that added the job has answered.
    pub(super) fn open_payload(&self, job: &Job) -> io::Result<File> {
        let path = self.payload_file(job);
        // Closing the file gives up the lock. `unlock` fails under Wine.
        drop(open_locked(&path)?);
        File::open(path)
    }

    /// `job` with the verdict, which its call adds before it answers.
    pub(super) fn as_answered(&self, job: &Job) -> io::Result<Job> {
        let mut pending = self.read()?.pending.into_iter();
        Ok(pending
            .find(|it| it.id == job.id)
            .unwrap_or_else(|| job.clone()))
    }

    pub(super) fn finish(&self, Claim { job, lock }: Claim, report: Report) -> io::Result<()> {
        self.update(|contents| {
            drop(lock);
            self.retire(contents, job, report);
        })
    }

    fn retire(&self, contents: &mut Contents, job: Job, report: Report) {
        self.remove_files(&job);
        contents.pending.retain(|other| other.id != job.id);
        if job.is_latest {
            // Even an empty report replaces an older one: the tests that failed now pass.
            let done = &mut contents.done;
            done.retain(|(older, _)| !older.shares_handler(&job));
        }
        if !report.is_empty() {
            contents.done.push((job, report.cut_to_size()));
        }
        if contents.done.len() > MOST_REPORTS {
            contents.done.remove(0);
            contents.dropped += 1;
        }
    }

    fn is_abandoned(&self, job: &Job) -> bool {
        let is_held = |claim: File| matches!(claim.try_lock(), Err(TryLockError::WouldBlock));
        job.is_running && !File::open(self.claim_file(job)).is_ok_and(is_held)
    }

    /// A file that stays behind goes when the session expires.
    fn remove_files(&self, job: &Job) {
        let _ = fs::remove_file(self.payload_file(job));
        let _ = fs::remove_file(self.claim_file(job));
    }

    fn payload_file(&self, job: &Job) -> PathBuf {
        self.file().with_extension(format!("{}.payload", job.id))
    }

    fn claim_file(&self, job: &Job) -> PathBuf {
        self.file().with_extension(format!("{}.claim", job.id))
    }
}

/// The place of the job that a runner would claim.
pub(super) fn next_to_run(pending: &[Job]) -> Option<usize> {
    pending.iter().position(|job| {
        let is_rival = |other: &&Job| other.is_running && other.shares_handler(job);
        let room = if job.is_latest { 1 } else { MOST_RUNNING };
        !job.is_running && pending.iter().filter(is_rival).count() < room
    })
}

fn open_locked(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).open(path)?;
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queue_of_format_1_is_read_whole() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/releases");
        let queue = Queue::at(&folder.join("background-1/queue.json"));
        let contents = queue.read().unwrap();
        assert_eq!((contents.pending.len(), contents.done.len()), (2, 1));
        assert_eq!(contents.store(), queue.0.get().unwrap());
    }
}
