//! The journal's files: `current.jsonl`, and older ones that are named after the time they ended.

use super::Entry;
use crate::support::fs::with_path;
use crate::support::platform::create_private_dir;
use crate::toolkit::default_root;
use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const FILE_SIZE: u64 = 2 << 20;
const TOTAL_SIZE: u64 = 16 << 20;
const DAY: Duration = Duration::from_hours(24);
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

#[derive(Clone, Debug)]
pub(in crate::runtime) struct Store {
    /// The user's state folder.
    root: PathBuf,
    folder: PathBuf,
    current: PathBuf,
}

impl Store {
    pub(super) fn new(root: PathBuf, owner: &str) -> Self {
        let folder = root.join("journal").join(owner);
        Self {
            current: folder.join("current.jsonl"),
            root,
            folder,
        }
    }

    /// One write to a file that is open for appending, so parallel writers need no lock. It does not
    /// allocate for a path of ordinary length, so a signal handler can call it.
    pub(in crate::runtime) fn append(&self, line: &[u8]) -> io::Result<()> {
        create_private_dir(&self.root)?;
        let mut options = OpenOptions::new();
        options.append(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let open = || options.open(&self.current);
        let mut file =
            open().or_else(|_| create_private_dir(&self.folder).and_then(|()| open()))?;
        file.write_all(line)
    }

    /// Ends the current file if it is full or from an earlier day, and then deletes what is over the
    /// limits. Another process may be doing the same, so errors are ignored.
    pub(super) fn make_room(&self) {
        let Ok(current) = fs::metadata(&self.current) else {
            return;
        };
        let since_1970 = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let day = |time| since_1970(time).as_secs() / DAY.as_secs();
        let (now, ended) = (SystemTime::now(), current.modified().unwrap_or(UNIX_EPOCH));
        if current.len() < FILE_SIZE && day(ended) >= day(now) {
            return;
        }
        let name = format!(
            "{:015}-{}.jsonl",
            since_1970(ended).as_millis(),
            process::id()
        );
        let _ = fs::rename(&self.current, self.folder.join(name));
        let mut size = FILE_SIZE;
        for file in self.files().into_iter().rev() {
            let Ok(found) = fs::metadata(&file) else {
                continue;
            };
            size += found.len();
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            if file != self.current && (size > TOTAL_SIZE || age > Some(KEPT_FOR)) {
                let _ = fs::remove_file(file);
            }
        }
    }

    /// Oldest first.
    fn files(&self) -> Vec<PathBuf> {
        let children = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = children.map(|child| child.path()).collect();
        files.retain(|file| file.extension().is_some_and(|end| end == "jsonl"));
        files.sort();
        files
    }
}

/// Reads a crate's journal, and then whatever is added to it.
pub(crate) struct Reader {
    store: Store,
    /// How much of each file has been read. A file is known by its first line, since it is renamed.
    offsets: HashMap<Vec<u8>, u64>,
}

impl Reader {
    pub(crate) fn new(owner: &str) -> Self {
        Self {
            store: Store::new(default_root(), owner),
            offsets: HashMap::new(),
        }
    }

    /// The entries that the last call did not give, oldest first. Damaged lines are skipped.
    pub(crate) fn read(&mut self) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in self.store.files() {
            match File::open(&path).and_then(|file| self.new_lines(file)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                lines => {
                    let lines = with_path(&path, lines)?;
                    entries.extend(
                        String::from_utf8_lossy(&lines)
                            .lines()
                            .filter_map(Entry::parse),
                    );
                }
            }
        }
        Ok(entries)
    }

    fn new_lines(&mut self, mut file: File) -> io::Result<Vec<u8>> {
        let mut first = Vec::new();
        BufReader::new(&file).read_until(b'\n', &mut first)?;
        let offset = self.offsets.entry(first).or_default();
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(*offset))?;
        file.read_to_end(&mut bytes)?;
        // A line that is still being written is left for the next time.
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        *offset += bytes.len() as u64;
        Ok(bytes)
    }
}
