//! What a test has the agent or the user do.

use super::{Played, Session};
use crate::handler::Hooks;
use crate::host::{Action, Moment};
use serde_json::Value;

/// One moment of a session, in terms that hold for every host.
///
/// A scene only tells the hooks of an action: no command is run and no file is changed. Relative
/// paths start at the project. A tool call is about to happen, unless it is marked [`after`](Self::after).
///
/// A host that has no such moment is left out. Codex has no [`read`](Self::read), and Claude Code
/// and Gemini CLI have no [`delete`](Self::delete): they use the shell.
#[derive(Clone, Debug)]
#[must_use = "a scene does nothing until it is played"]
pub struct Scene(pub(super) Moment);

impl Scene {
    /// The agent runs a shell command.
    pub fn shell(command: impl Into<String>) -> Self {
        let command = command.into();
        Self(Moment::Before(Action::Shell { command }))
    }

    /// The agent writes a whole file.
    pub fn write(path: impl Into<String>, content: impl Into<String>) -> Self {
        let (path, content) = (path.into(), content.into());
        Self(Moment::Before(Action::Write { path, content }))
    }

    /// The agent replaces `old` with `new` in a file.
    ///
    /// Cursor sends the whole new file. It is worked out from the one in the project, if there is
    /// one, and is `new` alone otherwise.
    pub fn edit(path: impl Into<String>, old: impl Into<String>, new: impl Into<String>) -> Self {
        let (path, old, new) = (path.into(), old.into(), new.into());
        Self(Moment::Before(Action::Edit { path, old, new }))
    }

    /// The agent deletes a file.
    pub fn delete(path: impl Into<String>) -> Self {
        Self(Moment::Before(Action::Delete { path: path.into() }))
    }

    /// The agent reads a file.
    pub fn read(path: impl Into<String>) -> Self {
        Self(Moment::Before(Action::Read { path: path.into() }))
    }

    /// The agent calls a tool of an MCP server.
    pub fn mcp(
        server: impl Into<String>,
        tool: impl Into<String>,
        input: impl Into<Value>,
    ) -> Self {
        let (server, tool, input) = (server.into(), tool.into(), input.into());
        Self(Moment::Before(Action::Mcp {
            server,
            tool,
            input,
        }))
    }

    /// The agent calls the tool that starts a subagent.
    pub fn agent(prompt: impl Into<String>) -> Self {
        let prompt = prompt.into();
        Self(Moment::Before(Action::Agent { prompt }))
    }

    /// The agent fetches a web page.
    pub fn fetch(url: impl Into<String>) -> Self {
        Self(Moment::Before(Action::Fetch { url: url.into() }))
    }

    /// The agent searches the text of the files under `folder`.
    pub fn search(pattern: impl Into<String>, folder: impl Into<String>) -> Self {
        Self(Moment::Before(Action::Search {
            pattern: pattern.into(),
            folder: folder.into(),
            filter: String::new(),
        }))
    }

    /// The same search, in only the files that match `glob`.
    ///
    /// # Panics
    ///
    /// If the scene is not a [`search`](Self::search) that is about to happen.
    #[track_caller]
    pub fn in_files(mut self, glob: impl Into<String>) -> Self {
        let Moment::Before(Action::Search { filter, .. }) = &mut self.0 else {
            panic!("only a search has `in_files`");
        };
        *filter = glob.into();
        self
    }

    /// The agent searches the web.
    pub fn web_search(query: impl Into<String>) -> Self {
        Self(Moment::Before(Action::WebSearch {
            query: query.into(),
        }))
    }

    /// The host tells the user, in these words, that a tool is waiting for permission.
    pub fn notification(message: impl Into<String>) -> Self {
        Self(Moment::Notification(message.into()))
    }

    /// The user sends a prompt.
    pub fn prompt(text: impl Into<String>) -> Self {
        Self(Moment::Prompt(text.into()))
    }

    /// The agent finishes a turn.
    pub fn stop() -> Self {
        Self(Moment::Stop {
            last_message: "Done.".to_owned(),
            is_retry: false,
        })
    }

    /// A new session begins.
    pub fn session_start() -> Self {
        Self(Moment::SessionStart)
    }

    /// The session ends.
    pub fn session_end() -> Self {
        Self(Moment::SessionEnd)
    }

    /// The same tool call once it has succeeded, for [`PostToolUse`](crate::PostToolUse).
    ///
    /// # Panics
    ///
    /// If the scene is not a tool call.
    #[track_caller]
    pub fn after(self) -> Self {
        match self.0 {
            Moment::After(..) => self,
            _ => self.output(""),
        }
    }

    /// Like [`after`](Self::after), with what the tool gave back.
    ///
    /// Hosts wrap it in text of their own, or leave it out, as they do with real output.
    ///
    /// # Panics
    ///
    /// If the scene is not a tool call.
    #[track_caller]
    pub fn output(self, text: impl Into<String>) -> Self {
        Self(Moment::After(self.action(), text.into()))
    }

    /// The same tool call once it has failed, for [`PostToolUseFailure`](crate::PostToolUseFailure).
    ///
    /// # Panics
    ///
    /// If the scene is not a tool call.
    #[track_caller]
    pub fn failed(self, error: impl Into<String>) -> Self {
        Self(Moment::Failed(self.action(), error.into()))
    }

    /// The same tool call as a [`PermissionRequest`](crate::PermissionRequest).
    ///
    /// # Panics
    ///
    /// If the scene is not a tool call.
    #[track_caller]
    pub fn permission(self) -> Self {
        Self(Moment::Permission(self.action()))
    }

    #[track_caller]
    fn action(self) -> Action {
        match self.0 {
            Moment::Before(action)
            | Moment::Permission(action)
            | Moment::After(action, _)
            | Moment::Failed(action, _) => action,
            _ => {
                panic!("only a tool call has an `after`, an `output`, a `failed` or a `permission`")
            }
        }
    }

    /// The same stop, after a hook has sent the agent back to work.
    ///
    /// # Panics
    ///
    /// If the scene is not a stop.
    #[track_caller]
    pub fn retry(mut self) -> Self {
        let Moment::Stop { is_retry, .. } = &mut self.0 else {
            panic!("only a stop can be a `retry`");
        };
        *is_retry = true;
        self
    }

    /// The same stop, with what the agent said last.
    ///
    /// # Panics
    ///
    /// If the scene is not a stop.
    #[track_caller]
    pub fn last_message(mut self, text: impl Into<String>) -> Self {
        let Moment::Stop { last_message, .. } = &mut self.0 else {
            panic!("only a stop has a `last_message`");
        };
        *last_message = text.into();
        self
    }

    /// Plays the scene on every host that `hooks` targets, in a new [`Session`].
    ///
    /// # Panics
    ///
    /// If none of those hosts has the scene, or the temporary folder cannot be written.
    #[track_caller]
    pub fn play(self, hooks: &Hooks) -> Played {
        Session::new(hooks).play(self)
    }
}
