//! Shells, and where they get their code.

use super::{Context, code, file_name, joined, require_one_field, wrapped};
use crate::toolkit::shell::powershell;
use crate::toolkit::shell::reading::{Gap, Reading};
use crate::toolkit::shell::syntax::{Token, Word};

pub(super) fn follow(reading: &mut Reading, name: &str, args: &[&Word], context: &Context<'_>) {
    match name {
        "bash" | "rbash" | "zsh" | "ksh" | "mksh" => shell(reading, name, args, context),
        "sh" | "dash" | "ash" => {
            posix(reading, name, |reading| shell(reading, name, args, context));
        }
        "pwsh" | "powershell" => {
            reading.gap(Gap::PowerShell);
            if let Some(script) = after_command_flag(args)
                && reading.enter()
            {
                powershell::read(reading, &joined(script));
                reading.leave();
            }
        }
        // Other languages, and launchers with rules of their own.
        "fish" | "csh" | "tcsh" | "nu" | "cmd" | "wsl" | "su" | "runuser" | "sg" | "newgrp"
        | "script" | "parallel" | "at" | "batch" | "chrt" | "nsenter" | "unshare" | "setpriv"
        | "prlimit" | "strace" | "ltrace" | "pkexec" | "systemd-run" | "fakeroot" | "bwrap"
        | "firejail" | "sandbox-exec" | "xvfb-run" | "entr" => {
            reading.gap(Gap::Unsupported(name));
            if let Some([script, ..]) = after_command_flag(args) {
                code(reading, &[script]);
            } else if let Some(at) = args.iter().position(|arg| !arg.text.starts_with('-')) {
                wrapped(reading, &args[at..], context);
            }
        }
        _ => {}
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
pub(super) fn posix(reading: &mut Reading, name: &str, read: impl FnOnce(&mut Reading)) {
    let before = reading.bashisms;
    read(reading);
    if reading.bashisms > before {
        reading.gap(Gap::Syntax(&format!("bash syntax is given to `{name}`")));
    }
}

fn shell(reading: &mut Reading, name: &str, mut args: &[&Word], context: &Context<'_>) {
    let (mut has_string, mut reads_stdin) = (false, false);
    while let [arg, rest @ ..] = args
        && arg.text.starts_with(['-', '+'])
    {
        args = rest;
        if !arg.is_literal() {
            reading.gap(Gap::Dynamic(&arg.text));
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
                reading.gap(Gap::Unsupported(option));
                usize::from(option.ends_with("file"))
            }
            letters => {
                has_string |= letters.contains('c');
                reads_stdin |= letters.contains('s');
                letters.matches(['o', 'O']).count()
            }
        };
        for value in args.split_off(..values.min(args.len())).unwrap_or_default() {
            require_one_field(reading, value);
            if value.text.starts_with('-') {
                reading.gap(Gap::Unsupported(&arg.text));
            }
        }
    }
    match args.first() {
        None if context.open_ended => reading.gap(Gap::Stdin(name)),
        Some(script) if has_string => code(reading, &[script]),
        Some(path) if !reads_stdin => {
            require_one_field(reading, path);
            script_file(reading, name, path, context);
        }
        Some(arg) if !arg.is_literal() => reading.gap(Gap::Dynamic(&arg.text)),
        _ => {}
    }
    if reads_stdin || (args.is_empty() && !has_string) {
        stdin(reading, name, context);
    }
}

/// A script file is a program like any other, unless its text comes from this very line.
pub(super) fn script_file(reading: &mut Reading, name: &str, path: &Word, context: &Context<'_>) {
    let is_stream = |file: &str| {
        matches!(file, "stdin" | "stdout" | "stderr") || file.bytes().all(|b| b.is_ascii_digit())
    };
    if path.is("/dev/stdin") {
        stdin(reading, name, context);
    } else if path.file_name().is_none_or(is_stream) {
        reading.gap(Gap::Dynamic(&path.text));
    } else {
        reading.executed.push(file_name(path).to_owned());
    }
}

/// Lists the code that a shell reads from its input.
pub(super) fn stdin(reading: &mut Reading, name: &str, context: &Context<'_>) {
    if let Some(text) = context.stdin {
        let first = reading.found.list.len();
        code(reading, &[text]);
        // These take part of the script as their own input, and the shell resumes after it.
        let consumes = |program: &str| matches!(program, "read" | "dd" | "exec");
        if reading.found.list[first..]
            .iter()
            .any(|command| consumes(command.program()))
        {
            reading.gap(Gap::Stdin(name));
        }
        return;
    }
    reading.gap(Gap::Stdin(name));
    // What `echo` prints varies between shells, so this is a guess and the gap stands.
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
            reading,
            &[&Word::literal(&joined(&words).replace("\\n", "\n"))],
        );
    }
}
