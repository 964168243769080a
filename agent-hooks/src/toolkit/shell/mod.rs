//! What a shell line would run.
//!
//! Searching a line for text both misses commands (`git -C app push -f`) and finds ones that are not
//! there (`grep "push --force" notes.md`). [`Commands`] reads the line as bash would, without
//! running any of it, and says when it could not tell.
//!
//! ```
//! use agent_hooks::toolkit::shell::Commands;
//!
//! fn force_pushes(line: &str) -> bool {
//!     Commands::parse(line).may_run("git push", |push| {
//!         push.may_have_flag(&["-f", "--force", "--force-with-lease", "--mirror"])
//!             || push.args().iter().any(|arg| arg.starts_with('+'))
//!     })
//! }
//!
//! assert!(force_pushes("(cd x && git -C y push -f)"));
//! assert!(force_pushes("nice sh -c 'git push --force'"));
//! assert!(!force_pushes(r#"grep "git push --force" notes.md"#));
//! ```
//!
//! [`Commands::may_run`] also allows for a line that is not [complete](Commands::is_complete).
//! What a program does once it has started is out of sight: `make`, `python -c ..` and
//! `bash script.sh` are one command each.

mod analysis;
mod argument;
mod call;
mod command;
mod files;
mod path;
mod possible;
mod powershell;
mod redirect;
mod syntax;
mod walk;

pub use command::Command;
pub use redirect::Redirect;
pub(crate) use {
    files::{Access, Condition, FileUse},
    path::{Spelling, Start},
};

use std::collections::HashMap;
use std::sync::Arc;

use analysis::Analysis;
use possible::Unlisted;

/// The commands that a shell line could run.
///
/// Every branch counts, taken or not, and so does the body of every function. A wrapper such as
/// `sudo` is listed, and then what it runs. The default is the empty line, which is complete.
///
/// A clone shares the list, so it is cheap.
#[derive(Clone, Debug, Default)]
pub struct Commands(Arc<Found>);

/// All that is known about a line.
#[derive(Clone, Debug, Default)]
struct Found {
    list: Vec<Command>,
    redirects: Vec<Redirect>,
    why_incomplete: Option<String>,
    unlisted: Unlisted,
    /// The line itself, if it may spell a command that is not listed.
    unread_text: String,
    /// The words that the line assigns to each variable.
    variables: HashMap<String, Vec<String>>,
    /// The folder in which the line starts.
    origin: String,
    is_plain: bool,
}

impl Found {
    fn is_plain(&self, line: &str) -> bool {
        let is_inert = |letter: char| letter.is_alphanumeric() || " '\"-_./:=@%+,".contains(letter);
        let [first, started @ ..] = &self.list[..] else {
            return false;
        };
        let first_word = line.trim_start().split(' ').next().unwrap_or_default();
        line.chars().all(is_inert)
            && self.why_incomplete.is_none()
            && command::without_exe(first_word) == first.program()
            && (started.is_empty() || walk::is_runner(first.program()))
    }
}

impl Commands {
    /// Reads a line, or a whole script, of bash or POSIX shell.
    ///
    /// This never fails, and takes time in proportion to the length of `line`. Whatever cannot be
    /// read makes the result [incomplete](Self::is_complete), and the rest is still listed.
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::{Command, Commands};
    ///
    /// let commands = Commands::parse(r#"sudo /bin/rm -r "$(mktemp -d)" | tail"#);
    /// let programs: Vec<_> = commands.iter().map(Command::program).collect();
    /// assert_eq!(programs, ["sudo", "rm", "mktemp", "tail"]);
    /// assert!(commands.is_complete());
    /// ```
    #[must_use]
    pub fn parse(line: &str) -> Self {
        Self::bash(line, ".")
    }

    /// Reads a line that starts in `origin`, which is an absolute path in normal form, or `.`.
    pub(crate) fn bash(line: &str, origin: &str) -> Self {
        let mut analysis = Analysis::new(line, origin);
        walk::source(&mut analysis, line, Some(0));
        let found = analysis.finish(line);
        let is_plain = found.is_plain(line);
        Self(Arc::new(Found { is_plain, ..found }))
    }

    /// Lists what a PowerShell line appears to run. The result is never complete.
    pub(crate) fn powershell(line: &str, origin: &str) -> Self {
        let mut analysis = Analysis::new(line, origin);
        powershell::read(&mut analysis, line);
        Self(Arc::new(analysis.finish(line)))
    }

    /// For a shell call whose line is missing, which must not look like one that runs nothing.
    fn unknown() -> Self {
        Self(Arc::new(Found {
            why_incomplete: Some("the payload has no command line".to_owned()),
            unlisted: Unlisted::Anything,
            ..Found::default()
        }))
    }

    /// The line's one command, if the line is nothing but a bare program name and literal arguments.
    ///
    /// Denying needs one bad command, but approving needs a line with no room for one. This is
    /// `None` for a path to a program, a variable, a wrapper, a redirection, a glob, and anything
    /// else that is not letters, digits, spaces, quotes and `-_./:=@%+,`.
    ///
    /// For a runner, as in `uv run pytest`, this is the runner. Check its arguments too.
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::Commands;
    ///
    /// let is_touch = |line| Commands::parse(line).plain().is_some_and(|only| only.program() == "touch");
    /// assert!(is_touch("touch 'a b.txt'"));
    /// for line in ["./touch a", "PATH=. touch a", "touch a > b", "touch a; rm b", "touch $a", "touch 'a"] {
    ///     assert!(!is_touch(line), "{line}");
    /// }
    /// assert!(Commands::parse("sudo touch a").plain().is_none());
    /// ```
    #[must_use]
    pub fn plain(&self) -> Option<&Command> {
        self.0.list.first().filter(|_| self.0.is_plain)
    }

    /// The commands in source order, each followed by those that it wraps or substitutes.
    pub fn iter(&self) -> std::slice::Iter<'_, Command> {
        self.0.list.iter()
    }

    /// Whether everything that the line would run is listed.
    ///
    /// It is not when a program or a piece of shell code is only known at run time (`$cmd`,
    /// `curl .. | sh`), on a syntax error, past 32 levels of nesting, and for PowerShell. An
    /// expansion in an ordinary argument does not count: see [`Command::has_unknown_args`].
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::Commands;
    ///
    /// assert!(Commands::parse("rm $file").is_complete());
    /// assert!(!Commands::parse("$remove file").is_complete());
    /// ```
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.0.why_incomplete.is_none()
    }

    /// The first reason that the list is incomplete, as a short phrase for a person or a model.
    ///
    /// The wording may change between releases.
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::Commands;
    ///
    /// let commands = Commands::parse("$remove file");
    /// assert_eq!(commands.why_incomplete(), Some("`$remove` is only known at run time"));
    /// ```
    #[must_use]
    pub fn why_incomplete(&self) -> Option<&str> {
        self.0.why_incomplete.as_deref()
    }

    /// Every redirection to or from a file, including those that belong to no single command.
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::{Commands, Redirect};
    ///
    /// let commands = Commands::parse("{ date; sort <in; } >>log 2>&1; >.env");
    /// let written = commands.redirects().iter().filter(|redirect| redirect.is_write());
    /// assert!(written.map(Redirect::target).eq(["log", ".env"]));
    /// ```
    #[must_use]
    pub fn redirects(&self) -> &[Redirect] {
        &self.0.redirects
    }
}

impl<'a> IntoIterator for &'a Commands {
    type Item = &'a Command;
    type IntoIter = std::slice::Iter<'a, Command>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for Commands {
    type Item = Command;
    type IntoIter = std::vec::IntoIter<Command>;

    fn into_iter(self) -> Self::IntoIter {
        Arc::unwrap_or_clone(self.0).list.into_iter()
    }
}
