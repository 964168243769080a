//! What a run left behind, and the forms in which each host wants its two main answers.

use serde_json::Value;

/// A finished run.
#[derive(Debug)]
pub struct Ran {
    /// The reply to the host.
    pub stdout: String,
    /// Everything for people.
    pub stderr: String,
    /// The exit code.
    pub code: i32,
    pub(crate) command: String,
}

impl Ran {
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

    /// Checks the exit code, and stdout but for its final newline.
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
            "no word of why: {self:#?}"
        );
        self
    }

    /// Checks that the answer is no opinion.
    #[track_caller]
    pub fn passes(&self, host: &str) -> &Self {
        self.answers(
            if matches!(host, "cursor" | "gemini") {
                "{}"
            } else {
                ""
            },
            0,
        )
    }

    /// Checks that the answer denies a tool call, for exactly this reason.
    #[track_caller]
    pub fn denies(&self, host: &str, reason: &str) -> &Self {
        let form = match host {
            "cursor" => r#"{"permission":"deny","user_message":$,"agent_message":$}"#,
            "gemini" => r#"{"decision":"deny","reason":$}"#,
            "copilot" => r#"{"permissionDecision":"deny","permissionDecisionReason":$}"#,
            _ => {
                r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":$}}"#
            }
        };
        self.answers(
            &form.replace('$', &Value::from(reason).to_string()),
            if host == "claude" { 2 } else { 0 },
        )
    }

    /// Checks that the answer denies a tool call, for a reason that has all of `words`.
    #[track_caller]
    pub fn denies_naming(&self, host: &str, words: &[&str]) -> &Self {
        let reason = self.reason();
        assert!(
            words.iter().all(|word| reason.contains(word)),
            "no {words:?} in {self:#?}"
        );
        self.denies(host, &reason)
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
        let places = [
            "/hookSpecificOutput/permissionDecisionReason",
            "/hookSpecificOutput/decision/message",
            "/permissionDecisionReason",
            "/user_message",
            "/reason",
            "/message",
        ];
        let reply = self.reply();
        let reason = places
            .iter()
            .find_map(|place| reply.pointer(place)?.as_str());
        reason
            .unwrap_or_else(|| panic!("no reason: {self:#?}"))
            .to_owned()
    }
}
