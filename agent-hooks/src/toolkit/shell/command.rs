//! One command, and the questions that guards ask about its arguments.

use std::sync::Arc;

use super::Redirect;

/// One program, builtin or function that a line could run, with its arguments.
#[derive(Clone, Debug)]
pub struct Command {
    pub(super) program: String,
    pub(super) args: Vec<String>,
    /// One entry for each of `args`.
    pub(super) literal: Vec<bool>,
    /// Whether `xargs` appends arguments.
    pub(super) open_ended: bool,
    pub(super) redirects: Arc<[Redirect]>,
}

impl Command {
    /// The program's name without its directory or quotes: `rm` for `/bin/rm` and for `r\m`.
    ///
    /// A name that is only known at run time keeps its source text, and the line is incomplete.
    #[must_use]
    pub fn program(&self) -> &str {
        &self.program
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
    /// spelling alone: it does not know abbreviations, or that `-f` in `grep -e -f` is a value.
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
        let program = self.program.trim_end_matches(".exe");
        let with_value = leading_options_with_value(program);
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

fn leading_options_with_value(program: &str) -> &'static str {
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
