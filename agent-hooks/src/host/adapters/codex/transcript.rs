//! Codex's transcripts. Each subagent has a file of its own.
//!
//! A model that calls tools directly leaves a record of each request. In code mode it writes a
//! script that makes the calls, and those are known only from the records of their results.

use super::PROFILE;
use crate::event::path::{normalize, normalize_folder};
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::resolver::file_url;
use crate::host::transcript::RecordedCall;
use crate::support::json::Json;
use serde_json::{Value, json};

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let items = |payload| items(payload, speaker);
        record.get("payload").and_then(items).unwrap_or_default()
    }

    fn follow(&self, record: Json<'_>, speaker: &mut Speaker) {
        let field = |key| record.get("payload")?.string(key);
        match record.string("type").as_deref() {
            // A subagent's file may go on with a copy of its parent's first record.
            Some("session_meta") if speaker.session_id.is_none() => {
                speaker.session_id = field("session_id").or_else(|| field("id"));
                speaker.agent_id = field("parent_thread_id").and(field("id"));
                speaker.cwd = field("cwd");
            }
            Some("turn_context") => speaker.cwd = field("cwd").or(speaker.cwd.take()),
            _ => {}
        }
    }

    fn model(&self, record: Json<'_>) -> Option<String> {
        record.get("payload")?.string("model")
    }

    fn version(&self, record: Json<'_>) -> Option<String> {
        record.get("payload")?.string("cli_version")
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("sessions", "**/rollout-*"),
            ("archived_sessions", "**/rollout-*"),
        ]
    }
}

fn items(payload: Json<'_>, speaker: &Speaker) -> Option<Vec<Item>> {
    let item = match payload.string("type")?.as_str() {
        "function_call" | "custom_tool_call" => return direct_calls(payload, speaker),
        // Messages with the user's role include the host's own, so prompts come from events.
        "message" if payload.string("role")? == "assistant" => Item::answer(text(payload)?),
        "user_message" => Item::prompt(payload.string("message")?),
        "item_completed" => match payload.get("item")? {
            item if item.string("type")? == "UserMessage" => Item::prompt(text(item)?),
            item => scripted_call(item, speaker)?,
        },
        _ => return None,
    };
    Some(vec![item])
}

fn text(message: Json<'_>) -> Option<String> {
    let parts = message.get("content")?.items();
    let texts: Vec<_> = parts.filter_map(|part| part.string("text")).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn direct_calls(request: Json<'_>, speaker: &Speaker) -> Option<Vec<Item>> {
    let input = request.any(&["arguments", "input"])?.unwrapped();
    let (input, id) = (input.json(), request.string("call_id"));
    let (namespace, name) = (request.string("namespace"), request.string("name")?);
    let namespace = namespace.filter(|namespace| namespace != "functions");
    let call = |name, input| RecordedCall {
        id: id.clone(),
        name,
        input,
    };
    let calls = match (namespace.as_deref(), name.as_str()) {
        // No hook hears of a script, or of text that is typed into a running command.
        (None, "exec" | "wait" | "write_stdin") => return None,
        (None, "exec_command") => {
            let line = input.string("cmd")?;
            let speaker = &moved(speaker, input.string("workdir"));
            let patch = lone_patch(&line).and_then(|text| patch(id.clone(), text, speaker));
            vec![shell(id, &line, speaker), patch]
        }
        (None, "apply_patch") => vec![patch(id, &input.as_str()?, speaker)],
        (namespace, _) => {
            let name = match namespace {
                Some(server) if server.starts_with("mcp__") => format!("{server}__{name}"),
                Some("multi_agent_v1") if name == "spawn_agent" => name,
                _ => format!("{}{name}", namespace.unwrap_or_default()),
            };
            vec![call(name, input.to_value()).into_item(&PROFILE, speaker)]
        }
    };
    // The model chooses `call_id`, and may use it again. The host chooses `id`.
    let key = request.string("id").or_else(|| request.string("call_id"));
    let keyed =
        |(place, item): (usize, Item)| item.keyed(key.as_ref().map(|key| format!("{key} {place}")));
    Some(calls.into_iter().flatten().enumerate().map(keyed).collect())
}

/// The patch in a shell line that does nothing but apply it. Hooks get the line, then the patch.
fn lone_patch(line: &str) -> Option<&str> {
    let (opening, rest) = line.strip_prefix("apply_patch <<")?.split_once('\n')?;
    let (patch, closing) = rest.trim_end().rsplit_once('\n')?;
    (opening.trim_matches([' ', '\'', '"']) == closing).then_some(patch)
}

/// A direct call has such a result too, but under the model's id.
fn scripted_call(result: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let id = Some(result.string("id").filter(|id| id.starts_with("exec-"))?);
    match result.string("type")?.as_str() {
        "CommandExecution" => {
            // The words before the line start the shell.
            let line = result.get("command")?.items().last()?.as_str()?;
            let folder = result.string("cwd").and_then(|url| file_url(&url));
            shell(id, &line, &moved(speaker, folder))
        }
        "FileChange" => patch(id, &patch_of(result.get("changes")?), speaker),
        "McpToolCall" => {
            let (server, tool) = (result.string("server")?, result.string("tool")?);
            let name = format!("mcp__{server}__{tool}").replace(['-', '.', ' '], "_");
            let input = result.get("arguments").map_or(Value::Null, Json::to_value);
            RecordedCall { id, name, input }.into_item(&PROFILE, speaker)
        }
        _ => None,
    }
}

/// A patch that makes the `changes`, which are listed by file.
fn patch_of(changes: Json<'_>) -> String {
    let mut lines = vec!["*** Begin Patch".to_owned()];
    for (path, change) in changes.members() {
        let field = |key| change.string(key).unwrap_or_default();
        match field("type").as_str() {
            "add" => {
                lines.push(format!("*** Add File: {path}"));
                lines.extend(field("content").lines().map(|line| format!("+{line}")));
            }
            "delete" => lines.push(format!("*** Delete File: {path}")),
            _ => {
                lines.push(format!("*** Update File: {path}"));
                let target = change.string("move_path");
                lines.extend(target.map(|target| format!("*** Move to: {target}")));
                let diff = field("unified_diff");
                let hunks = diff.lines().filter(|line| !line.starts_with('\\'));
                let hunks = hunks.map(|line| if line.starts_with("@@") { "@@" } else { line });
                lines.extend(hunks.map(str::to_owned));
            }
        }
    }
    lines.join("\n") + "\n*** End Patch\n"
}

fn moved(speaker: &Speaker, folder: Option<String>) -> Speaker {
    let mut speaker = speaker.clone();
    if let (Some(cwd), Some(folder)) = (&mut speaker.cwd, folder) {
        *cwd = normalize(&folder, &normalize_folder(cwd, "/"));
    }
    speaker
}

fn shell(id: Option<String>, line: &str, speaker: &Speaker) -> Option<Item> {
    let (name, input) = ("Bash".to_owned(), json!({ "command": line }));
    RecordedCall { id, name, input }.into_item(&PROFILE, speaker)
}

fn patch(id: Option<String>, text: &str, speaker: &Speaker) -> Option<Item> {
    let (name, input) = ("apply_patch".to_owned(), json!({ "command": text }));
    RecordedCall { id, name, input }.into_item(&PROFILE, speaker)
}
