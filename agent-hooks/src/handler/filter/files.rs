//! The files that a call uses, as the file filters see them.

use super::path_glob::{ANY_TEXT, PathGlob, Selection};
use super::{FileFilter, FileOption};
use crate::event::path::{is_windows, normalize};
use crate::event::project::Project;
use crate::event::{Tool, ToolCall, patch, paths_under_usual_keys};
use crate::host::resolver::{expand_home, file_url};
use crate::support::glob::{alternatives, example, expand};
use crate::toolkit::shell::{Access, Condition, FileUse, Spelling, Start};
use std::collections::BTreeSet;
use std::path::Path;

pub(super) fn may_match(filter: FileFilter, call: &ToolCall) -> bool {
    let declared = call.cached(|| Declared(declared(call)));
    let inferred =
        (filter.option != FileOption::Path).then(|| call.cached(|| Inferred(inferred(call))));
    let mut uses = (declared
        .0
        .iter()
        .chain(inferred.iter().flat_map(|uses| &uses.0)))
    .filter(|one| one.access != Access::Read || filter.option != FileOption::Writes)
    .peekable();
    if uses.peek().is_none() {
        return false;
    }
    let glob = PathGlob::new(filter.glob, call.project());
    uses.any(|one| match &one.target {
        Target::File { absolute, names } => {
            names.iter().any(|name| glob.matches(name))
                || (one.access == Access::ChangeTree && glob.reaches_into(absolute))
        }
        Target::Selection(selection) => glob.is_singled_out_by(selection),
    })
}

/// Only a known file tool can match for certain. A shell line or an MCP tool may do anything else too.
pub(super) fn match_for_certain(filter: FileFilter, call: &ToolCall) -> bool {
    let (details, project) = (call.call(), call.project());
    let leaves_folder = |glob: &String| is_absolute(glob) || glob.contains("..");
    if details.is_unlisted
        || call.unreadable().is_some()
        || details.file_filters.iter().any(leaves_folder)
    {
        return false;
    }
    let glob = PathGlob::new(filter.glob, project);
    let matches = |path: &String| {
        glob.matches(path) && glob.matches(&project.target(&normalize(path, &project.root)))
    };
    !call.paths().is_empty() && call.paths().iter().all(matches)
}

/// What the arguments of a file tool name.
struct Declared(Vec<Use>);

/// What a shell line or an MCP tool appears to use.
struct Inferred(Vec<Use>);

struct Use {
    target: Target,
    access: Access,
}

enum Target {
    File {
        absolute: String,
        names: Vec<String>,
    },
    Selection(Selection),
}

impl Use {
    fn file(absolute: String, access: Access, project: &Project) -> Self {
        let names = project.names(&absolute);
        Self {
            target: Target::File { absolute, names },
            access,
        }
    }

    fn selection(folder: &str, pattern: &str, is_at_any_depth: bool, access: Access) -> Self {
        let selection = Selection {
            folder: folder.to_owned(),
            pattern: pattern.to_owned(),
            is_at_any_depth,
            is_changed: false,
        };
        Self {
            target: Target::Selection(selection),
            access,
        }
    }

    /// Everything under `folder` that matches `pattern`, as `find` selects it.
    fn below(folder: &str, pattern: &str, access: Access) -> Self {
        let mut below = Self::selection(folder, pattern, true, access);
        if let Target::Selection(selection) = &mut below.target {
            selection.is_changed = access != Access::Read;
        }
        below
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || is_windows(path)
}

fn declared(call: &ToolCall) -> Vec<Use> {
    let details = call.call();
    if call.paths().is_empty() && details.file_filters.is_empty() {
        return Vec::new();
    }
    let project = call.project();
    let may_change = details.tool == Tool::Edit || details.is_unlisted;
    let access = if may_change {
        Access::Change
    } else {
        Access::Read
    };
    let mut paths: Vec<_> = call
        .paths()
        .iter()
        .map(|path| normalize(path, &project.root))
        .collect();
    let mut uses: Vec<_> = paths
        .iter()
        .map(|path| Use::file(path.clone(), access, project))
        .collect();
    if paths.is_empty() {
        paths.push(project.cwd.clone());
    }
    // Filters are read as in `.gitignore`, which covers what the hosts' other dialects select.
    let wanted = details
        .file_filters
        .iter()
        .filter(|glob| !glob.starts_with('!'))
        // After a drive, a backslash is a separator and no escape.
        .map(|glob| {
            if is_windows(glob) {
                glob.replace('\\', "/")
            } else {
                glob.clone()
            }
        });
    for glob in wanted.flat_map(|glob| alternatives(glob.trim())) {
        let is_at_any_depth = !glob.contains('/') || glob.starts_with("**/");
        for folder in &paths {
            uses.push(Use::selection(
                folder,
                glob.trim_start_matches('/'),
                is_at_any_depth,
                access,
            ));
        }
        uses.extend(is_absolute(&glob).then(|| Use::selection(&project.cwd, &glob, false, access)));
    }
    uses
}

fn inferred(call: &ToolCall) -> Vec<Use> {
    if call.tool() == Tool::Mcp {
        return of_mcp_tool(call);
    }
    let Some(line) = call.command() else {
        return Vec::new();
    };
    let (commands, project) = (call.commands(), call.project());
    let mut uses: Vec<_> = commands
        .file_uses()
        .iter()
        .flat_map(|one| of_shell(one, project))
        .collect();
    // Hosts that edit with patches also take one as a here-document.
    let patchers = commands.iter().filter(|command| command.is("apply_patch"));
    let folders =
        patchers.map(|command| command.cwd().and_then(Path::to_str).unwrap_or(&project.cwd));
    for folder in folders.collect::<BTreeSet<_>>() {
        for edit in patch::parse(line).edits {
            let paths = edit.moved_from().into_iter().chain([edit.path()]);
            uses.extend(
                paths.map(|path| Use::file(normalize(path, folder), Access::Change, project)),
            );
        }
    }
    uses
}

fn of_shell(
    FileUse {
        path,
        access,
        condition,
    }: &FileUse,
    project: &Project,
) -> Vec<Use> {
    let text = match (path.start, expand_home(&format!("~/{}", path.text))) {
        (Start::Known, _) => &path.text,
        (Start::Home, Ok(text)) => &text.clone(),
        _ => return vec![Use::selection(&project.root, &path.text, true, *access)],
    };
    let file = |path: &str| Use::file(project.absolute(path), *access, project);
    match path.spelling {
        Spelling::Literal if condition.is_some_and(|it| !holds(it, &project.absolute(text))) => {
            Vec::new()
        }
        Spelling::Literal => vec![file(text)],
        Spelling::Partial => vec![file(&example(text, ANY_TEXT))],
        Spelling::Pattern => {
            let pattern = project.absolute(text);
            let aims = alternatives(&pattern)
                .into_iter()
                .map(|one| match one.split_once("/**/") {
                    Some((folder, rest)) => Use::below(folder, rest, *access),
                    None => Use::selection(&project.cwd, &one, false, *access),
                });
            // A search that reads a guarded file among many others is broad, and passes.
            let is_search = pattern.contains("/**/") && *access == Access::Read;
            let found = if is_search {
                Vec::new()
            } else {
                expand(&pattern)
            };
            found.iter().map(|path| file(path)).chain(aims).collect()
        }
    }
}

fn holds(condition: Condition, absolute: &str) -> bool {
    let path = Path::new(absolute);
    match condition {
        Condition::Exists => path.symlink_metadata().is_ok(),
        Condition::ParentIsFolder => path.parent().is_some_and(Path::is_dir),
    }
}

/// Nothing says what an MCP tool does with a path, so it counts as a change unless the tool's name
/// starts like that of one which only reads, and does not go on as `find_and_replace` does.
fn of_mcp_tool(call: &ToolCall) -> Vec<Use> {
    const READS: [&str; 9] = [
        "read",
        "get",
        "list",
        "search",
        "find",
        "view",
        "show",
        "stat",
        "directory",
    ];
    let (details, project) = (call.call(), call.project());
    let only_reads = details.mcp.readings.iter().any(|name| {
        let verb = name
            .tool
            .split(|letter: char| !letter.is_ascii_lowercase())
            .next();
        READS.contains(&verb.unwrap_or_default()) && !name.tool.to_lowercase().contains("replace")
    });
    let access = if only_reads {
        Access::Read
    } else {
        Access::Change
    };
    let values = details
        .input
        .iter()
        .flat_map(|input| paths_under_usual_keys(input.json()));
    let paths = values.filter_map(|value| {
        let text = value.as_str()?;
        file_url(&text).or_else(|| expand_home(&text).ok().filter(|path| !path.contains("://")))
    });
    paths
        .map(|path| Use::file(project.absolute(&path), access, project))
        .collect()
}
