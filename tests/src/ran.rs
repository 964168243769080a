//! The output of a finished process, and checks on it.

use crate::{ErrorExit, HOSTS, TestHost};
use serde_json::Value;

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    /// The reply to the host.
    pub stdout: String,
    /// Messages for people.
    pub stderr: String,
    /// The exit code.
    pub code: i32,
    pub(crate) command: String,
}

impl Ran {
    /// Checks the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Checks that stdout or stderr has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in {self:#?}");
        self
    }

    /// Checks that neither stdout nor stderr has `text`.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in {self:#?}");
        self
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// All of stdout, as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        let json = self.stdout.parse();
        json.unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The lines of stderr. Each must have the prefix, which is taken off.
    #[track_caller]
    pub fn lines(&self) -> Vec<&str> {
        let lines: Option<_> = self
            .stderr
            .lines()
            .map(|line| line.strip_prefix("[agent-hooks] "))
            .collect();
        assert!(
            self.stderr.is_empty() || self.stderr.ends_with('\n'),
            "{self:#?}"
        );
        lines.unwrap_or_else(|| panic!("a line has no prefix: {self:#?}"))
    }

    /// Checks all of stderr.
    #[track_caller]
    pub fn logs(&self, lines: &[&str]) -> &Self {
        assert_eq!(self.lines(), lines, "{}", self.command);
        self
    }

    /// Checks that exactly one line of stderr has all of `words`.
    #[track_caller]
    pub fn mentions(&self, words: &[&str]) -> &Self {
        let count = self
            .lines()
            .iter()
            .filter(|line| words.iter().all(|word| line.contains(word)))
            .count();
        assert_eq!(count, 1, "lines with {words:?} in {self:#?}");
        self
    }

    /// Checks the exit code and all of stdout. Leave the final newline out of `stdout`.
    #[track_caller]
    pub fn answers(&self, stdout: &str, code: i32) -> &Self {
        let stdout = if stdout.is_empty() {
            String::new()
        } else {
            format!("{stdout}\n")
        };
        assert_eq!((&self.stdout, self.code), (&stdout, code), "{self:#?}");
        assert!(
            !self.lines().is_empty() || code == 0,
            "stderr does not explain the exit code: {self:#?}"
        );
        self
    }

    /// Checks that the answer is no opinion.
    #[track_caller]
    pub fn passes(&self, host: impl AsRef<str>) -> &Self {
        self.answers(TestHost::get(host).replies.pass, 0)
    }

    /// Checks that the answer only shows the user `text`, where the host can show anything.
    #[track_caller]
    pub fn tells(&self, host: impl AsRef<str>, text: &str) -> &Self {
        self.answers(&TestHost::get(host).message(text), 0)
    }

    /// Checks that the answer is an error that blocks nothing, from an entry without a guard. A host
    /// that cannot take exit 1 must show the user `text`.
    #[track_caller]
    pub fn reports_error(&self, host: impl AsRef<str>, text: &str) -> &Self {
        match TestHost::get(&host).replies.error_exit {
            ErrorExit::Never => self.tells(host, text),
            ErrorExit::Always | ErrorExit::UnlessGuarded => self.answers("", 1),
        }
    }

    /// Checks that the answer denies a tool call, for exactly this reason.
    #[track_caller]
    pub fn denies(&self, host: impl AsRef<str>, reason: &str) -> &Self {
        let host = TestHost::get(host);
        self.answers(&host.denial(reason), host.replies.denial_code)
    }

    /// Checks that the answer denies a tool call, for a reason that has all of `words`.
    #[track_caller]
    pub fn denies_naming(&self, host: impl AsRef<str>, words: &[&str]) -> &Self {
        self.denies(host, &self.reason_with(words))
    }

    /// The same, for a denial that is sent although the payload could not be read.
    #[track_caller]
    pub fn denies_blindly(&self, host: impl AsRef<str>, words: &[&str]) -> &Self {
        let host = TestHost::get(host);
        self.answers(
            &host.denial(&self.reason_with(words)),
            host.replies.blind_denial_code,
        )
    }

    #[track_caller]
    fn reason_with(&self, words: &[&str]) -> String {
        let reason = self.reason();
        assert!(
            words.iter().all(|word| reason.contains(word)),
            "no {words:?} in {self:#?}"
        );
        reason
    }

    /// The reply, which is the last line of stdout.
    #[track_caller]
    pub fn reply(&self) -> Value {
        let reply = self
            .stdout
            .lines()
            .last()
            .and_then(|line| line.parse().ok());
        reply.unwrap_or_else(|| panic!("no reply: {self:#?}"))
    }

    /// The reason for the reply's decision, wherever the host has it.
    #[track_caller]
    pub fn reason(&self) -> String {
        let reply = self.reply();
        // The shims come first, since their `message` has another host's key for a reason.
        let mut pointers = HOSTS
            .iter()
            .rev()
            .flat_map(|host| host.replies.reason_pointers);
        let reason = pointers.find_map(|pointer| reply.pointer(pointer)?.as_str());
        reason
            .unwrap_or_else(|| panic!("no reason: {self:#?}"))
            .to_owned()
    }
}
