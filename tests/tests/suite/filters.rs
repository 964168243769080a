//! Which handlers a call reaches. The filters are in `src/bin/reporter.rs`.

use crate::Seen;
use agent_hooks_tests::{HOSTS, Payload, fixture};
use serde_json::json;
use std::collections::BTreeSet;

/// The filters that match any change to a file.
pub(crate) const EDITS: &str = "edit write notebook";

fn set(names: &str) -> BTreeSet<String> {
    names.split_whitespace().map(str::to_owned).collect()
}

/// Checks, for each list of filters, that exactly those match each of the host's fixtures that follow.
#[track_caller]
pub(crate) fn assert_fixtures_match(host: &str, cases: &[(&str, &str)]) {
    for (filters, names) in cases {
        for name in names.split_whitespace() {
            let seen = Seen::of(fixture(&format!("{host}/{name}")));
            assert_eq!(seen.filters, set(filters), "{name}");
        }
    }
}

/// Checks, for each of the host's names for a tool, that exactly the filters that follow match it.
#[track_caller]
pub(crate) fn assert_tools_match(host: &str, cases: &[(&str, &str)]) {
    for (tool, filters) in cases {
        let payload = Payload::of(host, "PreToolUse").with("tool_name", *tool);
        assert_eq!(Seen::of(payload).filters, set(filters), "{tool}");
    }
}

#[test]
fn a_path_filter_is_a_glob_from_the_root() {
    #[rustfmt::skip]
    let cases = [
        (".env", "env"), ("a/b/.env", "env"), ("a/../.env", "env"), ("/elsewhere/.env", "env"), (".env.example", ""), ("x.env", ""),
        ("db/1.sql", "sql"), ("/home/user/project/db/a b.ddl", "sql"), ("db/old/1.sql", ""), ("src/db/1.sql", ""), ("../db/1.sql", ""),
    ];
    for host in HOSTS {
        // The filter `native` lists this tool by its own name.
        let is_patch = Payload::write(host, "a", "").0["tool_name"] == "apply_patch";
        let native = if is_patch { "native" } else { "" };
        for (path, filters) in cases {
            assert_eq!(
                Seen::of(Payload::write(host, path, "x")).filters,
                set(&format!("{EDITS} {native} {filters}")),
                "{path} on {host}"
            );
        }
    }
}

#[test]
fn any_path_of_a_call_can_match() {
    let patch = |body: &str| {
        Payload::write("codex", "a", "").with(
            "tool_input/command",
            format!("*** Begin Patch\n{body}\n*** End Patch"),
        )
    };
    for body in [
        "*** Add File: a\n+x\n*** Delete File: .env",
        "*** Update File: .env\n*** Move to: a",
        "*** Update File: a\n*** Move to: .env",
    ] {
        assert!(Seen::of(patch(body)).filters.contains("env"), "{body}");
    }
    let grep = Payload::fixture("copilot/PreToolUse.grep")
        .with("tool_input/paths", json!(["src", ".env"]));
    assert_eq!(Seen::of(grep).filters, set("grep env"));
    assert_eq!(
        Seen::of(Payload::shell("claude", ".env")).filters,
        set("bash")
    );
}
