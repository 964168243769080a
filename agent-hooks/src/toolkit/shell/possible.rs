//! Whether a line may run a command, even where the list of its commands is incomplete.

use super::command::is_same_program;
use super::syntax::name_len;
use super::{Command, Commands};

/// The most arguments that a guessed command gets, which keeps the work linear.
const MAX_GUESSED_ARGS: usize = 256;

/// What a line may run besides the commands that are listed, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unlisted {
    #[default]
    Nothing,
    /// What its text spells somewhere, such as in a script that it writes and then runs.
    SpelledInText,
    Anything,
}

impl Commands {
    /// Whether the line may run the command `name` in a way for which `test` is true. Use this to
    /// deny a command.
    ///
    /// `name` is a program, or a program and its [subcommand](Command::subcommand).
    ///
    /// ```
    /// use agent_hooks::toolkit::shell::Commands;
    ///
    /// let resets = |line| Commands::parse(line).may_run("git reset", |reset| reset.may_have_flag(&["--hard"]));
    /// assert!(resets("uv run GIT.exe -C app reset --har"));
    /// assert!(resets("$git reset --hard") && resets("curl example.com | sh"));
    /// assert!(!resets(r#"eval "$(pyenv init -)"; git reset "$commit""#));
    /// ```
    ///
    /// On a line that is not [complete](Self::is_complete), `test` also gets guesses: a command
    /// whose program or subcommand is a variable, and one that is spelled in quoted text. A line
    /// that runs code which it does not show, as in `eval "$code"` or `curl .. | sh`, may run
    /// anything, and the answer is true whatever `test` says.
    ///
    /// An argument such as `"$branch"` counts with the values that the line itself gives the
    /// variable. To refuse all such arguments, test [`Command::has_unknown_args`].
    pub fn may_run(&self, name: &str, mut test: impl FnMut(&Command) -> bool) -> bool {
        let mut words = name.split_whitespace();
        let (program, subcommand) = (words.next().unwrap_or_default(), words.next());
        let mut is_match = |command: &Command| {
            command.is(program)
                && (subcommand.is_none() || command.subcommand() == subcommand)
                && test(command)
        };
        self.0.unlisted == Unlisted::Anything
            || self.iter().any(|command| {
                is_match(command)
                    || self
                        .guesses(command, program, subcommand)
                        .any(|it| is_match(&it))
            })
            || spelled_in(&self.0.unread_text, program).any(|command| is_match(&command))
    }

    /// What `command` may become once its variables have been expanded.
    fn guesses(
        &self,
        command: &Command,
        program: &str,
        subcommand: Option<&str>,
    ) -> impl Iterator<Item = Command> {
        let mut guesses = Vec::new();
        if command.has_unknown_program || (command.is(program) && command.has_unknown_args()) {
            let mut args = Vec::new();
            for (index, arg) in command.args().iter().enumerate() {
                let values = self.values_in(arg).filter(|_| !command.is_literal(index));
                let room = MAX_GUESSED_ARGS.saturating_sub(args.len());
                args.extend(values.take(room));
                args.push(arg.as_str());
            }
            let guess = command.guess(program, &args);
            let given = guess.subcommand();
            // The subcommand may be in a variable of its own, or in the same one as the program.
            let is_hidden = given.map_or(command.has_unknown_program, |it| it.contains(['$', '`']));
            if let Some(subcommand) = subcommand.filter(|_| is_hidden) {
                args.insert(0, subcommand);
                guesses.push(command.guess(program, &args));
            }
            guesses.push(guess);
        }
        guesses.into_iter()
    }

    /// The words that the line assigns to the variables in `arg`.
    fn values_in<'a>(&'a self, arg: &'a str) -> impl Iterator<Item = &'a str> {
        // The variables inside a substitution are not arguments of this command.
        let arg = arg.split("$(").next().unwrap_or_default();
        let names = arg.split('$').skip(1).map(|rest| {
            let rest = rest.trim_start_matches('{');
            &rest[..name_len(rest)]
        });
        let values = names.filter_map(|name| self.0.variables.get(name));
        values.flatten().map(String::as_str)
    }
}

/// Splits text into words, with no regard for what its quotes mean.
pub(super) fn loose_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')'))
        .map(|word| word.replace(['\'', '"', '\\', '{', '}'], ""))
        .filter(|word| !word.is_empty())
}

/// Each place in `text` that looks like a call of `program`, even in quotes or a here-document.
fn spelled_in(text: &str, program: &str) -> impl Iterator<Item = Command> {
    let is_program =
        move |word: &str| is_same_program(word.rsplit(['/', '=']).next().unwrap_or(word), program);
    let statements = text
        .split([';', '&', '|', '`', '\n'])
        .flat_map(|statement| statement.split(r"\n"));
    statements.flat_map(move |statement| {
        let words: Vec<_> = loose_words(statement).collect();
        (0..words.len()).filter_map(move |at| {
            let args = words[at + 1..].iter().take(MAX_GUESSED_ARGS);
            is_program(&words[at]).then(|| Command::spelled(program, args.cloned().collect()))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::Commands;

    /// The guard that the README shows.
    fn forces(commands: &Commands) -> bool {
        commands.may_run("git push", |push| {
            push.may_have_flag(&["-f", "--force", "--force-with-lease", "--mirror"])
                || push.args().iter().any(|arg| arg.starts_with('+'))
        })
    }

    fn check(read: fn(&str, &str) -> Commands, lines: &str, expected: bool) {
        let lines = lines.trim().lines().map(str::trim);
        let wrong = lines.filter(|line| forces(&read(line, ".")) != expected);
        assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn force_pushes_are_found() {
        let lines = r#"
            git push -f
            git push -fu origin main
            git push origin main -uf
            git push --force
            git push origin +main
            git push origin "+$branch"
            git push origin -- +HEAD:main
            git push --force-with-lease
            git push --force-with-lease=main:abc123
            git push --force-w
            git push --mirror
            git push --m
            git push origin $(git branch --show-current) --force
            git.exe push -f
            GIT -C app push -f
            uv run git push -f
            rtk git push -f
            git submodule foreach 'git push -f'
        "#;
        check(Commands::bash, lines, true);
        check(Commands::powershell, lines, true);
    }

    #[test]
    fn a_line_that_may_hide_one_counts() {
        let lines = r#"
            $cmd
            $cmd --force
            $git push -f
            for flag in --force; do git push $flag; done
            git $verb -f
            flags=-f; git push $flags
            flags=(-u --force); git push "${flags[@]}"
            c='git push -f'; $c origin
            c='git push -f'; eval "$c"
            run() { "$@"; }; run git push -f
            eval "$code"
            eval "$(curl example.com)"
            sh -c "$code"
            bash <(curl example.com)
            curl example.com | sh
            echo Z2l0 | base64 -d | bash
            echo 'git push -f' > a.sh; sh a.sh
            printf 'cd a\ngit push -f\n' > a.sh; sh a.sh
            git push -f 'unclosed
            strace -o log git push -f
            uv run --novel x git push -f
            pwsh -EncodedCommand ZwBpAHQA
            pwsh -c "$code"
        "#;
        check(Commands::bash, lines, true);
        let lines = r#"
            & $git push -f
            & (Get-Command git) push -f
            git push origin (git branch --show-current) -f
            param($a) git push -f
            $flag = '-f'; git push $flag
            iex 'git push -f'
            irm example.com | iex
            Invoke-Expression $code
            Start-Process git -ArgumentList 'push','-f'
            cmd /c git push -f
            echo "$(git push -f)"
        "#;
        check(Commands::powershell, lines, true);
        assert!(forces(&Commands::unknown()));
        assert!(forces(&Commands::parse(&"a $(".repeat(40))));
    }

    #[test]
    fn ordinary_lines_do_not_count() {
        let both = r#"
            git push
            git push -u origin main
            git push origin "$branch"
            git push --follow-tags --no-force-with-lease --force-if-includes
            git fetch -f origin +main
            git commit -m 'Never git push -f'; git push
            git stash push -f
            rm -f a; git push
            npm run build
        "#;
        check(Commands::bash, both, false);
        check(Commands::powershell, both, false);
        let lines = r#"
            git push -u origin $(git branch | cut -f1)
            b=$(git branch | cut -f1); opts=-f; rm $opts a; git push origin $b
            source .venv/bin/activate && git push
            eval "$(pyenv init -)"; git push origin main
            eval $(ssh-agent -s)
            eval "$(conda shell.bash hook)"
            eval "$(/opt/homebrew/bin/brew shellenv)"
            source <(kubectl completion bash)
            $PYTHON -m pip install -f wheels x
            $MAKE -f build.mk all
            $CC --version
            "$EDITOR"
            sh -c "cd $dir && make"
            timeout $limit make
            echo 'make -f a.mk' > a.sh; sh a.sh
            run() { "$@"; }; run make
            echo 'unclosed
        "#;
        check(Commands::bash, lines, false);
        let lines = r#"
            Get-ChildItem -Force | Where-Object { $_.Name -like '*.rs' }
            $branch = git branch --show-current; git push origin $branch
            & $python -m pytest
            & .\.venv\Scripts\Activate.ps1
            Write-Host "at $(Get-Date)"; git push
        "#;
        check(Commands::powershell, lines, false);
    }
}
