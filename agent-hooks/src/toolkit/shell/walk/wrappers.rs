//! Programs whose arguments are another command.

use super::options::{GivenOptions, OptionSpec};
use super::{Context, Folders, builtins, code, folders, require_one_field, shells, wrapped};
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::syntax::{FieldCount, Word};

/// A wrapper's options, GNU and BSD together, and how many operands precede the command.
fn usage(name: &str) -> Option<(OptionSpec, usize)> {
    let options = match name {
        "builtin" | "busybox" | "nohup" | "noglob" | "nocorrect" | "unbuffer" => "",
        "caffeinate" => "-d -i -m -s -u -t= -w=",
        "chroot" => "--groups= --userspec= --skip-chdir -u= -g= -G=",
        "command" => "-p -v -V",
        "doas" => "-n -s -L -a= -C= -u=",
        "env" => {
            "- -0 -i -v -a= -u= -C= -P= -S= --null --ignore-environment --debug --argv0= --unset= \
             --chdir= --split-string= --block-signal? --default-signal? --ignore-signal?"
        }
        "exec" => "-c -l -a=",
        "flock" => {
            "-e -n -o -s -u -x -F -w= -E= --shared --exclusive --unlock --nonblock --nb --close \
             --no-fork --verbose --wait= --timeout= --conflict-exit-code="
        }
        "ionice" => "-t -c= -n= --ignore --class= --classdata=",
        "nice" => "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -n= --adjustment=",
        "setsid" => "-c -f -w --ctty --fork --wait",
        "stdbuf" => "-i= -o= -e= --input= --output= --error=",
        "sudo" => {
            "-A -B -b -E -H -i -K -k -l -N -n -P -S -s -V -v -C= -D= -g= -p= -R= -r= -T= -t= -U= \
             -u= --askpass --background --preserve-env? --set-home --login --list --stdin --shell \
             --non-interactive --preserve-groups --validate --chdir= --group= --prompt= --user="
        }
        "taskset" => "-a -c --all-tasks --cpu-list",
        "time" => {
            "-a -h -l -p -q -v -f= -o= --append --portability --quiet --verbose --format= --output="
        }
        "timeout" => {
            "-f -p -v -k= -s= --foreground --preserve-status --verbose --kill-after= --signal="
        }
        "watch" => {
            "-b -c -e -g -p -t -w -x -d? -n= --beep --color --errexit --chgexit --precise \
             --no-title --no-wrap --exec --differences? --interval="
        }
        "xargs" => {
            "-0 -o -p -r -t -x -e? -i? -l? -a= -d= -E= -I= -J= -L= -n= -P= -R= -S= -s= --null \
             --open-tty --interactive --no-run-if-empty --verbose --exit --eof? --replace? \
             --max-lines? --arg-file= --delimiter= --max-args= --max-procs= --max-chars="
        }
        _ => return None,
    };
    let operands = usize::from(matches!(name, "chroot" | "flock" | "taskset" | "timeout"));
    Some((OptionSpec(options), operands))
}

pub(super) fn follow(
    analysis: &mut Analysis,
    name: &str,
    mut args: &[&Word],
    context: &Context<'_>,
) {
    // Homebrew installs the GNU programs as `gtimeout`, `gxargs` and so on.
    let name = name.strip_prefix('g').unwrap_or(name);
    let Some((spec, operands)) = usage(name) else {
        return;
    };
    let options = spec.read(analysis, &mut args);
    if let Some(operand) = args.split_off(..operands).and_then(<[_]>::first) {
        require_one_field(analysis, operand);
        // It could be one more option.
        if !operand.is_literal() && operand.prefix().is_empty() && operand.file_name().is_none() {
            analysis.incomplete(Cause::Dynamic(&operand.text));
        }
    }
    if matches!(name, "env" | "sudo" | "time") {
        // After the keyword `time`, the shell reads assignments and does not split them.
        while let [first, rest @ ..] = args
            && (first.is_assignment || first.prefix().contains('='))
        {
            if !(name == "time" && first.is_assignment) {
                require_one_field(analysis, first);
            }
            builtins::assigned(analysis, first);
            args = rest;
        }
    }
    if context.open_ended && (args.is_empty() || matches!(name, "watch" | "flock")) {
        analysis.incomplete(Cause::Stdin(name));
    }
    let folder_options: &[&str] = match name {
        "env" => &["-C", "--chdir"],
        "sudo" => &["-D", "--chdir"],
        _ => &[],
    };
    if name == "chroot" || (name == "sudo" && options.has(&["-i", "--login", "-R"])) {
        analysis.folders = Folders::unknown();
    }
    if let Some(folder) = options.values(folder_options).last() {
        folders::change(analysis, folder);
    }
    let starts_shell = match name {
        "sudo" | "doas" => options.has(&["-s", "-i", "--shell", "--login"]),
        "chroot" => args.is_empty(),
        _ => false,
    };
    match (name, args) {
        (_, []) if starts_shell => shells::stdin(analysis, name, context),
        // `sudo -s` escapes its arguments for the shell, all but `$`.
        _ if starts_shell && args.iter().any(|arg| arg.text.contains('$')) => {
            analysis.incomplete(Cause::Unsupported(name));
            wrapped(analysis, args, context);
        }
        ("command", _) if options.has(&["-v", "-V"]) => {}
        ("env", _) if options.has(SPLIT_STRING) => split_string(analysis, &options, args, context),
        ("flock", [flag, script, ..]) if flag.is("-c") || flag.is("--command") => {
            shells::posix(analysis, name, |analysis| code(analysis, &[script]));
        }
        ("watch", _) if !options.has(&["-x", "--exec"]) => {
            shells::posix(analysis, name, |analysis| code(analysis, args));
        }
        ("xargs", _) => xargs(analysis, &options, args, context),
        _ => wrapped(analysis, args, context),
    }
}

const SPLIT_STRING: &[&str] = &["-S", "--split-string"];

/// `env -S` splits its value into more arguments for `env`, by rules of its own.
fn split_string(
    analysis: &mut Analysis,
    options: &GivenOptions,
    args: &[&Word],
    context: &Context<'_>,
) {
    let mut split = Vec::new();
    for value in options.values(SPLIT_STRING) {
        if !value.is_literal() || value.text.contains(['\'', '"', '\\', '$', '#', '\x0b']) {
            analysis.incomplete(Cause::Unsupported(&value.text));
        }
        let words = value
            .text
            .split_ascii_whitespace()
            .take_while(|_| analysis.spend_tokens(1));
        split.extend(words.map(Word::literal));
    }
    // Any option after the value is really an argument of the command inside it.
    if options.count() > 1 {
        analysis.incomplete(Cause::Unsupported("env -S"));
    }
    let words: Vec<_> = split.iter().chain(args.iter().copied()).collect();
    let size = words.iter().map(|word| word.text.len() + 1).sum();
    if analysis.spend_bytes(size) && analysis.enter() {
        follow(analysis, "env", &words, context);
        analysis.leave();
    }
}

fn xargs(analysis: &mut Analysis, options: &GivenOptions, args: &[&Word], context: &Context<'_>) {
    const REPLACE: &[&str] = &["-I", "-J", "-i", "--replace"];

    let mut words: Vec<Word> = args.iter().copied().cloned().collect();
    if options.has(REPLACE) {
        let mut placeholders = options.values(REPLACE);
        let placeholder = placeholders
            .next()
            .cloned()
            .unwrap_or_else(|| Word::literal("{}"));
        let also_default = options.has(&["-i", "--replace"]) && options.has(&["-I", "-J"]);
        if !placeholder.is_literal() || placeholders.next().is_some() || also_default {
            analysis.incomplete(Cause::Dynamic(&placeholder.text));
        }
        let fields = if options.has(&["-J"]) {
            FieldCount::Any
        } else {
            FieldCount::One
        };
        words = words
            .iter()
            .map(|word| word.with_placeholder(&placeholder.text, fields))
            .collect();
    }
    if words.is_empty() {
        words.push(Word::literal("echo"));
    }
    // With GNU, a later `-n` or `-L` cancels the placeholder.
    let appends = !options.has(REPLACE)
        || options.has(&["-J", "-n", "-L", "-l", "--max-args", "--max-lines"]);
    let context = Context {
        open_ended: context.open_ended || appends,
        redirects: context.redirects.clone(),
        ..Context::default()
    };
    wrapped(analysis, &words.iter().collect::<Vec<_>>(), &context);
}
