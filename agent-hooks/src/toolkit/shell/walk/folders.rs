//! Follows `cd`, to know the folder that each command runs in.
//!
//! A `cd` is assumed to succeed. Where the folder depends on which branch was taken, it is unknown.

use std::sync::Arc;

use crate::toolkit::shell::analysis::Analysis;
use crate::toolkit::shell::argument::Argument;
use crate::toolkit::shell::path::{ShellPath, Spelling, Start};
use crate::toolkit::shell::syntax::Word;

/// The folders that a shell remembers.
#[derive(Clone)]
pub(crate) struct Folders {
    pub(crate) current: Arc<ShellPath>,
    /// Where `cd -` leads.
    previous: Option<Arc<ShellPath>>,
    /// Where `popd` leads. Only the top of the stack is followed.
    pushed: Option<Arc<ShellPath>>,
}

impl Folders {
    pub(crate) fn at(folder: ShellPath) -> Self {
        Self {
            current: Arc::new(folder),
            previous: None,
            pushed: None,
        }
    }

    pub(crate) fn unknown() -> Self {
        Self::at(ShellPath::unknown())
    }

    /// What is known when the shell may be in this state or in `other`.
    pub(crate) fn or(&self, other: &Self) -> Self {
        if self.current == other.current {
            self.clone()
        } else {
            Self::unknown()
        }
    }

    /// Whether no `cd` came between `earlier` and this.
    fn is_unchanged_since(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.current, &earlier.current)
    }
}

/// Moves to the folder that `word` names.
pub(super) fn change(analysis: &mut Analysis, word: &Word) {
    let current = &analysis.folders.current;
    let folder = match &Argument::of(word).paths()[..] {
        [path] if path.spelling == Spelling::Literal => current.join(path, &analysis.found.origin),
        _ => ShellPath::unknown(),
    };
    if analysis.spend_bytes(folder.text.len()) {
        analysis.folders.current = Arc::new(folder);
    } else {
        analysis.folders = Folders::unknown();
    }
}

/// Applies the command, if it is one of bash's or PowerShell's that change the folder.
pub(super) fn follow(analysis: &mut Analysis, name: &str, args: &[&Word]) {
    let is_push = matches!(name, "pushd" | "push-location");
    let is_pop = matches!(name, "popd" | "pop-location");
    if !(is_push || is_pop || matches!(name, "cd" | "chdir" | "set-location" | "sl")) {
        return;
    }
    let before = analysis.folders.clone();
    let or_unknown = |folder: Option<_>| folder.unwrap_or_else(|| Arc::new(ShellPath::unknown()));
    let uses_stack = |arg: &&Word| arg.is("-n") || arg.text.starts_with('+');
    let operand = args
        .iter()
        .find(|arg| arg.is("-") || !arg.text.starts_with('-'));
    match operand {
        _ if args.iter().any(uses_stack) => return analysis.folders = Folders::unknown(),
        _ if is_pop => analysis.folders.current = or_unknown(analysis.folders.pushed.take()),
        Some(dash) if dash.is("-") => analysis.folders.current = or_unknown(before.previous),
        Some(folder) => change(analysis, folder),
        None if is_push => analysis.folders = Folders::unknown(),
        None => analysis.folders.current = Arc::new(ShellPath::literal(Start::Home, ".")),
    }
    if is_push {
        analysis.folders.pushed = Some(Arc::clone(&before.current));
    }
    analysis.folders.previous = Some(before.current);
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Group,
    Subshell,
    Function,
    Branches,
    /// A loop before its `do`.
    LoopHeader,
    Loop,
}

/// A compound command that is open, or the statement itself.
struct Scope {
    kind: Kind,
    /// The state outside, and how many commands and redirections had been listed by then.
    outside: Folders,
    listed_before: (usize, usize),
    at_start: Folders,
    /// Where the finished branches of an `if` or a `case` ended, or else the state outside.
    after_branches: Folders,
    list: AndOrList,
}

/// Pipelines that are joined by `&&` and `||`.
struct AndOrList {
    at_start: Folders,
    before_pipeline: Folders,
    is_piped: bool,
    /// Where the list ends if an operator cuts it short.
    if_cut_short: Option<Folders>,
    /// The state in which the right side of the last `||` starts, and the one if it is skipped.
    fallback: Option<(Folders, Folders)>,
}

impl AndOrList {
    fn new(folders: &Folders) -> Self {
        Self {
            at_start: folders.clone(),
            before_pipeline: folders.clone(),
            is_piped: false,
            if_cut_short: None,
            fallback: None,
        }
    }

    fn end_pipeline(&mut self, folders: &mut Folders) {
        // Each part of a pipeline runs in a subshell.
        if std::mem::take(&mut self.is_piped) {
            *folders = self.before_pipeline.clone();
        }
        // After `cd a || exit`, the folder is `a`.
        if let Some((at_start, if_skipped)) = self.fallback.take()
            && folders.is_unchanged_since(&at_start)
        {
            *folders = if_skipped;
        }
    }

    fn and_or(&mut self, operator: &str, folders: &mut Folders) {
        self.end_pipeline(folders);
        let so_far = self.if_cut_short.as_ref().unwrap_or(folders).or(folders);
        if operator == "||" {
            let if_failed = so_far.or(&self.before_pipeline);
            self.fallback = Some((if_failed.clone(), folders.clone()));
            *folders = if_failed;
        }
        self.if_cut_short = Some(so_far);
        self.before_pipeline = folders.clone();
    }

    fn end(&mut self, folders: &mut Folders) {
        self.end_pipeline(folders);
        if let Some(other) = &self.if_cut_short {
            *folders = folders.or(other);
        }
    }
}

/// Limits the effect of each `cd` in a statement to the commands that it reaches.
pub(super) struct Scopes {
    innermost: Scope,
    outer: Vec<Scope>,
    function_follows: bool,
}

impl Scopes {
    pub(super) fn new(analysis: &mut Analysis) -> Self {
        Self {
            innermost: Scope::open(analysis, Kind::Group),
            outer: Vec::new(),
            function_follows: false,
        }
    }

    /// Takes in an operator or a reserved word.
    pub(super) fn pass(&mut self, analysis: &mut Analysis, syntax: &str) {
        let (scope, folders) = (&mut self.innermost, &mut analysis.folders);
        match syntax {
            "|" | "|&" => {
                *folders = scope.list.before_pipeline.clone();
                scope.list.is_piped = true;
            }
            "&&" | "||" => scope.list.and_or(syntax, folders),
            "()" | "function" => self.function_follows = true,
            "do" | "{" if scope.kind == Kind::LoopHeader => {
                scope.kind = Kind::Loop;
                scope.list = AndOrList::new(folders);
            }
            "{" => self.open(analysis, Kind::Group),
            "(" => self.open(analysis, Kind::Subshell),
            "if" | "case" => self.open(analysis, Kind::Branches),
            "for" | "select" => self.open(analysis, Kind::LoopHeader),
            "while" | "until" => self.open(analysis, Kind::Loop),
            // This one ends a pattern of `case`.
            ")" if scope.kind == Kind::Branches => {}
            ")" | "}" | "fi" | "esac" | "done" => self.close(analysis),
            _ => {
                scope.list.end(folders);
                if syntax == "&" {
                    *folders = scope.list.at_start.clone();
                } else if matches!(syntax, "elif" | "else" | ";;") {
                    scope.after_branches = scope.after_branches.or(folders);
                    *folders = scope.at_start.clone();
                }
                scope.list = AndOrList::new(folders);
            }
        }
    }

    fn open(&mut self, analysis: &mut Analysis, kind: Kind) {
        let is_function = std::mem::take(&mut self.function_follows);
        let scope = Scope::open(analysis, if is_function { Kind::Function } else { kind });
        self.outer
            .push(std::mem::replace(&mut self.innermost, scope));
    }

    fn close(&mut self, analysis: &mut Analysis) {
        let Some(outer) = self.outer.pop() else {
            return;
        };
        let mut scope = std::mem::replace(&mut self.innermost, outer);
        scope.list.end(&mut analysis.folders);
        let at_end = analysis.folders.clone();
        analysis.folders = match scope.kind {
            Kind::Group => at_end,
            Kind::Subshell => scope.outside,
            Kind::Branches => at_end.or(&scope.after_branches),
            Kind::Function if at_end.is_unchanged_since(&scope.at_start) => scope.outside,
            Kind::Function => Folders::unknown(),
            Kind::LoopHeader | Kind::Loop if at_end.current == scope.at_start.current => at_end,
            // The next round starts in another folder than the first one did.
            Kind::LoopHeader | Kind::Loop => {
                forget_folders(analysis, scope.listed_before);
                Folders::unknown()
            }
        };
    }
}

impl Scope {
    fn open(analysis: &mut Analysis, kind: Kind) -> Self {
        let outside = analysis.folders.clone();
        // A function can be called from any folder.
        if kind == Kind::Function {
            analysis.folders = Folders::unknown();
        }
        Self {
            kind,
            after_branches: outside.clone(),
            outside,
            listed_before: (analysis.found.list.len(), analysis.found.redirects.len()),
            at_start: analysis.folders.clone(),
            list: AndOrList::new(&analysis.folders),
        }
    }
}

fn forget_folders(analysis: &mut Analysis, (commands, redirects): (usize, usize)) {
    let count = analysis.found.list.len() - commands + analysis.found.redirects.len() - redirects;
    if !analysis.spend_bytes(count) {
        return;
    }
    let unknown = Arc::new(ShellPath::unknown());
    for command in &mut analysis.found.list[commands..] {
        command.folder = Arc::clone(&unknown);
    }
    for redirect in &mut analysis.found.redirects[redirects..] {
        redirect.folder = Arc::clone(&unknown);
    }
}
