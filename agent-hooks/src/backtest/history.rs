//! Finds the transcripts of past sessions, and the calls in them.

use super::Report;
use crate::event::path::{normalize_folder, within};
use crate::event::project::resolve_links;
use crate::event::transcript::{Content, Lines, PastCall, TranscriptFormat};
use crate::host::{Profile, Roots, Scope};
use crate::support::walk::descendants;
use std::collections::HashSet;
use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A transcript that a host has kept.
pub(super) struct Archived {
    pub(super) profile: &'static Profile,
    format: &'static dyn TranscriptFormat,
    pub(super) path: PathBuf,
    pub(super) size: u64,
    pub(super) created: Option<SystemTime>,
    pub(super) modified: SystemTime,
}

/// The host's transcripts, of every project. What cannot be listed goes into `report`.
pub(super) fn list(profile: &'static Profile, roots: &Roots, report: &mut Report) -> Vec<Archived> {
    let format = profile.protocol.transcripts();
    let Some(format) = format.filter(|format| !format.archives().is_empty()) else {
        let cause = "the form of its transcripts is unknown";
        report.could_not_read(profile.host, None, &cause);
        return Vec::new();
    };
    report.searched(profile.host);
    let mut files = Vec::new();
    for (folder, glob) in format.archives() {
        let folder = profile.layout.base(roots, Scope::User).join(folder);
        let mut examine = |path: &Path| {
            let metadata = fs::metadata(path)?;
            let name = path.strip_prefix(&folder).unwrap_or(path).to_string_lossy();
            if metadata.is_dir() {
                // The walk passes over a folder that it cannot open.
                fs::read_dir(path)?;
            } else if metadata.is_file() && fast_glob::glob_match(glob, name.replace('\\', "/")) {
                files.push(Archived {
                    profile,
                    format,
                    path: path.to_owned(),
                    size: metadata.len(),
                    created: metadata.created().ok(),
                    modified: metadata.modified()?,
                });
            }
            io::Result::Ok(())
        };
        for path in descendants(&folder).chain([folder.clone()]) {
            match examine(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    report.could_not_read(profile.host, Some(&path), &error);
                }
                _ => {}
            }
        }
    }
    files
}

/// Gives each call of the project once, however many transcripts repeat it.
pub(super) struct History {
    /// `None` stands for every project.
    project: Option<String>,
    since: SystemTime,
    /// The keys of the calls that have been given.
    seen: HashSet<String>,
}

impl History {
    pub(super) fn new(project: Option<&Path>, since: SystemTime) -> Self {
        Self {
            project: project.map(|root| real(&root.to_string_lossy())),
            since,
            seen: HashSet::new(),
        }
    }

    /// `on_call` gets each call, the offset of its record, and its time.
    ///
    /// The error says why calls may be missing. Those that could be read have been given.
    pub(super) fn read(
        &mut self,
        file: &Archived,
        mut on_call: impl FnMut(PastCall, u64, SystemTime),
    ) -> Result<(), Box<dyn Error>> {
        let Archived { format, path, .. } = file;
        let is_list = format.is_one_list(path);
        if !is_list && path.extension().is_none_or(|end| end != "jsonl") {
            return Err("it is not JSON Lines".into());
        }
        let mut speaker = format.speaker_of(path);
        let (mut started_in, mut damaged) = (None, 0);
        for line in Lines::new(File::open(path)?, 0..file.size)? {
            let mut line = line?;
            if is_list {
                line.bytes = [&br#"{"list":"#[..], &line.bytes, b"}"].concat();
            }
            let (offset, is_blank) = (line.offset, line.bytes.trim_ascii().is_empty());
            let Some(record) = line.into_record() else {
                damaged += u64::from(!is_blank);
                continue;
            };
            format.follow(record.root(), &mut speaker);
            if let (None, Some(cwd)) = (&started_in, &speaker.cwd) {
                if !self.is_in_project(cwd) {
                    return Ok(());
                }
                started_in = Some(cwd.clone());
            }
            for item in format.items(record.root(), &speaker) {
                let Content::Call(mut call) = item.content else {
                    continue;
                };
                let folder = started_in.as_ref().ok_or("it names no project")?;
                let time = format.time(record.root()).unwrap_or(file.modified);
                if time >= self.since && item.key.is_none_or(|key| self.seen.insert(key)) {
                    call.decoded.roots.push(folder.clone());
                    on_call(*call, offset, time);
                }
            }
        }
        match damaged {
            0 if speaker.session_id.is_none() && file.size > 0 => Err("it names no session".into()),
            0 => Ok(()),
            1 => Err("a line is not JSON, and was skipped".into()),
            _ => Err(format!("{damaged} lines are not JSON, and were skipped").into()),
        }
    }

    fn is_in_project(&self, folder: &str) -> bool {
        let holds = |root: &String| within(&real(folder), root).is_some();
        self.project.as_ref().is_none_or(holds)
    }
}

fn real(folder: &str) -> String {
    let folder = normalize_folder(folder, "/");
    resolve_links(&folder).unwrap_or(folder)
}
