//! Mistral Vibe's store. A session is a folder with a journal, which starts a new segment at each
//! turn and each subagent. The host then deletes older segments, and keeps their history in chunks.

use super::PROFILE;
use crate::event::transcript::{Item, Lines, Speaker, TranscriptFormat};
use crate::host::transcript::RecordedCall;
use crate::support::json::{Json, JsonFile};
use serde_json::Value;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The segment that is being written in the folder of a session. Their names are padded numbers.
pub(super) fn newest_segment(session: &str) -> Option<String> {
    let files = Path::new(session)
        .join("journal")
        .read_dir()
        .ok()?
        .flatten();
    let segments = files.filter_map(|file| file.path().into_os_string().into_string().ok());
    segments
        .filter(|path| Path::new(path).extension().is_some_and(|it| it == "jsonl"))
        .max()
}

/// The id of the turn that this segment has reached.
pub(super) fn latest_turn(segment: &str) -> Option<String> {
    let file = File::open(segment).ok()?;
    let size = file.metadata().ok()?.len();
    Lines::new(file, 0..size).ok()?.rev().find_map(|line| {
        let record = line.ok()?.into_record()?;
        changes(record.root())
            .find_map(|change| change.get("state")?.get("latestTurn")?.string("id"))
    })
}

#[derive(Debug)]
pub(super) struct Transcripts;

impl TranscriptFormat for Transcripts {
    fn items(&self, record: Json<'_>, speaker: &Speaker) -> Vec<Item> {
        let shown = new_entries(record).filter_map(|entry| match entry.get("detail") {
            Some(detail) => call(entry, detail, speaker),
            None if entry.string("source")? == "turn_start" => {
                text(entry.get("content")?).map(Item::prompt)
            }
            None => None,
        });
        shown.chain(answer(record)).collect()
    }

    fn speaker_of(&self, file: &Path) -> Speaker {
        let state = runtime_state(file).unwrap_or_default();
        let field = |pointer| Some(state.pointer(pointer)?.as_str()?.to_owned());
        let (own, parent) = (field("/session_id"), field("/identity/parent_session_id"));
        Speaker {
            agent_id: parent.as_ref().and(own.clone()),
            session_id: parent.or(own),
            cwd: field("/session_metadata/cwd"),
        }
    }

    fn time(&self, record: Json<'_>) -> Option<SystemTime> {
        let millis = new_entries(record).last()?.number("createdAt")?;
        UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(millis / 1000.0).ok()?)
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("logs/session/unified", "*/{journal/*.jsonl,chunks/*.json}")]
    }

    fn is_one_list(&self, file: &Path) -> bool {
        file.parent()
            .is_some_and(|folder| folder.ends_with("chunks"))
    }
}

/// The newest snapshot of the session that has this segment or chunk.
fn runtime_state(file: &Path) -> Option<Value> {
    let session = file.parent()?.parent()?;
    let current = JsonFile::open(&session.join("CURRENT"))?.value;
    let snapshot = session
        .join("generations")
        .join(current["generation"].as_str()?);
    Some(JsonFile::open(&snapshot.join("runtime-state.json"))?.value)
}

fn changes(record: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let changes = record
        .get("payload")
        .and_then(|payload| payload.get("delta"));
    changes.into_iter().flat_map(Json::items)
}

/// What the record adds to the history that the user sees. A chunk is a list of such entries.
fn new_entries(record: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    changes(record)
        .filter(|change| change.string("op").as_deref() == Some("append_entry"))
        .filter_map(|change| change.get("entry"))
        .chain(record.get("list").into_iter().flat_map(Json::items))
}

fn call(entry: Json<'_>, detail: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let call = RecordedCall {
        // An entry's own id is unique only within its session.
        id: entry
            .string("sessionId")
            .zip(entry.string("id"))
            .map(|(session, id)| session + &id),
        name: detail.string("toolName")?,
        input: detail.get("input")?.to_value(),
    };
    call.into_item(&PROFILE, speaker)
}

/// An answer joins that history only after the stop's hooks, so it is taken from the model's reply.
fn answer(record: Json<'_>) -> Option<Item> {
    let reply = record.get("payload")?.get("result")?.get("result")?;
    text(reply.get("parts")?).map(Item::answer)
}

fn text(parts: Json<'_>) -> Option<String> {
    let texts = parts
        .items()
        .filter(|part| part.string("type").as_deref() == Some("text"));
    let texts: Vec<_> = texts.filter_map(|part| part.string("text")).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
