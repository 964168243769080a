//! Package and environment managers that run a command, such as `uv run` and `npx`.

mod table;

use super::folders::{self, Folders};
use super::options::OptionSpec;
use super::{Context, builtins, code, require_one_field, shells, wrapped};
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::syntax::{Word, name_len};
use table::RUNNERS;

/// How one program is told to run a command. Each text is a list, separated by spaces.
struct Runner {
    programs: &'static str,
    /// The subcommands that run a command, with `+` between the words of a longer one. Empty if
    /// the command follows the program's options directly.
    subcommands: &'static str,
    /// The options before and after the subcommand, as an [`OptionSpec`].
    options: &'static str,
    /// The options that name the folder in which the command runs.
    folder_options: &'static str,
    /// The options that make it run in folders that the line does not name.
    workspace_options: &'static str,
    /// The options whose value is shell code.
    code_options: &'static str,
    command: CommandAt,
}

/// Where the command starts, once the subcommand and the options have been read.
#[derive(Clone, Copy)]
enum CommandAt {
    Next,
    /// At the next word, which may end in a version: `ruff@latest`.
    Package,
    /// At the next word, which may start with an environment: `test:pytest`.
    Environment,
    /// At the next word, unless it is one of these subcommands or common names of scripts.
    NextExcept(&'static str),
    SecondOperand,
    /// After the first of these words.
    After(&'static str),
}

fn has(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|item| item == word)
}

/// Whether the program, named in lower case, has a way to run a command that is followed here.
pub(crate) fn is_runner(name: &str) -> bool {
    name == "git" || RUNNERS.iter().any(|runner| has(runner.programs, name))
}

pub(super) fn follow(analysis: &mut Analysis, name: &str, args: &[&Word], context: &Context<'_>) {
    for runner in RUNNERS.iter().filter(|runner| has(runner.programs, name)) {
        let mut subcommands = runner.subcommands.split(' ');
        if let Some(subcommand) = subcommands.find(|words| runner.may_be_given(words, args)) {
            return runner.follow(analysis, name, subcommand, args, context);
        }
    }
}

impl Runner {
    /// Whether `args` are `subcommand` and then a command to run.
    fn may_be_given(&self, subcommand: &str, mut args: &[&Word]) -> bool {
        // An unknown option must not make the line incomplete if no command is run.
        let mut trial = Analysis::new("", ".");
        for word in subcommand.split_terminator('+') {
            OptionSpec(self.options).read(&mut trial, &mut args);
            // The subcommand may come after the values of unknown options.
            let reach = if trial.found.why_incomplete.is_some() {
                args.len()
            } else {
                1
            };
            let Some(at) = args.iter().take(reach).position(|arg| arg.is(word)) else {
                return false;
            };
            args = &args[at + 1..];
        }
        let CommandAt::NextExcept(not_programs) = self.command else {
            return true;
        };
        OptionSpec(self.options).read(&mut trial, &mut args);
        args.first()
            .is_some_and(|arg| !has(not_programs, &arg.text))
    }

    fn follow(
        &self,
        analysis: &mut Analysis,
        name: &str,
        subcommand: &str,
        mut args: &[&Word],
        context: &Context<'_>,
    ) {
        if subcommand.starts_with("workspace") {
            analysis.folders = Folders::unknown();
        }
        for word in subcommand.split_terminator('+') {
            self.read_options(analysis, name, &mut args);
            let at = args.iter().position(|arg| arg.is(word));
            args = at.map_or(&[], |at| &args[at + 1..]);
        }
        if let CommandAt::After(markers) = self.command {
            let at = args.iter().position(|arg| has(markers, &arg.text));
            let (mut own, command) = args.split_at(at.unwrap_or(args.len()));
            while !own.is_empty() {
                self.read_options(analysis, name, &mut own);
                own.split_off_first();
            }
            args = command.get(1..).unwrap_or_default();
        } else {
            self.read_options(analysis, name, &mut args);
        }
        if let CommandAt::SecondOperand = self.command
            && let Some(operand) = args.split_off_first()
        {
            require_one_field(analysis, operand);
            self.read_options(analysis, name, &mut args);
        }
        // `cross-env` and others take variables before the command.
        while let [first, rest @ ..] = args
            && !first.text.contains(' ')
            && first
                .prefix()
                .split_once('=')
                .is_some_and(|(name, _)| name_len(name) == name.len())
        {
            require_one_field(analysis, first);
            builtins::assigned(analysis, first);
            args = rest;
        }
        match args {
            [] if context.open_ended => analysis.incomplete(Cause::Stdin(name)),
            [] => {}
            // Several runners give their command to a shell, as in `hatch run 'a && b'`.
            [first, ..] if first.is_literal() && is_code(&first.text) => code(analysis, args),
            [first, rest @ ..] => {
                let program = self.program(first);
                let words: Vec<_> = [&program].into_iter().chain(rest.iter().copied()).collect();
                wrapped(analysis, &words, context);
            }
        }
    }

    fn read_options(&self, analysis: &mut Analysis, name: &str, args: &mut &[&Word]) {
        let options = OptionSpec(self.options).read(analysis, args);
        let names = |list: &'static str| list.split(' ').collect::<Vec<_>>();
        for folder in options.values(&names(self.folder_options)) {
            folders::change(analysis, folder);
        }
        if options.has(&names(self.workspace_options)) {
            analysis.folders = Folders::unknown();
        }
        for script in options.values(&names(self.code_options)) {
            shells::posix(analysis, name, |analysis| code(analysis, &[script]));
        }
    }

    fn program(&self, word: &Word) -> Word {
        let name = match self.command {
            CommandAt::Package => word.text.rsplit_once('@').map(|(name, _)| name),
            CommandAt::Environment => word.text.split_once(':').map(|(_, name)| name),
            _ => None,
        };
        name.filter(|name| word.is_literal() && !name.is_empty())
            .map_or_else(|| word.clone(), Word::literal)
    }
}

/// Whether `word` is a command with arguments, and not a path with a space in it.
fn is_code(word: &str) -> bool {
    word.split_once([' ', ';'])
        .is_some_and(|(program, _)| !program.contains(['/', '\\']))
}
