//! Lists what is under a folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, iter};

/// Every file and folder under `folder`, nearest first. Links are listed but not followed, and
/// `.git` is left out. A tree can be huge, so take only as many as there is time for.
pub(crate) fn descendants(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut waiting = VecDeque::from([folder.to_owned()]);
    let mut current = None::<fs::ReadDir>;
    iter::from_fn(move || {
        loop {
            match current.as_mut().and_then(Iterator::next) {
                None => current = fs::read_dir(waiting.pop_front()?).ok(),
                Some(Ok(entry)) if entry.file_name() != ".git" => {
                    if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        waiting.push_back(entry.path());
                    }
                    return Some(entry.path());
                }
                Some(_) => {}
            }
        }
    })
}
