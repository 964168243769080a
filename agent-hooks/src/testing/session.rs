//! Takes scenes and recordings through the pipeline.

use super::{HostRun, Played, Scene, recording};
use crate::event::Host;
use crate::handler::Hooks;
use crate::host::{Moment, Sample, SampleContext};
use crate::runtime::{Options, run};
use crate::support::fs::{temporary, with_path};
use crate::support::text::{digest, timestamp};
use crate::toolkit::{self, Git};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, io, path};
use tempfile::TempDir;

/// One session on each host, with a state folder of its own that is deleted on drop.
///
/// ```
/// use agent_hooks::prelude::*;
/// use agent_hooks::testing::{Scene, Session};
///
/// hooks_library!();
///
/// #[hook(PostToolUse, tool = "Edit", path = "db/**")]
/// fn remind(call: &PostToolUse) -> std::io::Result<Option<Reply<PostToolUse>>> {
///     Ok(call.once("migrate")?.then(|| Reply::pass().context("Add a migration")))
/// }
///
/// fn main() {
///     let session = Session::new(&HOOKS);
///     session.play(Scene::write("db/a.sql", "").after()).assert_context("migration");
///     session.play(Scene::write("db/b.sql", "").after()).assert_silent();
/// }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Session {
    hooks: Hooks,
    scratch: TempDir,
    project: Option<PathBuf>,
    host: Option<Host>,
    turn: AtomicU32,
}

impl Session {
    /// A session on every host that `hooks` targets, in an empty project.
    ///
    /// # Panics
    ///
    /// If the temporary folder cannot be written.
    #[track_caller]
    pub fn new(hooks: &Hooks) -> Self {
        or_panic(Self::try_new(hooks))
    }

    /// Has the agent work in this folder.
    ///
    /// The hosts play in it one after another. If handlers change its files, give each
    /// [`host`](Self::host) a folder of its own.
    pub fn project(self, folder: impl AsRef<Path>) -> Self {
        Self {
            project: Some(folder.as_ref().to_owned()),
            ..self
        }
    }

    /// Writes a file in the project, with the folders above it.
    ///
    /// # Panics
    ///
    /// If it cannot be written.
    #[track_caller]
    pub fn file(self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        or_panic(write_file(
            &self.project_dir().join(path),
            contents.as_ref(),
        ));
        self
    }

    /// Makes the project a git repository on the branch `main`, and commits the files that it has.
    /// Those that [`file`](Self::file) writes afterwards are uncommitted changes.
    ///
    /// # Panics
    ///
    /// If git fails, or a [`project`](Self::project) was chosen: this commits only in a throwaway.
    #[track_caller]
    pub fn git(self) -> Self {
        assert!(
            self.project.is_none(),
            "`git` is for the session's own project, and not for a chosen one"
        );
        let git = Git::in_folder(self.project_dir());
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        for args in [
            &["init", "--initial-branch=main"][..],
            &["add", "--all"],
            &["commit", "--allow-empty", "--message=Start"],
        ] {
            // The user's own config could sign the commit, run hooks or ignore files.
            let command = git
                .command(identity)
                .args(args)
                .env("GIT_CONFIG_GLOBAL", self.scratch.path().join("no-config"))
                .env("GIT_CONFIG_NOSYSTEM", "1");
            or_panic(command.run().map_err(io::Error::from));
        }
        self
    }

    /// Leaves out every other host.
    pub fn host(self, host: Host) -> Self {
        Self {
            host: Some(host),
            ..self
        }
    }

    /// Plays the scene on each host that has it.
    ///
    /// # Panics
    ///
    /// If no host has it, or the temporary folder cannot be written.
    #[track_caller]
    #[expect(
        clippy::needless_pass_by_value,
        reason = "tests build the scene in the call"
    )]
    pub fn play(&self, scene: Scene) -> Played {
        Played::new(or_panic(self.try_play(&scene)))
    }

    /// Plays a payload file, or every `.json` file of a folder in the order of recording.
    ///
    /// A hook binary records what it is sent in the folder that `AGENT_HOOKS_RECORD` names. Each
    /// payload is played on its own host, with its own session id. Its paths are moved to the
    /// [`project`](Self::project) if one was chosen. Otherwise they stay, and handlers work in the
    /// folder where it was recorded.
    ///
    /// # Panics
    ///
    /// If `path` cannot be read, or has no payload for the chosen host.
    #[track_caller]
    pub fn replay(&self, path: impl AsRef<Path>) -> Played {
        Played::new(or_panic(self.try_replay(path.as_ref())))
    }

    /// What handlers get from [`Event::data_dir`](crate::Event::data_dir), and so where their logs are.
    #[must_use]
    pub fn data_dir(&self) -> PathBuf {
        toolkit::data_dir(&self.state_dir(), self.hooks.name)
    }

    pub(crate) fn try_new(hooks: &Hooks) -> io::Result<Self> {
        let scratch = temporary(0o700).tempdir()?;
        fs::create_dir(scratch.path().join("project"))?;
        Ok(Self {
            hooks: *hooks,
            scratch,
            project: None,
            host: None,
            turn: AtomicU32::new(0),
        })
    }

    /// One run for each host that has the scene. None at all is an error.
    pub(crate) fn try_play(&self, Scene(moment): &Scene) -> io::Result<Vec<HostRun>> {
        // A stop that is no retry ends a turn of its own, whether or not its prompt was played.
        let is_new = matches!(
            moment,
            Moment::Prompt(_)
                | Moment::Stop {
                    is_retry: false,
                    ..
                }
        );
        let turn = self.turn.fetch_add(is_new.into(), Ordering::Relaxed) + u32::from(is_new);
        let id = digest(&[self.scratch.path().as_os_str().as_encoded_bytes()]);
        let context = SampleContext {
            project: &path::absolute(self.project_dir())?,
            home: &self.scratch.path().join("home"),
            session: &format!("{}-0000-4000-8000-{}", &id[..8], &id[20..]),
            turn: &format!("00000000-0000-4000-8000-{turn:012}"),
            timestamp: &timestamp(),
        };
        let mut runs = Vec::new();
        for profile in self
            .hooks
            .targets
            .iter()
            .filter(|profile| self.has(profile.host))
        {
            if let Some(sample) = profile.protocol.sample(moment, context) {
                write_transcript(&sample)?;
                let payload = sample.payload.to_string().into_bytes();
                runs.push(self.run_on(Some(profile.host), Some(sample.event), payload));
            }
        }
        self.at_least_one(runs, &format!("no host has the scene {moment:?}"))
    }

    /// One run for each payload. None at all is an error.
    pub(crate) fn try_replay(&self, path: &Path) -> io::Result<Vec<HostRun>> {
        let mut recorded = recording::load(path)?;
        recorded.retain(|one| one.host.is_none_or(|host| self.has(host)));
        if let Some(project) = &self.project {
            recording::relocate(&mut recorded, &path::absolute(project)?);
        }
        let runs = recorded.into_iter().map(|one| HostRun {
            file: Some(one.file),
            ..self.run_on(one.host.or(self.host), one.event, one.payload)
        });
        self.at_least_one(
            runs.collect(),
            &format!("{} has no payload to play", path.display()),
        )
    }

    fn project_dir(&self) -> PathBuf {
        self.project
            .clone()
            .unwrap_or_else(|| self.scratch.path().join("project"))
    }

    fn state_dir(&self) -> PathBuf {
        self.scratch.path().join("state")
    }

    fn has(&self, host: Host) -> bool {
        self.host.is_none_or(|only| only == host)
    }

    /// The command line is the one that `install` writes.
    fn run_on(&self, host: Option<Host>, event: Option<&str>, payload: Vec<u8>) -> HostRun {
        let flags = [
            host.map(|host| ["--host", host.id()]),
            event.map(|event| ["--event", event]),
        ];
        let options = Options::new()
            .args(flags.into_iter().flatten().flatten())
            .stdin(payload.clone())
            .state_dir(self.state_dir());
        HostRun {
            host,
            file: None,
            payload,
            output: run(&self.hooks, options),
        }
    }

    fn at_least_one(&self, runs: Vec<HostRun>, problem: &str) -> io::Result<Vec<HostRun>> {
        if !runs.is_empty() {
            return Ok(runs);
        }
        let only = self
            .host
            .map(|host| format!(", and only {host} was asked for"));
        Err(io::Error::other(format!(
            "{problem}: `{}` targets {}{}",
            self.hooks.name,
            self.hooks.targets.ids(),
            only.unwrap_or_default()
        )))
    }
}

fn write_transcript(sample: &Sample) -> io::Result<()> {
    let Some((path, record)) = &sample.transcript else {
        return Ok(());
    };
    write_file(path, format!("{record}\n").as_bytes())
}

fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    with_path(path, folder.and_then(|()| fs::write(path, contents)))
}

#[track_caller]
fn or_panic<T>(result: io::Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
