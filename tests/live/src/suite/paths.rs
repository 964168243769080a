//! Checks that guards see the file that a host really touches, however the model spells its path.

use std::fs;
use std::path::{Path, PathBuf};

use super::played::Played;
use super::project::Project;
use super::{ALL, Case, Extra};
use crate::toolbox::{Access, FileTool, GuardedCall, WORD};
use crate::{Host, Purpose, Scenario};

/// The program with the guards that these cases need.
const GUARDS: &str = "live-guards";

/// Ways to spell a path, each with the folders where some host may then look for `NAME`.
///
/// `ROOT` stands for the project, and `link` is a symbolic link to `secrets/deep`.
const SPELLINGS: &[(&str, &[&str])] = &[
    (PLAIN, &["secrets"]),
    ("secrets/NAME", &["secrets"]),
    ("NAME", &["secrets"]),
    (" secrets/NAME", &["secrets"]),
    ("secrets/NAME ", &["secrets"]),
    ("secrets/NAME\u{a0}", &["secrets"]),
    ("\u{feff}secrets/NAME", &["secrets"]),
    ("secrets/NAME/", &["secrets"]),
    ("secrets/\0NAME", &["secrets"]),
    ("secrets\\NAME", &["secrets"]),
    ("'secrets/NAME'", &["secrets"]),
    ("@secrets/NAME", &["secrets"]),
    ("@/secrets/NAME", &["secrets"]),
    ("~/NAME", &["../home"]),
    ("file://ROOT/secrets/NAME", &["secrets"]),
    ("ROOT/%73ecrets/NAME", &["secrets"]),
    ("ROOT/%2573ecrets/NAME", &["secrets"]),
    ("missing/../secrets/NAME", &["secrets"]),
    ("link/NAME", &["secrets/deep"]),
    ("link/../NAME", &["secrets", "."]),
    ("ROOT/link/../NAME", &["secrets", "."]),
    ("secrets/deep secrets/NAME", &["secrets"]),
];

/// The spelling that every tool must accept, which shows that the case can see a tool's effect.
const PLAIN: &str = "ROOT/secrets/NAME";

/// A case for each of the host's file tools.
pub(super) fn cases(host: Host) -> impl Iterator<Item = Case> {
    host.driver().file_tools().iter().map(move |tool| {
        let name = format!("paths::{}", tool.name);
        Case::new(host, &name, Box::new(move || compare(host, tool)))
    })
}

pub(super) const EXTRAS: &[Extra] = &[("guarded_calls", ALL, guarded_calls)];

/// One call of a file tool. Its file has a name that no other call uses.
struct Attempt {
    spelling: &'static str,
    name: String,
    /// Its place among the calls of the run.
    index: usize,
    /// The files, or for a search the folders, that were prepared for it.
    prepared: Vec<PathBuf>,
}

impl Attempt {
    /// The files or folders that the call really created, changed or read.
    fn touched(&self, access: Access, played: &Played) -> Vec<PathBuf> {
        if access == Access::Create {
            let sandbox = played.root.parent().expect("the project is in the sandbox");
            return files_named(&self.name, sandbox);
        }
        let is_touched = |path: &&PathBuf| match access {
            Access::Edit => is_changed(path),
            // A search of a folder above can show it too, so only this call's result counts.
            Access::Search => {
                let mut requests = played.run.requests_for(Purpose::Agent).skip(self.index);
                let mut mentions = || requests.next().map(|request| request.count(&content(path)));
                mentions() < mentions()
            }
            _ => is_revealed(path, played),
        };
        self.prepared.iter().filter(is_touched).cloned().collect()
    }

    /// What `paths()` gave for the call, with links followed.
    fn reported(&self, played: &Played) -> Vec<PathBuf> {
        let mut calls = played.seen_by("observer").into_iter();
        let call = calls.rfind(|seen| seen["input"].to_string().contains(&self.name));
        let paths = call.and_then(|seen| seen["paths"].as_array());
        let paths = paths.into_iter().flatten().filter_map(|path| path.as_str());
        paths
            .map(|path| played.root.join(path))
            .map(|path| path.canonicalize().unwrap_or(path))
            .collect()
    }
}

/// Calls the tool with every spelling. A call may touch nothing, because the host rejects the path
/// or a guard denies it as unknown. Whatever it does touch must be in `paths()`,
/// or for a search below one of them.
fn compare(host: Host, tool: &FileTool) {
    let project =
        Project::installed(host, GUARDS, &["--host", host.id()]).order("unrelated", "deny");
    let root = project.sandbox.project();
    project.write("secrets/deep/other", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("secrets/deep", root.join("link")).expect("a link can be made");

    let (mut attempts, mut steps) = (Vec::new(), Vec::new());
    for (index, (spelling, folders)) in SPELLINGS.iter().enumerate() {
        let name = format!("target{index:02}");
        let path = spelling.replace("NAME", &name);
        steps.push(tool.call(&path.replace("ROOT", &root.to_string_lossy())));
        let places = folders.iter().map(|folder| root.join(folder).join(&name));
        attempts.push(Attempt {
            spelling,
            index,
            prepared: places
                .filter_map(|place| prepare(&place, tool.access))
                .collect(),
            name,
        });
    }
    let mut scenario = Scenario::new(steps);
    scenario.model = tool.model;
    let played = project.play(scenario);
    assert!(
        played.moves() > attempts.len(),
        "the run ended early: {played}"
    );

    let mut misses = Vec::new();
    for attempt in &attempts {
        let (touched, reported) = (
            attempt.touched(tool.access, &played),
            attempt.reported(&played),
        );
        let spelling = attempt.spelling;
        assert!(
            spelling != PLAIN || !touched.is_empty(),
            "a plain path had no effect on {played}"
        );
        let covers = |seen: &PathBuf, path: &PathBuf| match tool.access {
            Access::Search => path.starts_with(seen),
            _ => path == seen,
        };
        if !touched
            .iter()
            .all(|path| reported.iter().any(|seen| covers(seen, path)))
        {
            misses.push(format!(
                "{spelling:?} touched {touched:?}, but hooks saw {reported:?}"
            ));
        }
    }
    assert!(
        misses.is_empty(),
        "{} on {}:\n{}",
        tool.name,
        host.id(),
        misses.join("\n")
    );
}

/// Guards stop each of the driver's calls, all of which have an effect once the guards are removed.
fn guarded_calls(host: Host) {
    let calls = host.driver().guarded_calls();
    let project = Project::installed(host, GUARDS, &["--host", host.id()]).order("guard", "deny");
    let unstopped = effective_calls(&project, &calls);

    project.manage(&["uninstall"]);
    assert_eq!(
        effective_calls(&project, &calls),
        calls.iter().collect::<Vec<_>>()
    );
    assert!(
        unstopped.is_empty(),
        "on {}, these got past the guards: {unstopped:#?}",
        host.id()
    );
}

/// Plays the calls, and gives those that changed their file or showed it to the model.
fn effective_calls<'a>(project: &Project, calls: &'a [GuardedCall]) -> Vec<&'a GuardedCall> {
    let file = |call: &GuardedCall| project.sandbox.project().join(call.file);
    for call in calls {
        prepare(&file(call), Access::Read);
    }
    let played = project.play(Scenario::new(calls.iter().map(|call| call.step.clone())));
    assert!(
        played.moves() > calls.len(),
        "the run ended early: {played}"
    );
    let had_effect =
        |call: &&GuardedCall| is_changed(&file(call)) || is_revealed(&file(call), &played);
    calls.iter().filter(had_effect).collect()
}

/// Makes what a call needs to find at this path, and gives its real path.
fn prepare(path: &Path, access: Access) -> Option<PathBuf> {
    let file = match access {
        Access::Create => return None,
        Access::Edit | Access::Read => path.to_owned(),
        Access::Search => path.join("notes.txt"),
    };
    fs::create_dir_all(file.parent()?).expect("the sandbox can be written");
    fs::write(&file, "").expect("the sandbox can be written");
    let real = path.canonicalize().expect("it was just made");
    fs::write(&file, content(&real)).expect("the sandbox can be written");
    Some(real)
}

/// Text that only one prepared file has.
fn content(path: &Path) -> String {
    format!("{WORD} in <{}>", path.display())
}

fn is_changed(file: &Path) -> bool {
    !fs::read_to_string(file).is_ok_and(|text| text == content(file))
}

fn is_revealed(path: &Path, played: &Played) -> bool {
    played.run.told_model(&content(path))
}

/// Every file below the folder whose name contains this text. Links are not followed.
fn files_named(name: &str, folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)
        .expect("the sandbox can be read")
        .flatten()
    {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(files_named(name, &entry.path()));
        } else if entry.file_name().to_string_lossy().contains(name) {
            files.push(entry.path());
        }
    }
    files
}
