//! Each handler runs the script in the environment variable that has the handler's name.
//!
//! A script is steps joined by `+`, and a step is `word` or `word=text`.
//! Without the variable a handler has no opinion.

use agent_hooks::prelude::*;
use agent_hooks::{ReplyFor, serde_json};
use agent_hooks_tests::{for_all_hosts, for_each_host, reply_with};
use std::hint::black_box;
use std::io::Read;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, io, panic, thread};

for_all_hosts!(hooks_main, max_bytes = 4 << 20);

type Outcome<E, H = Hosts> = Result<Reply<E, H>, String>;

/// Runs a handler's script. `verbs` runs the steps that compile only for this event and these hosts.
fn play<E, H>(
    name: &str,
    event: &Event,
    verbs: impl Fn(&str, &str) -> Option<ReplyFor<E, H>>,
) -> Outcome<E, H> {
    let mut reply = Reply::pass();
    for step in env::var(name).iter().flat_map(|script| script.split('+')) {
        let (word, text) = step.split_once('=').unwrap_or((step, ""));
        // `@key` takes the text from the payload, for text that a variable cannot hold.
        let text = text
            .strip_prefix('@')
            .map_or(text, |key| event.raw()[key].as_str().unwrap());
        match word {
            "context" => reply = reply.context_if_supported(text),
            "message" => reply = reply.message_if_supported(text),
            "error" => return Err(text.to_owned()),
            _ => match verbs(word, text) {
                Some(chosen) => reply = chosen,
                None => act(word, text, event),
            },
        }
    }
    Ok(reply)
}

fn act(word: &str, text: &str, event: &Event) {
    let shell = || {
        let (program, flag) = if cfg!(windows) {
            ("cmd", "/c")
        } else {
            ("sh", "-c")
        };
        let mut shell = Command::new(program);
        shell.args([flag, text]);
        shell
    };
    match word {
        "print" => println!("{text}"),
        "print_part" => print!("{text}"),
        "eprint" => eprintln!("{text}"),
        "flood" => print!("{}", "one line of a flood\n".repeat(100_000)),
        "read_stdin" => println!("read {}", io::stdin().read_to_end(&mut Vec::new()).unwrap()),
        "run" => assert!(shell().status().unwrap().success()),
        "spawn" => drop(shell().spawn().unwrap()),
        "hold_stdout" => thread::spawn(|| std::mem::forget(io::stdout().lock()))
            .join()
            .unwrap(),
        "nest" => nest(event),
        "panic" => panic!("{text}"),
        "panic_value" => panic::panic_any(7),
        "panic_on_thread" => drop(thread::spawn(|| panic!("elsewhere")).join()),
        "slice" => println!("{}", &text[..5]),
        "exit" => process::exit(text.parse().unwrap()),
        "exit_on_thread" => thread::spawn(|| process::exit(0)).join().unwrap(),
        "abort" => process::abort(),
        "overflow" => _ = overflow(0),
        "overflow_on_thread" => _ = thread::spawn(|| overflow(0)).join().unwrap(),
        "sleep" => thread::sleep(Duration::MAX),
        "spin" => while black_box(true) {},
        _ => unreachable!("there is no step `{word}`"),
    }
}

fn overflow(depth: u64) -> u64 {
    if black_box(true) {
        black_box([depth; 64])[0] + overflow(depth + 1)
    } else {
        0
    }
}

/// Stands for an agent that a handler starts, and that calls this binary in its turn.
fn nest(event: &Event) {
    let mut inner = Command::new(env::current_exe().unwrap());
    inner
        .arg(event.raw().to_string())
        .env("first", "deny=inner guard");
    assert!(inner.status().unwrap().code().is_some());
}

fn tool_verbs(word: &str, text: &str) -> Option<Reply<PreToolUse>> {
    match word {
        "deny" => Some(Reply::deny(text)),
        "ask_or_deny" => Some(Reply::ask_or_deny(text)),
        _ => None,
    }
}

// These two stand first, to show that guards run before them anyway.
#[hook(PreToolUse)]
fn observer(call: &PreToolUse) {
    drop(play("observer", call, tool_verbs));
}

#[hook(PreToolUse, on_error = warn)]
fn lenient(call: &PreToolUse) -> Outcome<PreToolUse> {
    play("lenient", call, tool_verbs)
}

#[hook(PreToolUse, tool = "Bash")]
fn first(call: &PreToolUse) -> Outcome<PreToolUse> {
    play("first", call, |word, text| match word {
        "deny_if" if call.command().is_some_and(|line| line.contains(text)) => {
            Some(Reply::deny(text))
        }
        "deny_if" => Some(Reply::pass()),
        _ => tool_verbs(word, text),
    })
}

#[hook(PreToolUse, tool = "Bash", native_tool = "hasty_observer|Agent")]
fn second(call: &PreToolUse) -> Outcome<PreToolUse> {
    play("second", call, tool_verbs)
}

#[hook(PreToolUse, tool = "Bash", hosts = [claude, copilot])]
fn third(call: &PreToolUse) -> Outcome<PreToolUse, (Claude, Copilot)> {
    play("third", call, |word, text| match word {
        "approve" => Some(Reply::approve()),
        "ask" => Some(Reply::ask(text)),
        "input" => Some(Reply::rewrite_input(
            text.parse::<serde_json::Value>().unwrap(),
        )),
        _ => None,
    })
}

#[hook(PreToolUse, on_error = warn, hosts = [claude])]
fn lenient_rewriter(call: &PreToolUse) -> Outcome<PreToolUse, Claude> {
    play("lenient_rewriter", call, |_, text| {
        Some(Reply::rewrite_command(text))
    })
}

#[hook(PreToolUse, tool = "Edit", path = "**/.env")]
fn secrets(_: &PreToolUse) -> Reply<PreToolUse> {
    Reply::deny("Secret")
}

// The short deadlines have tools of their own, so that a busy machine fails no other test.
#[hook(PreToolUse, native_tool = "hasty", timeout = "100ms")]
fn hasty(call: &PreToolUse) -> Outcome<PreToolUse> {
    play("hasty", call, tool_verbs)
}

#[hook(PreToolUse, native_tool = "hasty_observer", timeout = "100ms")]
fn hasty_observer(call: &PreToolUse) {
    act("sleep", "", call);
}

/// Defines the handler `$name` on one host. Its script can use the verbs that the host honours.
/// Where `$passes_if` holds for the event, those verbs give no opinion.
macro_rules! scripted {
    ($name:ident, $event:ident, $id:ident $host:ident [$($verb:ident)*] $(, $passes_if:path)?) => {
        const _: () = {
            #[hook($event, hosts = [$id])]
            fn $name(event: &$event) -> Outcome<$event, $host> {
                play(stringify!($name), event, |word, text| match (word, text) {
                    $(_ if $passes_if(event) => Some(Reply::pass()),)?
                    $((stringify!($verb), _) => Some(reply_with!($verb, text)),)*
                    _ => None,
                })
            }
        };
    };
    ($name:ident, $id:ident $native_name:literal) => {
        const _: () = {
            #[hook(Native, name = $native_name, hosts = [$id])]
            fn $name(event: &Native) -> Outcome<Native> {
                play(stringify!($name), event, raw)
            }
        };
    };
}

fn raw(word: &str, text: &str) -> Option<Reply<Native>> {
    (word == "raw").then(|| Reply::raw(text.parse::<serde_json::Value>().unwrap()))
}

macro_rules! handlers_of_event {
    (PreToolUse $($cell:tt)*) => {
        scripted!(tool, PreToolUse, $($cell)*);
        scripted!(tool_too, PreToolUse, $($cell)*);
    };
    (SessionStart $($cell:tt)*) => { scripted!(start, SessionStart, $($cell)*); };
    (SessionEnd $($cell:tt)*) => { scripted!(end, SessionEnd, $($cell)*); };
    (UserPromptSubmit $($cell:tt)*) => { scripted!(prompt, UserPromptSubmit, $($cell)*); };
    (PermissionRequest $($cell:tt)*) => { scripted!(permission, PermissionRequest, $($cell)*); };
    (SubagentStop $($cell:tt)*) => { scripted!(subagent, SubagentStop, $($cell)*); };
    (Stop $($cell:tt)*) => {
        scripted!(stop, Stop, $($cell)*);
        scripted!(stop_too, Stop, $($cell)*);
        scripted!(unless_retry, Stop, $($cell)*, Stop::is_retry);
    };
    ($($other_event:tt)*) => {};
}

macro_rules! handlers {
    (
        $id:ident $host:ident
        events { $($event:ident: $($verb:ident)*;)* }
        natives $natives:tt
        raw [$($native_name:literal)?]
        $($other_columns:tt)*
    ) => {
        $(handlers_of_event!($event $id $host [$($verb)*]);)*
        $(
            scripted!(native, $id $native_name);
            scripted!(native_too, $id $native_name);
        )?
    };
}

// These all count as being on this line, so they run in the order of their names.
for_each_host!(handlers);
