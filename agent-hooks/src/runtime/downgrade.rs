//! Reduces one handler's reply to what the running host honours.
//!
//! Most replies were checked when they compiled. The rest are the `_if_supported` verbs and
//! `ask_or_deny`, and replies that reach a host through an import or an event wired by hand. What
//! the host would ignore falls to the safe side, with a warning.

use crate::event::{Event, Kind, Tool, ToolCall};
use crate::handler::Handler;
use crate::host::{EventSpec, Profile};
use crate::reply::{Answer, AskFallback, Decision, Rewrite, Verb};
use crate::support::json::{Json, Lazy};
use serde_json::{Value, json};

pub(super) struct Downgrader<'a> {
    pub(super) profile: &'static Profile,
    pub(super) spec: &'static EventSpec,
    pub(super) event: &'a Event,
    pub(super) ask_fallback: AskFallback,
    pub(super) handler: &'a Handler,
    pub(super) warnings: Vec<String>,
}

impl Downgrader<'_> {
    /// The error says what the handler did wrong.
    pub(super) fn apply(&mut self, reply: Answer<Rewrite>) -> Result<Answer, &'static str> {
        let mut answer = Answer::from(self.decision(reply.decision));
        answer.raw = reply.raw;
        answer.extras = reply.extras;
        answer.extras.retain(|(host, _)| *host == self.profile.host);
        if answer.extras.iter().any(|(_, keys)| !keys.is_object()) {
            return Err("gave `raw_for` something other than a JSON object");
        }
        if let Some(reason) = reply.halt {
            self.halt(reason, &mut answer);
        }
        let verb = if reply.output.is_some() {
            Verb::ReplaceOutput
        } else {
            Verb::Redact
        };
        (answer.output, answer.secrets) = (reply.output, reply.secrets);
        if !answer.secrets.is_empty() {
            answer.redact(self.event.decoded().whole_output());
        }
        if answer.output.is_some() && !self.honours(verb, "the model gets the original output") {
            answer.output = None;
        }
        if let Some(rewrite) = reply.rewrite {
            let (verb, wanted, input) = self.new_input(rewrite)?;
            if self.honours(
                verb,
                "the call is denied instead, and the model is given the rewrite",
            ) {
                answer.rewrite = Some(input);
            } else {
                answer.decision = Decision::Deny(format!(
                    "Make this call with the following instead: {wanted}"
                ));
            }
        }
        answer.context = reply.context.filter(|_| {
            self.honours(
                Verb::Context,
                "it is dropped; every host takes context on PostToolUse",
            )
        });
        answer.message = reply.message.and_then(|message| {
            let instead = format!(
                "it is dropped; use a log, or `context` to tell the model. It said: {message}"
            );
            self.honours(Verb::Message, &instead).then_some(message)
        });
        Ok(answer)
    }

    fn honours(&mut self, verb: Verb, otherwise: &str) -> bool {
        let honoured = honours(self.spec, Some(self.event), verb);
        if !honoured {
            let EventSpec {
                kind: event, name, ..
            } = self.spec;
            let native = if event.name() == *name {
                String::new()
            } else {
                format!(" ({name})")
            };
            let host = self.profile.host;
            self.warnings.push(format!(
                "`{}`: {host} does not honour `{}` on {}{native}, so {otherwise}",
                self.handler.declaration.name,
                verb.name(),
                event.name()
            ));
        }
        honoured
    }

    /// Where the event can be denied, a halt also denies it.
    fn halt(&mut self, mut reason: String, answer: &mut Answer) {
        self.fill_blank(&mut reason);
        let can_deny = self.spec.honours(Verb::Deny);
        if can_deny {
            answer.decision = Decision::Deny(reason.clone());
        }
        let otherwise = if can_deny {
            "it falls back to deny"
        } else {
            "it counts as no opinion"
        };
        answer.halt = self.honours(Verb::Halt, otherwise).then_some(reason);
    }

    /// A blank reason voids the decision on some hosts.
    fn fill_blank(&self, reason: &mut String) {
        if is_blank(reason) {
            let name = self.handler.declaration.name;
            *reason = format!("The hook `{name}` objects, and gave no reason");
        }
    }

    fn decision(&mut self, mut decision: Decision) -> Decision {
        if let Some(reason) = decision.reason_mut() {
            self.fill_blank(reason);
        }
        let verb = match decision {
            Decision::Pass => return decision,
            Decision::Ask(reason) if !self.spec.honours(Verb::Ask) => {
                return self.instead_of_ask(reason);
            }
            Decision::Ask(_) => Verb::Ask,
            Decision::Approve if !self.may_approve() => return Decision::Pass,
            Decision::Approve => Verb::Approve,
            Decision::KeepWorking(_) => Verb::KeepWorking,
            Decision::Deny(_) => Verb::Deny,
        };
        if self.honours(verb, "it counts as no opinion") {
            decision
        } else {
            Decision::Pass
        }
    }

    /// An approval needs a certain match. Filters let possible ones through, for denials' sake.
    fn may_approve(&mut self) -> bool {
        let is_certain = self.handler.is_certain(&ToolCall::wrap(self.event.clone()));
        if !is_certain {
            self.warnings.push(format!(
                "`{}` approved a call that its filters do not match for certain (every path, the \
                 target of every link, the exact server), so that counts as no opinion",
                self.handler.declaration.name
            ));
        }
        is_certain
    }

    fn instead_of_ask(&mut self, reason: String) -> Decision {
        let option = self
            .profile
            .ask_option
            .filter(|_| self.spec.kind == Kind::PreToolUse);
        let hint = option.map_or_else(
            || "to be rid of this warning, use `Reply::deny` there".to_owned(),
            |option| format!("see `{option}`"),
        );
        match self.profile.protocol.instead_of_ask(
            self.spec,
            self.event.decoded(),
            self.ask_fallback,
        ) {
            AskFallback::Ask => Decision::Ask(reason),
            AskFallback::Allow => {
                self.honours(Verb::Ask, &format!("it falls back to allow; {hint}"));
                Decision::Approve
            }
            AskFallback::Deny => {
                self.honours(Verb::Ask, &format!("it falls back to deny; {hint}"));
                self.decision(Decision::Deny(reason))
            }
        }
    }

    /// The verb, the rewrite as text for the model, and the call's whole new input.
    fn new_input(&self, rewrite: Rewrite) -> Result<(Verb, String, Value), &'static str> {
        let call = self
            .event
            .decoded()
            .call
            .as_ref()
            .ok_or("rewrote an event that has no call")?;
        let old = call.input.as_ref().map(Lazy::json);
        match rewrite {
            Rewrite::Command(_) if call.command_key.is_empty() => {
                Err("used `rewrite_command` on a call that is not a shell call")
            }
            Rewrite::Command(line) => {
                let mut input = old
                    .filter(|old| old.is_object())
                    .map_or_else(|| json!({}), Json::to_value);
                input[call.command_key] = line.as_str().into();
                Ok((Verb::RewriteCommand, line, input))
            }
            Rewrite::Input(input)
                if input.is_object() || (input.is_string() && old.is_some_and(Json::is_string)) =>
            {
                Ok((Verb::RewriteInput, input.to_string(), input))
            }
            Rewrite::Input(_) => Err("gave `rewrite_input` something other than a JSON object"),
        }
    }
}

/// Whether the host honours `verb` on this event, and for this tool.
pub(super) fn honours(spec: &EventSpec, event: Option<&Event>, verb: Verb) -> bool {
    let call = event.and_then(|event| event.decoded().call.as_ref());
    let may_be_mcp = call.is_none_or(|call| call.tool == Tool::Mcp);
    let is_for_output = matches!(verb, Verb::Redact | Verb::ReplaceOutput);
    spec.honours(verb) || (is_for_output && may_be_mcp && spec.honours(Verb::ReplaceMcpOutput))
}

/// Hosts differ on what is white space, so this counts whatever any of them does.
fn is_blank(text: &str) -> bool {
    text.chars().all(|character| {
        character.is_whitespace() || character.is_control() || character == '\u{feff}'
    })
}
