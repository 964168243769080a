//! What every event has.

use super::files::ResolvedFiles;
use super::project::Project;
use super::transcript::TranscriptFile;
use super::{Decoded, Host, PermissionMode, Verdict};
use crate::support::json::Lazy;
use serde_json::Value;
use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The host and the payload that an event came from, and the hook crate that gets it.
#[derive(Debug)]
pub(crate) struct Origin {
    pub(crate) host: Host,
    pub(crate) native_name: &'static str,
    pub(crate) payload: Lazy,
    /// The hook crate, whose state is kept apart from that of others.
    pub(crate) owner: &'static str,
    /// Replaces the user's state folder.
    pub(crate) state_dir: Option<PathBuf>,
}

/// What every event has. The event types dereference to it.
///
/// Cloning is cheap.
#[derive(Clone)]
pub struct Event(pub(super) Arc<Shared>);

/// Each `OnceLock` caches a fact that is costly to find, and that few handlers ask for.
pub(super) struct Shared {
    origin: Origin,
    decoded: Decoded,
    project: OnceLock<Project>,
    pub(super) files: OnceLock<ResolvedFiles>,
    /// What the layers above have worked out. See [`Event::cached`].
    cache: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    pub(super) last_message: OnceLock<Option<String>>,
    host_version: OnceLock<Option<String>>,
    model: OnceLock<Option<String>>,
    counted_retry: OnceLock<()>,
    notices: Mutex<Vec<String>>,
    verdict: Mutex<Verdict>,
}

impl Event {
    pub(crate) fn new(origin: Origin, decoded: Decoded) -> Self {
        Self(Arc::new(Shared {
            origin,
            decoded,
            project: OnceLock::new(),
            files: OnceLock::new(),
            cache: Mutex::default(),
            last_message: OnceLock::new(),
            host_version: OnceLock::new(),
            model: OnceLock::new(),
            counted_retry: OnceLock::new(),
            notices: Mutex::default(),
            verdict: Mutex::default(),
        }))
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub(crate) fn decoded(&self) -> &Decoded {
        &self.0.decoded
    }

    pub(crate) fn project(&self) -> &Project {
        let Decoded { cwd, roots, .. } = self.decoded();
        self.0
            .project
            .get_or_init(|| Project::find(cwd.as_deref(), roots))
    }

    /// The event's value of the type `T`. Only the first caller runs `make`, so all handlers share
    /// the work.
    pub(crate) fn cached<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let cache = || self.0.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let found = cache()
            .iter()
            .find_map(|value| Arc::clone(value).downcast().ok());
        found.unwrap_or_else(|| {
            // The lock is not held here, since `make` may ask for another type.
            let value = Arc::new(make());
            cache().push(value.clone());
            value
        })
    }

    /// Has the user told of a problem that the toolkit worked around, whatever the handler replies.
    pub(crate) fn notify(&self, notice: String) {
        let mut notices = self
            .0
            .notices
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub(crate) fn take_notices(&self) -> Vec<String> {
        std::mem::take(
            &mut self
                .0
                .notices
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }

    /// The project, if it has been looked for already.
    pub(crate) fn known_project(&self) -> Option<&Project> {
        self.0.project.get()
    }

    pub(crate) fn set_verdict(&self, verdict: Verdict) {
        *self
            .0
            .verdict
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = verdict;
    }

    /// Records that our own count shows a retry, whatever the host says.
    pub(crate) fn mark_retry(&self) {
        self.0.counted_retry.get_or_init(|| ());
    }

    pub(super) fn retried(&self) -> bool {
        self.decoded().is_retry || self.0.counted_retry.get().is_some()
    }

    /// The host that is really running, even when it started the hook from another host's config.
    #[must_use]
    pub fn host(&self) -> Host {
        self.origin().host
    }

    /// The host's version, from the payload or else from the [transcript](Self::transcript_path).
    ///
    /// Several hosts, such as Gemini CLI, give it in neither.
    #[must_use]
    pub fn host_version(&self) -> Option<&str> {
        let decoded = self.decoded();
        decoded
            .host_version
            .as_deref()
            .or_else(|| self.look_up(&self.0.host_version, TranscriptFile::version))
    }

    /// The model in use, from the payload or else from the [transcript](Self::transcript_path).
    #[must_use]
    pub fn model(&self) -> Option<&str> {
        let decoded = self.decoded();
        decoded
            .model
            .as_deref()
            .or_else(|| self.look_up(&self.0.model, TranscriptFile::model))
    }

    fn look_up<'a>(
        &self,
        cell: &'a OnceLock<Option<String>>,
        read: fn(&TranscriptFile) -> Option<String>,
    ) -> Option<&'a str> {
        cell.get_or_init(|| read(&TranscriptFile::of(self)?))
            .as_deref()
    }

    /// The host's id for the session. Empty if it sent none.
    #[must_use]
    pub fn session_id(&self) -> &str {
        self.decoded().session_id.as_deref().unwrap_or_default()
    }

    /// The id of the subagent that this event is from or about, where the host marks it.
    #[must_use]
    pub fn agent_id(&self) -> Option<&str> {
        self.decoded().agent_id.as_deref()
    }

    /// The host's name for that kind of subagent.
    #[must_use]
    pub fn agent_type(&self) -> Option<&str> {
        self.decoded().agent_type.as_deref()
    }

    /// The agent's current directory. For a shell call, the directory in which it runs.
    #[must_use]
    pub fn cwd(&self) -> &Path {
        Path::new(&self.project().cwd)
    }

    /// The top of the git work tree around [`cwd`](Self::cwd).
    ///
    /// Outside git, it is the folder that the host has open, or else `cwd` itself.
    #[must_use]
    pub fn project_root(&self) -> &Path {
        Path::new(&self.project().root)
    }

    /// The host's log of the session. It lags behind events, and may not exist yet.
    #[must_use]
    pub fn transcript_path(&self) -> Option<&Path> {
        self.decoded().transcript_path.as_deref().map(Path::new)
    }

    /// How freely the agent may act. Only Claude Code, Codex and Qwen Code say.
    #[must_use]
    pub fn permission_mode(&self) -> Option<PermissionMode> {
        self.decoded().permission_mode
    }

    /// What the handlers before this one have decided.
    ///
    /// Handlers that return no reply run last, so for them it is what the host will get.
    ///
    /// ```
    /// # use agent_hooks::prelude::*;
    /// # hooks_library!();
    /// #[hook(PreToolUse, on_error = warn)]
    /// fn audit(call: &PreToolUse) -> std::io::Result<()> {
    ///     let verdict = call.verdict();
    ///     if verdict.decision() == DecisionKind::Deny {
    ///         call.log("denials.jsonl").append(&json!({ "by": verdict.handlers() }))?;
    ///     }
    ///     Ok(())
    /// }
    /// # fn main() {}
    /// ```
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        self.0
            .verdict
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// The host's own name for this event, such as `beforeShellExecution`.
    #[must_use]
    pub fn native_name(&self) -> &str {
        self.origin().native_name
    }

    /// The whole payload as the host sent it.
    ///
    /// The first call decodes all of it, files included; the other accessors decode only what they
    /// return. Anything nested more than 128 levels deep reads as `null`.
    #[must_use]
    pub fn raw(&self) -> &Value {
        self.origin().payload.value()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("host", &self.host())
            .field("raw", &self.origin().payload)
            .finish()
    }
}
