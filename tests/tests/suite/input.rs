//! Input that cannot be read, and unusual input that can.

use crate::{FIRST_EXAMPLE, play, scripted};
use agent_hooks_tests::{HOSTS, Payload, Sandbox, TestHost};
use serde_json::Value;

const BOM: &str = "\u{feff}";

#[test]
fn input_that_cannot_be_read_is_denied_with_one_line() {
    let sandbox = Sandbox::default();
    for host in HOSTS {
        let whole = Payload::shell(host, "ls").text();
        let utf16 = format!("{BOM}{whole}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let cases: [(Vec<u8>, &str); 11] = [
            ("".into(), "empty"),
            (format!("{BOM} \r\n").into(), "empty"),
            (r#"{"tool_name":"Bash","tool_inp"#.into(), "cut short"),
            (whole[..whole.len() - 1].into(), "cut short"),
            ("hello".into(), "not a valid JSON object"),
            ("null".into(), "not a valid JSON object"),
            (format!("[{whole}]").into(), "not a valid JSON object"),
            (whole.replace('}', ",}").into(), "not a valid JSON object"),
            (utf16, "UTF-16"),
            // These two are far larger than a pipe, so the host is still writing.
            ("x".repeat(8 << 20).into(), "not a valid JSON object"),
            (
                whole
                    .replace("\"ls\"", &format!("\"{}\"", "x".repeat(8 << 20)))
                    .into(),
                "max_bytes",
            ),
        ];
        for (input, cause) in cases {
            let ran = scripted(&sandbox, &[]).before_tool(host).run(input);
            ran.denies_blindly(host, &["`first`", cause])
                .logs(&[&ran.reason()]);
        }
    }
}

#[test]
fn on_an_event_without_guards_unreadable_input_is_only_an_error() {
    let sandbox = Sandbox::default();
    for host in TestHost::firing("Stop") {
        let ran = scripted(&sandbox, &[])
            .args(["--host", host.id, "--event", host.event_name("Stop")])
            .run("hello");
        ran.reports_error(host, ran.stderr.trim_end())
            .mentions(&["not a valid JSON object"]);
    }
    play(&[], "hello")
        .answers("", 1)
        .logs(&["the input is not a valid JSON object: expected `{` at byte 0"]);
}

#[test]
fn input_that_does_not_arrive_in_time_is_denied() {
    let sandbox = Sandbox::default();
    // They all start before any is awaited, since each takes the whole deadline.
    let mut waiting = Vec::new();
    for host in HOSTS {
        for start in ["", r#"{"tool_name":"#] {
            let mut running = scripted(&sandbox, &[]).before_tool(host).start();
            running.send(start.as_bytes());
            waiting.push((host, running));
        }
    }
    for (host, running) in waiting {
        running
            .wait()
            .denies_blindly(host, &["`first`", "input", "timed out"]);
    }
}

/// The same payload, as hosts and the shells between might send it.
fn odd_forms(payload: &Payload) -> Vec<Vec<u8>> {
    let text = payload.text();
    let pretty = format!("{:#}", payload.0);
    let members: Vec<_> = payload
        .0
        .as_object()
        .unwrap()
        .iter()
        .rev()
        .map(|(key, value)| format!("\"{key}\":{value}"))
        .collect();
    let nulls = ["agent_id", "mcp_context", "error", "toolName", "cwd"]
        .iter()
        .fold(payload.clone(), |payload, key| {
            payload.with(key, Value::Null)
        });
    let with_field = |value: &[u8]| [b"{\"new\":", value, b",", &text.as_bytes()[1..]].concat();
    let in_command = |bytes: &[u8]| {
        let (before, after) = text.split_once("# ").unwrap();
        [before.as_bytes(), bytes, after.as_bytes()].concat()
    };
    vec![
        format!("{BOM}{text}").into(),
        format!("{BOM}{BOM}{text}\r\n").into(),
        format!("\n {pretty}\n").replace('\n', "\r\n").into(),
        format!("{{{}}}", members.join(" ,\t")).into(),
        format!("{text}\n{text}").into(),
        text.replace("\"command\"", r#""comm\u0061nd""#)
            .replace("push", r"pu\u0073h")
            .into(),
        nulls.into(),
        with_field(b"1e999"),
        with_field(
            ["[{\"a\":".repeat(200_000), "}]".repeat(200_000)]
                .join("0")
                .as_bytes(),
        ),
        in_command(br"\ud83e"),
        in_command(br"\udd80\ud83e\u0000"),
        in_command(b"\xff\xc3 \xf0\x9f"),
        in_command(b"\0\x1b\t\n"),
    ]
}

#[test]
fn odd_input_changes_no_answer() {
    let sandbox = Sandbox::default();
    for host in HOSTS {
        for form in odd_forms(&Payload::shell(host, "git push # ")) {
            scripted(&sandbox, &[])
                .run(form.clone())
                .passes(host)
                .logs(&[]);
            scripted(&sandbox, &[("first", "deny_if=git push ")])
                .run(form)
                .denies(host, "git push ");
        }
    }
}

#[test]
fn what_is_not_unicode_reads_as_the_replacement_character() {
    let text = Payload::shell("codex", "a#b").text();
    let (before, after) = text.split_once('#').unwrap();
    for bytes in [&br"\ud83e"[..], br"\udd80", b"\xff"] {
        let event = crate::Seen::of([before.as_bytes(), bytes, after.as_bytes()].concat()).event;
        assert_eq!(event["command"], "a\u{fffd}b");
    }
}

#[test]
fn a_large_write_is_read_whole() {
    let line = "say \"hi\" \\ ".repeat(200_000);
    for host in HOSTS {
        play(&[], Payload::write(host, ".env", &line)).denies(host, "Secret");
        play(&[], Payload::write(host, "notes", &line))
            .passes(host)
            .logs(&[]);
    }
}

#[test]
fn the_default_cap_is_64_mib() {
    let sandbox = Sandbox::default();
    let text = Payload::write("claude", "notes", "#").text();
    let of_size = |size: usize| text.replace('#', &"x".repeat(size + 1 - text.len()));
    let hook = || sandbox.hook(FIRST_EXAMPLE).before_tool("claude");
    hook().run(of_size(64 << 20)).passes("claude");
    hook()
        .run(of_size((64 << 20) + 1))
        .denies_naming("claude", &["max_bytes", "67108864"]);
}
