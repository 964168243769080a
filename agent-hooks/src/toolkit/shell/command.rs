//! One command, and the questions that guards ask about its arguments.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Redirect;
use super::path::{ShellPath, Start};
use super::syntax::Expansions;

/// One program, builtin or function that a line could run, with its arguments.
#[derive(Clone, Debug)]
pub struct Command {
    pub(super) program: String,
    pub(super) args: Vec<String>,
    pub(super) span: Option<Range<usize>>,
    pub(super) has_unknown_program: bool,
    /// One entry for each of `args`.
    pub(super) literal: Vec<bool>,
    /// One entry for each of `args`.
    pub(super) expansions: Vec<Expansions>,
    /// How many of `args` are its own, and not the words of a command that it starts.
    pub(super) own_args: usize,
    pub(super) folder: Arc<ShellPath>,
    /// Whether `xargs` appends arguments.
    pub(super) open_ended: bool,
    /// The place in the list of a command whose output becomes arguments of this one, through
    /// `xargs` or `$( )`.
    pub(super) gets_names_from: Option<usize>,
    pub(super) redirects: Arc<[Redirect]>,
}

impl Command {
    /// The program's name without its directory, quotes or `.exe`: `rm` for `/bin/rm`, `r\m` and
    /// `rm.exe`. To compare it, use [`is`](Self::is).
    ///
    /// A name that is only known at run time keeps its source text, and the line is incomplete.
    #[must_use]
    pub fn program(&self) -> &str {
        &self.program
    }

    /// Whether the program is `name`. As on macOS and Windows, case does not matter, and nor does
    /// an ending of `.exe`, `.cmd` or `.bat`.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// assert!(Commands::parse("git a; /usr/bin/GIT b; git.exe c").iter().all(|command| command.is("git")));
    /// ```
    #[must_use]
    pub fn is(&self, name: &str) -> bool {
        is_same_program(&self.program, name)
    }

    /// The folder that the command works in, following `cd`, `pushd`, `env -C` and `git -C`.
    ///
    /// It is absolute in [`ToolCall::commands`](crate::event::ToolCall::commands). After
    /// [`Commands::parse`](super::Commands::parse), it is relative to where the line starts, unless
    /// the line names an absolute one. It is `None` when it is only known at run time, as after
    /// `cd "$dir"`, `cd ~` or a `cd` in one branch of an `if`. Each `cd` is assumed to succeed.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// # use std::path::Path;
    /// let cwd = |line| Some(Commands::parse(line).iter().last()?.cwd()?.to_owned());
    /// assert_eq!(cwd("cd app && git -C lib push").unwrap(), Path::new("app/lib"));
    /// assert_eq!(cwd("(cd app); ls").unwrap(), Path::new("."));
    /// assert_eq!(cwd("cd $dir; ls"), None);
    /// ```
    #[must_use]
    pub fn cwd(&self) -> Option<&Path> {
        (self.folder.start == Start::Known).then(|| Path::new(&self.folder.text))
    }

    /// The arguments after the program, without their quotes. An expansion keeps its source text.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let commands = Commands::parse(r#"LANG=C cp 'my file' "$HOME/backup" 2>/dev/null"#);
    /// let cp = commands.iter().next().unwrap();
    /// assert_eq!(cp.args(), ["my file", "$HOME/backup"]);
    /// assert!(cp.is_literal(0) && !cp.is_literal(1));
    /// ```
    #[must_use]
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// Whether the program receives `args()[index]` exactly as it stands.
    ///
    /// False for a variable, a substitution, a glob, a brace expansion, a leading `~`, a
    /// placeholder of `find` or `xargs`, and an index past the end.
    #[must_use]
    pub fn is_literal(&self, index: usize) -> bool {
        self.literal.get(index) == Some(&true)
    }

    /// Whether the program may receive anything other than [`args`](Self::args), because one of
    /// them is not [literal](Self::is_literal) or because `xargs` adds more.
    ///
    /// When this is true, a flag that [`has_flag`](Self::has_flag) does not find may still arrive.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// for line in ["git push $flags", "echo -f | xargs git push"] {
    ///     let git = Commands::parse(line).into_iter().last().unwrap();
    ///     assert!(git.has_unknown_args());
    /// }
    /// ```
    #[must_use]
    pub fn has_unknown_args(&self) -> bool {
        self.open_ended || self.literal.contains(&false)
    }

    /// Whether `flag`, written with its dashes, stands among the arguments before any `--`.
    ///
    /// `-f` is also found in a cluster such as `-rf`, and `--force` in `--force=yes`. This goes by
    /// spelling alone: it does not know that `-f` in `grep -e -f` is a value. To deny a flag, use
    /// [`may_have_flag`](Self::may_have_flag), which also finds abbreviations.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let rm = Commands::parse("rm -rf --verbose -- -i").into_iter().next().unwrap();
    /// assert!(rm.has_flag("-r") && rm.has_flag("-f") && rm.has_flag("--verbose"));
    /// assert!(!rm.has_flag("-i") && !rm.has_flag("-v"));
    /// ```
    #[must_use]
    pub fn has_flag(&self, flag: &str) -> bool {
        let mut options = self.args.iter().take_while(|arg| *arg != "--");
        options.any(|arg| match (flag.as_bytes(), arg.as_bytes()) {
            ([b'-', letter], [b'-', cluster @ ..]) if letter.is_ascii_alphanumeric() => cluster
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .any(|byte| byte == letter),
            _ => arg.split('=').next() == Some(flag) || arg == flag,
        })
    }

    /// Whether one of `flags` is given, in any spelling that [`has_flag`](Self::has_flag) finds or
    /// as an abbreviation. Git and the GNU tools take `--mir` for `--mirror`.
    ///
    /// Every start of a long flag counts, so `--force` is found by asking for `--force-with-lease`.
    /// That suits a denial. To allow a command for its flag, use `has_flag`.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let push = Commands::parse("git push --mir").into_iter().next().unwrap();
    /// assert!(push.may_have_flag(&["-f", "--mirror"]) && !push.may_have_flag(&["-f", "--force"]));
    /// ```
    #[must_use]
    pub fn may_have_flag(&self, flags: &[&str]) -> bool {
        let options = self.args.iter().take_while(|arg| *arg != "--");
        let mut long_names = options
            .filter_map(|arg| arg.split('=').next())
            .filter(|name| name.len() > 2 && name.starts_with("--"));
        flags.iter().any(|flag| self.has_flag(flag))
            || long_names.any(|name| flags.iter().any(|flag| flag.starts_with(name)))
    }

    /// The arguments that are not options, given the options whose value is the next argument.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let git = Commands::parse("git -C app push -f origin main").into_iter().next().unwrap();
    /// assert!(git.operands(&["-C"]).eq(["push", "origin", "main"]));
    /// ```
    pub fn operands<'a>(&'a self, with_value: &[&str]) -> impl Iterator<Item = &'a str> {
        self.operands_by(|option| with_value.contains(&option))
    }

    /// The first argument that is neither an option nor an option's value.
    ///
    /// The leading options of `git`, `gh`, `cargo`, `npm`, `pnpm`, `yarn`, `docker` and `kubectl`
    /// are known. Those of other programs are taken to have no separate value; where they do, use
    /// [`operands`](Self::operands).
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let git = Commands::parse("git -C app --no-pager push").into_iter().next().unwrap();
    /// assert_eq!(git.subcommand(), Some("push"));
    /// ```
    #[must_use]
    pub fn subcommand(&self) -> Option<&str> {
        let program = lowercase_name(&self.program);
        let with_value = leading_options_with_value(&program);
        self.operands_by(|option| with_value.split(' ').any(|known| known == option))
            .find(|operand| !(program == "cargo" && operand.starts_with('+')))
    }

    /// The files redirected on this command, or on a wrapper such as `sudo` that runs it.
    ///
    /// [`Commands::redirects`](super::Commands::redirects) also has those of an enclosing group,
    /// loop or `sh -c`, so use that to protect a file.
    #[must_use]
    pub fn redirects(&self) -> &[Redirect] {
        &self.redirects
    }

    /// The bytes of the line from this command's program to its last argument, for rewriting it in
    /// place. Variables before it and redirections after it are left out. A redirection between
    /// its words is inside, and so are the commands that it wraps or substitutes.
    ///
    /// It is `None` where the command is not a stretch of the line as it stands: in the code given
    /// to `sh -c` or `eval`, between backticks that have escapes, for the `ruff` of
    /// `uvx ruff@latest`, and in PowerShell.
    ///
    /// ```
    /// # use agent_hooks::toolkit::shell::Commands;
    /// let mut line = String::from("cd web && CI=1 npm test >log");
    /// let npm = Commands::parse(&line).into_iter().last().unwrap();
    /// line.replace_range(npm.span().unwrap(), "pnpm test");
    /// assert_eq!(line, "cd web && CI=1 pnpm test >log");
    /// ```
    #[must_use]
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// A command that some text seems to spell. Nothing about it is certain.
    pub(super) fn spelled(program: &str, args: Vec<String>) -> Self {
        Self {
            program: program.to_owned(),
            span: None,
            has_unknown_program: false,
            literal: vec![false; args.len()],
            expansions: vec![Expansions::default(); args.len()],
            own_args: args.len(),
            args,
            folder: Arc::new(ShellPath::unknown()),
            open_ended: true,
            gets_names_from: None,
            redirects: Arc::default(),
        }
    }

    /// This command with other words, in the same folder.
    pub(super) fn guess(&self, program: &str, args: &[&str]) -> Self {
        Self {
            folder: Arc::clone(&self.folder),
            redirects: Arc::clone(&self.redirects),
            ..Self::spelled(program, args.iter().map(|&arg| arg.to_owned()).collect())
        }
    }

    fn operands_by(&self, takes_value: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        let mut args = self.args.iter().map(String::as_str);
        let mut options_ended = false;
        std::iter::from_fn(move || {
            loop {
                let arg = args.next()?;
                if options_ended || arg == "-" || !arg.starts_with('-') {
                    return Some(arg);
                }
                options_ended = arg == "--";
                if takes_value(arg) {
                    args.next();
                }
            }
        })
    }
}

fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}

pub(super) fn without_exe(name: &str) -> &str {
    without_ending(name, ".exe").unwrap_or(name)
}

/// A program's name without the folder and the ending that it may have on Windows.
fn bare_name(name: &str) -> &str {
    let name = name.rsplit('\\').next().unwrap_or(name);
    let endings = [".exe", ".cmd", ".bat"];
    let stem = endings
        .iter()
        .find_map(|ending| without_ending(name, ending));
    stem.unwrap_or(name)
}

/// The name under which a program is found in this module's tables.
pub(super) fn lowercase_name(name: &str) -> String {
    bare_name(name).to_ascii_lowercase()
}

pub(super) fn is_same_program(one: &str, other: &str) -> bool {
    bare_name(one).eq_ignore_ascii_case(bare_name(other))
}

pub(super) fn leading_options_with_value(program: &str) -> &'static str {
    match program {
        "git" => {
            "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix \
             --shallow-file"
        }
        "gh" => "-R --repo",
        "cargo" => "-C -Z --color --config --explain",
        "npm" => {
            "-C -w --prefix --workspace --registry --loglevel --userconfig --cache --tag --otp"
        }
        "pnpm" => "-C -F --dir --filter --filter-prod --registry --loglevel --reporter",
        "yarn" => "--cwd --registry --cache-folder --modules-folder",
        "docker" => "-c -H -l --config --context --host --log-level --tlscacert --tlscert --tlskey",
        "kubectl" => {
            "-n -s -v --namespace --server --context --cluster --user --kubeconfig --token --as \
             --as-group --request-timeout --cache-dir"
        }
        _ => "",
    }
}
