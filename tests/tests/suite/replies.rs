//! The exact answer for each host, event and verb.

use crate::output::OUTPUT;
use crate::rows;
use agent_hooks_tests::{HOSTS, Payload, Ran, Sandbox, TestHost};
use std::collections::BTreeMap;

/// One way in which a host reports a unified event, and the verbs that its table claims there.
struct Row {
    host: &'static TestHost,
    event: String,
    /// The host's name for it, unless it is the event's main form.
    other_form: Option<String>,
    verbs: Vec<String>,
}

impl Row {
    fn all() -> Vec<Self> {
        let tables = agent_hooks::__private::capabilities();
        assert_eq!(tables.as_array().unwrap().len(), HOSTS.len());
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let mut all = Vec::new();
        for (host, table) in HOSTS.iter().zip(tables.as_array().unwrap()) {
            assert_eq!(table["id"], host.id);
            let rows = table["rows"].as_array().unwrap().iter();
            all.extend(rows.filter(|row| row["event"] != "Native").map(|row| Self {
                host,
                event: text(&row["event"]),
                other_form: (row["first"] == false).then(|| text(&row["name"])),
                verbs: row["verbs"].as_array().unwrap().iter().map(text).collect(),
            }));
        }
        all
    }

    fn cell(&self, verb: &str) -> String {
        let form = self
            .other_form
            .as_ref()
            .map(|name| format!("@{name}"))
            .unwrap_or_default();
        format!("{} {}{form} {verb}", self.host, self.event)
    }

    fn claims(&self, verb: &str) -> bool {
        self.verbs.iter().any(|claimed| claimed == verb)
    }

    fn payload(&self) -> Payload {
        match &self.other_form {
            Some(name) => self.host.other_form.unwrap()(&self.event, name),
            None => Payload::of(self.host, &self.event),
        }
    }

    fn run(&self, verb: &str, args: &[&str]) -> Ran {
        if verb != "replace_mcp_output" {
            return say(verb, args, self.payload());
        }
        let result = serde_json::json!({ "isError": self.other_form.is_some() });
        let call = Payload::fixture(&format!("{}/postToolUse.mcp", self.host));
        say(verb, args, call.with("tool_output", result.to_string()))
    }

    /// A halt also denies, where the event can be denied.
    fn denies_with(&self, verb: &str) -> bool {
        verb == "deny" || (verb == "halt" && self.claims("deny"))
    }

    /// Checks stdout and the exit code.
    #[track_caller]
    fn assert_said(&self, ran: &Ran, verb: &str) {
        let code = if self.denies_with(verb) {
            self.host.replies.denial_code
        } else {
            0
        };
        ran.answers(&expected()[&self.cell(verb)], code);
    }
}

fn say(verb: &str, args: &[&str], payload: Payload) -> Ran {
    let (program, script) = match verb {
        "redact" => (OUTPUT, "redact=hello,oops"),
        "replace_output" | "replace_mcp_output" => (OUTPUT, "replace=TEXT"),
        _ => (env!("CARGO_BIN_EXE_verbs"), ""),
    };
    Sandbox::default()
        .hook(program)
        .env("first", script)
        .env("VERB", verb)
        .args(args)
        .run(payload)
}

fn expected() -> BTreeMap<String, String> {
    let mut table = BTreeMap::new();
    for row in rows(include_str!("replies.txt")) {
        let [hosts, events, verb, stdout] = row.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        for host in hosts.split(',') {
            for event in events.split(',') {
                let opening = format!(r#""hookSpecificOutput":{{"hookEventName":"{event}""#);
                table.insert(
                    format!("{host} {event} {verb}"),
                    stdout.replace("$H", &opening),
                );
            }
        }
    }
    table
}

#[test]
fn the_tables_claim_exactly_the_cells_that_have_an_expected_answer() {
    let mut unclaimed = expected();
    for row in Row::all() {
        for verb in &row.verbs {
            assert!(
                unclaimed.remove(&row.cell(verb)).is_some(),
                "no answer for {}",
                row.cell(verb)
            );
        }
    }
    assert!(unclaimed.is_empty(), "{:#?}", unclaimed.keys());
}

#[test]
fn every_claimed_cell() {
    for row in Row::all() {
        row.run("pass", &[]).passes(row.host).logs(&[]);
        for verb in &row.verbs {
            let ran = row.run(verb, &[]);
            row.assert_said(&ran, verb);
            ran.logs(if ran.code == 2 { &["TEXT"] } else { &[] });
        }
    }
}

#[test]
fn a_text_that_a_host_cannot_take_is_dropped_with_a_warning() {
    for row in Row::all() {
        for (verb, alternative) in [("context", "PostToolUse"), ("message", "`context`")] {
            let ran = row.run(&format!("{verb}_if_supported"), &[]);
            if row.claims(verb) {
                row.assert_said(ran.logs(&[]), verb);
            } else {
                ran.passes(row.host).mentions(&[
                    "warning: ",
                    verb,
                    row.host.id,
                    &row.event,
                    alternative,
                ]);
            }
        }
    }
}

#[test]
fn ask_or_deny_asks_where_it_can_and_warns_where_it_denies() {
    for row in Row::all().iter().filter(|row| row.claims("deny")) {
        let ran = row.run("ask_or_deny", &[]);
        if row.claims("ask") {
            row.assert_said(ran.logs(&[]), "ask");
        } else {
            row.assert_said(
                ran.mentions(&["warning: ", "`ask`", row.host.id, &row.event, "deny"]),
                "deny",
            );
        }
    }
}

#[test]
fn halt_or_deny_halts_where_it_can_and_warns_where_it_denies() {
    for row in Row::all().iter().filter(|row| row.claims("deny")) {
        let ran = row.run("halt_or_deny", &[]);
        if row.claims("halt") {
            row.assert_said(&ran, "halt");
        } else {
            row.assert_said(
                ran.mentions(&["warning: ", "`halt`", row.host.id, "deny"]),
                "deny",
            );
        }
    }
}

#[test]
fn uniform_exit_codes_change_only_denials() {
    for row in Row::all() {
        for verb in &row.verbs {
            // Mistral Vibe would run the tool after a denial that exits with 2.
            let (code, lines) = if row.denies_with(verb) && row.host.id != "vibe" {
                (2, &["TEXT"][..])
            } else {
                (0, &[][..])
            };
            row.run(verb, &["--exit-codes", "uniform"])
                .answers(&expected()[&row.cell(verb)], code)
                .logs(lines);
        }
    }
}

#[test]
fn copilot_gets_the_same_answers_in_its_other_dialect() {
    #[rustfmt::skip]
    let events = [
        ("SessionStart", "SessionStart", "sessionStart"),
        ("SessionEnd", "SessionEnd", "sessionEnd"),
        ("UserPromptSubmit", "UserPromptSubmit", "userPromptSubmitted"),
        ("PreToolUse", "PreToolUse.shell", "preToolUse"),
        ("PostToolUse", "PostToolUse.shell", "postToolUse"),
        ("PostToolUseFailure", "PostToolUseFailure.read", "postToolUseFailure"),
        ("Stop", "Stop", "agentStop"),
        ("SubagentStop", "SubagentStop", "subagentStop"),
    ];
    let all = Row::all();
    for (event, name, key) in events {
        let row = all
            .iter()
            .find(|row| row.host.id == "copilot" && row.event == event)
            .unwrap();
        for verb in &row.verbs {
            for args in [&[][..], &["--host", "copilot", "--event", key]] {
                let ran = say(
                    verb,
                    args,
                    Payload::fixture(&format!("copilot/{name}.camel")),
                );
                row.assert_said(ran.logs(&[]), verb);
            }
        }
    }
}

#[test]
fn a_rewrite_that_an_event_wired_by_hand_cannot_take_is_a_denial_with_the_suggestion() {
    let ran = say(
        "rewrite_command",
        &[],
        Payload::fixture("cursor/beforeShellExecution"),
    );
    ran.denies_naming("cursor", &["TEXT"]).mentions(&[
        "warning: ",
        "rewrite_command",
        "beforeShellExecution",
    ]);
}
