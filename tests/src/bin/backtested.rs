//! Guards to try on past sessions.

use agent_hooks::prelude::*;
use std::time::Duration;
use std::{env, fs, io, process, thread};

hooks_main!(hosts = [claude, cursor, codex, gemini, copilot, pi]);

/// Gives all that a guard can know about the call as its reason.
#[hook(PreToolUse)]
fn describe(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    env::var_os("DESCRIBE")?;
    let edits = call.edits().iter();
    let mut edits: Vec<_> = edits
        .map(|edit| format!("{:?} {} {:?}", edit.kind(), edit.path(), edit.added()))
        .collect();
    let mut paths = call.paths().to_vec();
    // In code mode, Codex records the files of a patch in the order of their names.
    edits.sort();
    paths.sort();
    let seen = json!([
        [call.session_id(), call.native_name(), call.native_tool()],
        [call.agent_id(), call.command(), call.mcp_server()],
        format!("{:?}", call.tool()),
        call.cwd().file_name()?.to_str(),
        paths,
        edits,
    ]);
    Some(Reply::deny(seen.to_string()))
}

#[hook(PreToolUse, writes = "**/*.key")]
fn no_keys(_: &PreToolUse) -> Option<Reply<PreToolUse>> {
    env::var_os("DESCRIBE")
        .is_none()
        .then(|| Reply::deny("Keys are off limits"))
}

#[hook(PreToolUse, tool = "Bash")]
fn ask_again(call: &PreToolUse) -> Option<Reply<PreToolUse>> {
    (call.command()? == "echo again" && env::var_os("DESCRIBE").is_none())
        .then(|| Reply::ask_or_deny("Again?"))
}

#[hook(PreToolUse, tool = "Bash", timeout = "1s")]
fn scripted(call: &PreToolUse) -> io::Result<Reply<PreToolUse>> {
    let command = call.command().unwrap_or_default();
    match env::var("SCRIPT").unwrap_or_default().as_str() {
        "repeat" => {
            println!("{command}");
            eprintln!("{command}");
            return Ok(Reply::deny(command));
        }
        "once" if !call.once("shell")? => return Ok(Reply::deny("Only once")),
        "count" => return Ok(Reply::deny(call.transcript().count().to_string())),
        "rewrite" => return Ok(Reply::rewrite_command("true")),
        "panic" => panic!("no luck"),
        "error" => return Err(io::Error::other("no luck")),
        "exit" => process::exit(0),
        "late" => thread::sleep(Duration::from_millis(1100)),
        "hang" => thread::sleep(Duration::from_hours(1)),
        _ => {}
    }
    Ok(Reply::pass())
}

#[hook(PreToolUse, on_error = warn)]
fn observer(_: &PreToolUse) -> io::Result<()> {
    fs::write("observed", "")
}

#[hook(PermissionRequest, hosts = [claude])]
fn permission(_: &PermissionRequest) -> Reply<PermissionRequest, Claude> {
    Reply::deny("No")
}
