//! One line of the journal, as it is read back.

use super::{FORMAT, SLOW};
use crate::support::json::{Document, Json};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// Its fields are decoded only when they are asked for, so that filtering a full journal is quick.
pub(crate) struct Entry {
    document: Arc<Document>,
    pub(crate) time: SystemTime,
}

/// What one handler did in an [`Entry`].
pub(crate) struct HandlerEntry {
    pub(crate) name: String,
    pub(crate) decision: String,
    pub(crate) is_trial: bool,
    pub(crate) reason: Option<String>,
    /// The cause, if it failed.
    pub(crate) error: Option<String>,
    pub(crate) duration: Duration,
}

impl HandlerEntry {
    /// Whether it decided something, failed or was slow.
    pub(crate) fn is_notable(&self) -> bool {
        self.decision != "pass" || self.error.is_some() || self.duration > SLOW / 10
    }
}

impl Entry {
    /// `None` for a line that is damaged, or in a later format.
    pub(super) fn parse(line: &str) -> Option<Self> {
        // A write that was cut short leaves half a line in front of the next one.
        let start = line.rfind(r#"{"version":"#)?;
        let document = Arc::new(Document::parse(line[start..].into()).ok()?);
        let root = document.root();
        let time = humantime::parse_rfc3339(&root.string("time")?).ok()?;
        (root.get("version")?.to_value() == FORMAT).then_some(Self { document, time })
    }

    /// The line as it is stored.
    pub(crate) fn json(&self) -> String {
        String::from_utf8_lossy(self.document.root().bytes()).into_owned()
    }

    /// A field such as `host` or `command`.
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.document.root().string(key)
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        let paths = self
            .document
            .root()
            .get("paths")
            .into_iter()
            .flat_map(Json::items);
        paths.filter_map(Json::as_str).map(Into::into).collect()
    }

    pub(crate) fn duration(&self) -> Duration {
        duration(self.document.root())
    }

    /// The handlers that ran. The one that crashed or passed its deadline is last.
    pub(crate) fn handlers(&self) -> Vec<HandlerEntry> {
        let root = self.document.root();
        let listed = root.get("handlers").into_iter().flat_map(Json::items);
        let mut handlers: Vec<_> = listed
            .map(|handler| HandlerEntry {
                name: handler.string("name").unwrap_or_default(),
                decision: handler.string("decision").unwrap_or_default(),
                is_trial: handler.has_string("mode"),
                reason: handler.string("reason"),
                error: handler.string("error"),
                duration: duration(handler),
            })
            .collect();
        if let Some(name) = root.string("crashed") {
            let others: Duration = handlers.iter().map(|handler| handler.duration).sum();
            let error = root.string("error").unwrap_or_default();
            handlers.push(HandlerEntry {
                error: Some(error.trim_start_matches(&format!("`{name}` ")).to_owned()),
                name,
                decision: root.string("decision").unwrap_or_default(),
                is_trial: false,
                reason: None,
                duration: self.duration().saturating_sub(others),
            });
        }
        handlers
    }
}

fn duration(holder: Json<'_>) -> Duration {
    let micros = holder
        .get("micros")
        .and_then(|micros| micros.to_value().as_u64());
    Duration::from_micros(micros.unwrap_or_default())
}
