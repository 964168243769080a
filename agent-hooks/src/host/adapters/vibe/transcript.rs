//! Mistral Vibe's journal. A session is a folder, in which each turn starts a new segment. The
//! host deletes older segments, so only a session's last turns can be read.

use super::PROFILE;
use crate::event::transcript::{Item, Speaker, TranscriptFormat};
use crate::host::transcript::RecordedCall;
use crate::support::json::{Json, JsonFile};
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
        let meta = file
            .parent()
            .and_then(|journal| JsonFile::open(&journal.with_file_name("meta.json")));
        let meta = meta.unwrap_or_default().value;
        let field = |pointer| Some(meta.pointer(pointer)?.as_str()?.to_owned());
        let (own, parent) = (field("/session_id"), field("/parent_session_id"));
        Speaker {
            agent_id: parent.as_ref().and(own.clone()),
            session_id: parent.or(own),
            cwd: field("/environment/working_directory"),
        }
    }

    fn time(&self, record: Json<'_>) -> Option<SystemTime> {
        let millis = new_entries(record).find_map(|entry| entry.number("createdAt"))?;
        UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(millis / 1000.0).ok()?)
    }

    fn archives(&self) -> &'static [(&'static str, &'static str)] {
        &[("logs/session/unified", "*/journal/*.jsonl")]
    }
}

/// What the record adds to the history that the user sees.
fn new_entries(record: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    let changes = record
        .get("payload")
        .and_then(|payload| payload.get("delta"));
    let changes = changes.into_iter().flat_map(Json::items);
    changes
        .filter(|change| change.string("op").as_deref() == Some("append_entry"))
        .filter_map(|change| change.get("entry"))
}

fn call(entry: Json<'_>, detail: Json<'_>, speaker: &Speaker) -> Option<Item> {
    let call = RecordedCall {
        id: entry.string("id"),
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
