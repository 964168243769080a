//! Payloads on disk.

use crate::event::Host;
use crate::host::Profile;
use crate::host::registry;
use crate::runtime::detect;
use crate::support::fs::with_path;
use crate::support::json::Document;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub(super) struct Recorded {
    pub(super) file: PathBuf,
    pub(super) payload: Vec<u8>,
    pub(super) host: Option<Host>,
    pub(super) event: Option<&'static str>,
    millis: Option<u64>,
    /// Where the agent was, as the payload spells it.
    folder: Option<String>,
}

/// The file, or the folder's files: by the time in their names, and then by name.
pub(super) fn load(path: &Path) -> io::Result<Vec<Recorded>> {
    if !path.is_dir() {
        return Ok(vec![read(path.to_owned())?]);
    }
    let mut all = Vec::new();
    for entry in with_path(path, fs::read_dir(path))? {
        let file = entry?.path();
        if file
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            all.push(read(file)?);
        }
    }
    all.sort_by(|a, b| (a.millis, &a.file).cmp(&(b.millis, &b.file)));
    Ok(all)
}

/// A recording has its host and event in its name. For any other file they come from the payload.
fn read(file: PathBuf) -> io::Result<Recorded> {
    let payload = with_path(&file, fs::read(&file))?;
    let name = file.file_name().and_then(|name| parse_name(name.to_str()?));
    let document = Document::parse(payload.clone()).ok().map(Arc::new);
    let json = document.as_ref().map(Document::root);
    let detected = || Some(detect::host(None, json?)?.0);
    let profile = name.map(|(profile, ..)| profile).or_else(detected);
    let spec = profile.and_then(|profile| {
        let flag = name.map(|(_, event, _)| event);
        let stated = json.and_then(|json| detect::event_name(profile, json, flag));
        detect::event(profile, stated.as_deref().or(flag)?)
    });
    let decoded = || Some(profile?.protocol.decode(spec?, json?));
    Ok(Recorded {
        host: profile.map(|profile| profile.host),
        event: spec.map(|spec| spec.name),
        millis: name.map(|(.., millis)| millis),
        folder: decoded().and_then(|decoded| decoded.roots.into_iter().next().or(decoded.cwd)),
        payload,
        file,
    })
}

/// Reads `<host>.<event>.<millis>-<pid>.json`.
fn parse_name(name: &str) -> Option<(&'static Profile, &str, u64)> {
    let (host, rest) = name.split_once('.')?;
    let (event, rest) = rest.split_once('.')?;
    Some((
        registry::find(host)?,
        event,
        rest.split_once('-')?.0.parse().ok()?,
    ))
}

/// Makes the payloads say that they happened in `project`.
///
/// An agent moves about, so the outermost folder that any of them names is taken for its project.
pub(super) fn relocate(all: &mut [Recorded], project: &Path) {
    let folders: Vec<_> = all.iter().filter_map(|one| one.folder.clone()).collect();
    for one in all {
        let holds = |outer: &&String| {
            one.folder
                .as_ref()
                .is_some_and(|own| Path::new(own).starts_with(outer))
        };
        let outermost = folders.iter().filter(holds).min_by_key(|outer| outer.len());
        if let (Some(old), Ok(text)) = (outermost, str::from_utf8(&one.payload)) {
            one.payload = replace_folder(text, old, &project.to_string_lossy()).into_bytes();
        }
    }
}

/// Works on the JSON text, so that all else reaches the pipeline as it was recorded.
fn replace_folder(json: &str, old: &str, new: &str) -> String {
    let escaped = |text| {
        let quoted = Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let (old, new) = (escaped(old), escaped(new));
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (mut moved, mut done) = (String::new(), 0);
    for (at, _) in json.match_indices(&old) {
        let (before, after) = (&json[..at], &json[at + old.len()..]);
        let starts = !before.ends_with(is_in_name) || before.ends_with("\\n");
        if starts && !after.starts_with(is_in_name) {
            moved.extend([&json[done..at], &new]);
            done = at + old.len();
        }
    }
    moved + &json[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_folder_is_replaced() {
        assert_eq!(
            replace_folder(
                r#"["/app","cat /app/a\n/app/b","/apple","/srv/app"]"#,
                "/app",
                r"D:\x"
            ),
            r#"["D:\\x","cat D:\\x/a\nD:\\x/b","/apple","/srv/app"]"#
        );
    }
}
