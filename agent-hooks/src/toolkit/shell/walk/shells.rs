//! Shells, and where they get their code.

use super::{Context, Folders, code, file_name, joined, require_one_field, unseen_code, wrapped};
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::possible::Unlisted;
use crate::toolkit::shell::powershell;
use crate::toolkit::shell::syntax::{Token, Word};

pub(super) fn follow(analysis: &mut Analysis, name: &str, args: &[&Word], context: &Context<'_>) {
    let is_only = |flags: &[&str]| {
        let is_flag = |arg: &Word| flags.iter().any(|flag| arg.text.eq_ignore_ascii_case(flag));
        matches!(args, [only] if is_flag(only)) && !context.open_ended
    };
    match name {
        _ if is_only(&["--version", "--help"]) => {}
        "pwsh" | "powershell" if is_only(&["-v", "-version", "-h", "-help"]) => {}
        "bash" | "rbash" | "zsh" | "ksh" | "mksh" => shell(analysis, name, args, context),
        "sh" | "dash" | "ash" => {
            posix(analysis, name, |analysis| {
                shell(analysis, name, args, context);
            });
        }
        "pwsh" | "powershell" => start_powershell(analysis, args),
        // Other languages, and launchers with rules of their own.
        "fish" | "csh" | "tcsh" | "nu" | "cmd" | "wsl" | "su" | "runuser" | "sg" | "newgrp"
        | "script" | "parallel" | "at" | "batch" | "chrt" | "nsenter" | "unshare" | "setpriv"
        | "prlimit" | "strace" | "ltrace" | "pkexec" | "systemd-run" | "fakeroot" | "bwrap"
        | "firejail" | "sandbox-exec" | "xvfb-run" | "entr" => {
            analysis.incomplete(Cause::Unsupported(name));
            analysis.folders = Folders::unknown();
            if let Some([script, ..]) = after_command_flag(args) {
                code(analysis, &[script]);
            } else if let Some(at) = args.iter().position(|arg| !arg.text.starts_with('-')) {
                wrapped(analysis, &args[at..], context);
            }
        }
        _ => {}
    }
}

fn start_powershell(analysis: &mut Analysis, args: &[&Word]) {
    analysis.incomplete(Cause::PowerShell);
    let script = after_command_flag(args);
    let options = &args[..args.len() - script.map_or(0, <[_]>::len)];
    let has_option = |test: fn(&str) -> bool| {
        options
            .iter()
            .any(|arg| test(&arg.text.to_ascii_lowercase()))
    };
    let is_encoded = has_option(|it| matches!(it, "-e" | "-ec") || it.starts_with("-enc"));
    // The code comes from the input, or from a variable of the shell outside.
    let is_unseen = matches!(script, Some([only]) if only.is("-") || only.prefix().is_empty());
    if args.is_empty() || is_encoded || is_unseen {
        analysis.may_also_run(Unlisted::Anything);
    }
    if has_option(|it| it == "-wd" || it.starts_with("-wo")) {
        analysis.folders = Folders::unknown();
    }
    match script {
        Some(script) => powershell::read_nested(analysis, &joined(script)),
        None => analysis.may_also_run(Unlisted::SpelledInText),
    }
}

fn after_command_flag<'a>(args: &'a [&'a Word]) -> Option<&'a [&'a Word]> {
    let is_flag = |arg: &&Word| {
        ["-c", "/c", "-command", "--command"]
            .iter()
            .any(|flag| arg.text.eq_ignore_ascii_case(flag))
    };
    Some(&args[args.iter().position(is_flag)? + 1..])
}

/// Runs `read` for a shell that may not be bash: there, `((rm))` is two subshells and runs `rm`.
pub(super) fn posix(analysis: &mut Analysis, name: &str, read: impl FnOnce(&mut Analysis)) {
    let before = analysis.bashisms;
    read(analysis);
    if analysis.bashisms > before {
        analysis.incomplete(Cause::Syntax(&format!("bash syntax is given to `{name}`")));
    }
}

fn shell(analysis: &mut Analysis, name: &str, mut args: &[&Word], context: &Context<'_>) {
    let (mut has_string, mut reads_stdin) = (false, false);
    while let [arg, rest @ ..] = args
        && arg.text.starts_with(['-', '+'])
    {
        args = rest;
        if !arg.is_literal() {
            analysis.incomplete(Cause::Dynamic(&arg.text));
        }
        let values = match arg.text.as_str() {
            "-" | "--" => break,
            "--help" | "--version" => return,
            "--login" | "--noprofile" | "--norc" | "--posix" | "--noediting" | "--verbose" => 0,
            // Bash also takes its long options with one dash.
            option
                if option.starts_with("--")
                    || matches!(&option[1..], "rcfile" | "init-file" | "norc" | "restricted") =>
            {
                analysis.incomplete(Cause::Unsupported(option));
                usize::from(option.ends_with("file"))
            }
            letters => {
                has_string |= letters.contains('c');
                reads_stdin |= letters.contains('s');
                letters.matches(['o', 'O']).count()
            }
        };
        for value in args.split_off(..values.min(args.len())).unwrap_or_default() {
            require_one_field(analysis, value);
            if value.text.starts_with('-') {
                analysis.incomplete(Cause::Unsupported(&arg.text));
            }
        }
    }
    match args.first() {
        None if context.open_ended => analysis.incomplete(Cause::Stdin(name)),
        Some(script) if has_string => code(analysis, &[script]),
        Some(path) if !reads_stdin => {
            require_one_field(analysis, path);
            script_file(analysis, name, path, context);
        }
        Some(arg) if !arg.is_literal() => analysis.incomplete(Cause::Dynamic(&arg.text)),
        _ => {}
    }
    if reads_stdin || (args.is_empty() && !has_string) {
        stdin(analysis, name, context);
    }
}

/// Notes a script file that a shell runs. Its code is only read if the line itself supplies it.
pub(super) fn script_file(analysis: &mut Analysis, name: &str, path: &Word, context: &Context<'_>) {
    let is_stream = |file: &str| {
        matches!(file, "stdin" | "stdout" | "stderr") || file.bytes().all(|b| b.is_ascii_digit())
    };
    if path.is("/dev/stdin") {
        stdin(analysis, name, context);
    } else if path.file_name().is_none_or(is_stream) {
        analysis.incomplete(Cause::Dynamic(&path.text));
        if path.text.starts_with("<(") {
            unseen_code(analysis, path);
        }
    } else {
        analysis.executed.push(file_name(path).to_owned());
    }
}

/// Lists the code that a shell reads from its input.
pub(super) fn stdin(analysis: &mut Analysis, name: &str, context: &Context<'_>) {
    if let Some(text) = context.stdin {
        let first = analysis.found.list.len();
        code(analysis, &[text]);
        // These take part of the script as their own input, and the shell resumes after it.
        let consumes = |program: &str| matches!(program, "read" | "dd" | "exec");
        if analysis.found.list[first..]
            .iter()
            .any(|command| consumes(command.program()))
        {
            analysis.incomplete(Cause::Unsupported(name));
        }
        return;
    }
    analysis.incomplete(Cause::Stdin(name));
    // What `echo` prints varies between shells, so this is a guess and the line stays incomplete.
    if let [Token::Word(producer), rest @ ..] = context.piped_from
        && matches!(file_name(producer), "echo" | "printf" | "cat")
    {
        let is_text = |token: &&Token| match token {
            Token::Redirection(redirection) => redirection.operator.starts_with("<<"),
            _ => file_name(producer) != "cat",
        };
        let words = rest.iter().filter(is_text).filter_map(Token::word);
        let words: Vec<_> = words
            .skip_while(|word| word.text.starts_with(['-', '%']))
            .collect();
        code(
            analysis,
            &[&Word::literal(&joined(&words).replace("\\n", "\n"))],
        );
    }
}
