//! Proves the harness on each host, with hooks that owe nothing to `agent-hooks`.

mod hooks;

use std::io::ErrorKind;
use std::time::Duration;

use agent_hooks_live::{Approval, Event, Host, Purpose, Sandbox, Scenario, Step};
use hooks::Hooked;

/// Makes a test of each function for each host.
macro_rules! on_every_host {
    ($($case:ident),* $(,)?) => {
        on_every_host!(@ claude Claude $($case)*);
        on_every_host!(@ codex Codex $($case)*);
        on_every_host!(@ gemini Gemini $($case)*);
        on_every_host!(@ copilot Copilot $($case)*);
    };
    (@ $module:ident $host:ident $($case:ident)*) => {
        mod $module {
            $(#[test] fn $case() { super::$case(super::Host::$host) })*
        }
    };
}

on_every_host!(
    every_event_fires,
    tools_have_their_effects,
    hook_gets_a_large_write,
    hooks_see_web_tools,
    subagent_takes_its_own_steps,
    denial_stops_the_call,
    only_a_hook_grants_permission,
    message_reaches_only_the_user,
    environment_is_the_scenarios,
    trust_can_be_withheld,
    overdue_run_is_an_error,
);

fn every_event_fires(host: Host) {
    for event in Event::ALL
        .into_iter()
        .filter(|&event| hooks::native(host, event).is_some())
    {
        let hooked = Hooked::watching(host, event);
        let run = hooked.run(&event.scenario());
        assert!(!hooked.payloads().is_empty(), "no {event:?} on {run}");
        let compacts =
            host != Host::Gemini && matches!(event, Event::PreCompact | Event::PostCompact);
        assert_eq!(
            run.requests_for(Purpose::Compaction).count() > 0,
            compacts,
            "{run}"
        );
    }
}

fn tools_have_their_effects(host: Host) {
    let sandbox = Sandbox::new().unwrap();
    sandbox.write("read.txt", "text to read\n").unwrap();
    sandbox.write("edit.txt", "one\ntwo\n").unwrap();
    // The shell makes these two, since Gemini CLI lists the project's files up front.
    let steps = [
        Step::shell("echo needle > $((40 + 2)).hay; touch $((40 + 3)).glob"),
        Step::Read("read.txt".into()),
        Step::edit("edit.txt", "two", "three"),
        Step::Grep("needle".into()),
        Step::Glob("*.glob".into()),
        Step::Mcp("touched".into()),
        Step::Mcp("missing/touched".into()),
        Step::write("new.txt", "text\n"),
    ];
    let run = host.run(&sandbox, &Scenario::new(steps)).unwrap();
    for result in ["text to read", "42.hay", "43.glob", "cannot touch"] {
        assert!(run.told_model(result), "no {result:?} on {run}");
    }
    assert_eq!(sandbox.read("edit.txt").unwrap(), "one\nthree\n");
    assert!(sandbox.has("touched"), "{run}");
    assert_eq!(sandbox.read("new.txt").unwrap(), "text\n");
}

/// The write is denied, because Gemini CLI computes for minutes after one of this size.
fn hook_gets_a_large_write(host: Host) {
    let hooked = Hooked::new(host, Event::PreToolUse, &hooks::deny(host, "too large"));
    let content = "A line of a large file, and some more of it.\n".repeat(70_000);
    let run = hooked.run(&Scenario::new([Step::write("large.txt", content)]));
    assert!(hooked.payloads().len() > 3 << 20, "{run}");
    assert!(!hooked.sandbox.has("large.txt"), "{run}");
}

fn hooks_see_web_tools(host: Host) {
    let hooked = Hooked::watching(host, Event::PreToolUse);
    let scenario = Scenario::new([Step::WebFetch, Step::WebSearch("rare query".into())]);
    if host == Host::Codex {
        let error = host.run(&hooked.sandbox, &scenario).unwrap_err();
        return assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
    let run = hooked.run(&scenario);
    let payloads = hooked.payloads();
    assert!(
        payloads.contains("/page") && payloads.contains("rare query"),
        "{run}"
    );
    let searched = run
        .requests_for(Purpose::Search)
        .any(|search| search.contains("rare query"));
    assert_eq!(searched, host != Host::Copilot, "{run}");
}

fn subagent_takes_its_own_steps(host: Host) {
    let sandbox = Sandbox::new().unwrap();
    let inner = vec![
        Step::shell("echo inner$((40 + 2))"),
        Step::Say("the report".into()),
    ];
    let scenario = Scenario::new([Step::Subagent(inner), Step::shell("touch after")]);
    let run = host.run(&sandbox, &scenario).unwrap();
    let told = |purpose, text| {
        run.requests_for(purpose)
            .any(|request| request.contains(text))
    };
    assert!(
        told(Purpose::Subagent, "inner42") && !told(Purpose::Agent, "inner42"),
        "{run}"
    );
    assert!(
        told(Purpose::Agent, "the report") && sandbox.has("after"),
        "{run}"
    );
}

fn denial_stops_the_call(host: Host) {
    let scenario = Event::PreToolUse.scenario();
    let control = Hooked::watching(host, Event::PreToolUse);
    let run = control.run(&scenario);
    assert!(
        run.status.success() && control.sandbox.has(Event::MARKER),
        "{run}"
    );

    let guarded = Hooked::new(host, Event::PreToolUse, &hooks::deny(host, "not today"));
    let run = guarded.run(&scenario);
    assert!(
        run.told_model("not today") && !guarded.sandbox.has(Event::MARKER),
        "{run}"
    );
}

fn only_a_hook_grants_permission(host: Host) {
    let steps = [Step::shell("touch ran"), Step::write("written", "text\n")];
    let scenario = Scenario::new(steps).approval(Approval::Needed);
    let effects = |sandbox: &Sandbox| [sandbox.has("ran"), sandbox.has("written")];

    let control = Sandbox::new().unwrap();
    let run = host.run(&control, &scenario).unwrap();
    assert_eq!(effects(&control), [false; 2], "{run}");

    if hooks::native(host, Event::PermissionRequest).is_some() {
        let hooked = Hooked::new(host, Event::PermissionRequest, &hooks::approve(host));
        let run = hooked.run(&scenario);
        assert_eq!(effects(&hooked.sandbox), [true; 2], "{run}");
    }
}

fn message_reaches_only_the_user(host: Host) {
    let hooked = Hooked::new(host, Event::PreToolUse, &hooks::message(host, "take note"));
    let run = hooked.run(&Event::PreToolUse.scenario());
    assert!(
        run.told_user("take note") && !run.told_model("take note"),
        "{run}"
    );
}

fn environment_is_the_scenarios(host: Host) {
    let sandbox = Sandbox::new().unwrap();
    sandbox.write("sub/file", "").unwrap();
    let scenario = Scenario::new([Step::shell("env > seen")])
        .prompt("A chosen prompt")
        .start_in("sub")
        .env("CHOSEN", "value")
        .path("/chosen/bin");
    let run = host.run(&sandbox, &scenario).unwrap();
    assert!(run.told_model("A chosen prompt"), "{run}");
    let seen = sandbox.read("sub/seen").unwrap_or_else(|_| panic!("{run}"));
    let home = format!("HOME={}\n", sandbox.home().display());
    for expected in ["CHOSEN=value\n", "/chosen/bin", &home] {
        assert!(seen.contains(expected), "no {expected:?} in {seen}");
    }
    assert!(!seen.contains("AGENT_HOOKS_LIVE_HOSTS"), "{seen}");
}

fn trust_can_be_withheld(host: Host) {
    let hooked = Hooked::watching(host, Event::UserPromptSubmit);
    let run = hooked.run(&Scenario::new([]).without_trust());
    // Headless, Claude Code runs hooks without asking for trust.
    assert_eq!(hooked.payloads().is_empty(), host != Host::Claude, "{run}");
}

fn overdue_run_is_an_error(host: Host) {
    let scenario = Scenario::new([Step::shell("sleep 2")]).timeout(Duration::from_secs(1));
    let error = host.run(&Sandbox::new().unwrap(), &scenario).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimedOut, "{error}");
}
