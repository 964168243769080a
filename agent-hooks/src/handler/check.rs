//! Checks of `#[hook]` and `hooks_main!` against the hosts' tables.
//!
//! The expansions call these from constants that are not generic, which `cargo check` evaluates.

use super::compile_error::CompileError;
use super::{Declaration, FileFilter, FileOption, Handler, OnError};
use crate::event::{Kind, Tool};
use crate::host::registry::Targets;
use crate::host::{ALL, IDS};
use crate::reply::Verb;
use crate::support::text::{is_near, position, same, starts_with};

#[track_caller]
#[must_use]
pub const fn host_place(id: &str) -> usize {
    match position(IDS, id) {
        Some(place) => place,
        None => CompileError::unknown("host", id, IDS).raise(),
    }
}

#[track_caller]
#[must_use]
pub const fn event_place(name: &str) -> usize {
    if let Some(place) = position(Kind::NAMES, name) {
        return place;
    }
    let mut place = 0;
    while place < ALL.len() {
        if let Some(spec) = ALL[place].event_named(name) {
            let error = CompileError::new(&[
                "`",
                name,
                "` is an event of ",
                IDS[place],
                " with no type of that name; write `#[hook(",
            ]);
            match spec.kind {
                Kind::Native => error
                    .and(&[
                        "Native, name = \"",
                        name,
                        "\", hosts = [",
                        IDS[place],
                        "])]`",
                    ])
                    .raise(),
                event => error.and(&[event.name(), ")]`"]).raise(),
            }
        }
        place += 1;
    }
    CompileError::unknown("event", name, Kind::NAMES).raise()
}

#[track_caller]
pub const fn include(library: &str, covered: u32, targeted: u32) {
    let missing = Targets(targeted).without(Targets(covered)).0;
    if missing != 0 {
        CompileError::new(&["`", library, "` does not target "])
            .list(IDS, missing)
            .and(&[", so its hooks would not run there; add that to its `hooks_library!(hosts = [..])`, or take it out of `hosts` here"])
            .raise();
    }
}

/// Every option that the macro does not know itself must be one of an adapter's.
#[track_caller]
pub const fn host_option(name: &str) {
    const COMMON: [&str; 6] = [
        "hosts",
        "include",
        "rules",
        "max_bytes",
        "max_keep_working",
        "journal",
    ];
    let mut known = [""; COMMON.len() + ALL.len()];
    known.split_at_mut(COMMON.len()).0.copy_from_slice(&COMMON);
    let (mut count, mut hosts) = (COMMON.len(), ALL);
    while let [profile, rest @ ..] = hosts {
        if let Some(option) = profile.ask_option {
            if same(option, name) {
                return;
            }
            known[count] = option;
            count += 1;
        }
        hosts = rest;
    }
    CompileError::unknown("option", name, known.split_at(count).0).raise()
}

/// A token of the user's at which an error can be shown.
#[derive(Clone, Copy, Debug)]
pub enum Location {
    Event,
    Name,
    Tool,
    NativeTool,
    Files,
    Hosts,
    OnError,
    Return,
}

/// The first thing that is wrong with a handler, if any. Later checks would only repeat it.
#[derive(Debug)]
pub struct Checked(Option<(Location, CompileError)>);

impl Checked {
    #[track_caller]
    pub const fn report(&self, here: Location) {
        if let Some((location, error)) = &self.0
            && *location as u8 == here as u8
        {
            error.raise();
        }
    }
}

#[must_use]
pub const fn handler(handler: &Handler, crate_hosts: u32) -> Checked {
    macro_rules! first {
        ($($location:ident: $check:expr,)*) => {$(
            if let Some(error) = $check {
                return Checked(Some((Location::$location, error)));
            }
        )*};
    }
    // Only a `hooks_main!` that has its own error has no hosts.
    if crate_hosts == 0 {
        return Checked(None);
    }
    let (declaration, event) = (&handler.declaration, handler.event());
    first! {
        Hosts: within_crate(declaration, crate_hosts),
        Event: emitted(declaration, event),
        Name: native_name(declaration, event),
        Tool: needs_tool_event("tool", !declaration.tools.is_empty(), event),
        NativeTool: needs_tool_event("native_tool", !declaration.native_tools.is_empty(), event),
        Files: files(declaration, event),
        Tool: tools(declaration),
        Files: files_have_a_tool(declaration),
        OnError: can_deny(declaration, event),
        Return: reply_covers(handler),
        Return: states_policy(handler),
    }
    Checked(None)
}

/// The hosts among `$hosts` for whose `$profile` the condition holds.
macro_rules! hosts_where {
    ($hosts:expr, |$profile:ident| $condition:expr) => {{
        let (mut found, mut place) = (0, 0);
        while place < ALL.len() {
            let $profile = ALL[place];
            if Targets($hosts).has_place(place) && $condition {
                found |= 1 << place;
            }
            place += 1;
        }
        found
    }};
}

/// The error for a handler whose `hosts` are not all `able`. It suggests the hosts to keep.
const fn not_everywhere(hosts: u32, able: u32, problem: &[&str]) -> Option<CompileError> {
    if hosts & !able == 0 {
        return None;
    }
    let error = CompileError::new(problem)
        .and(&[" on "])
        .list(IDS, hosts & !able);
    Some(if hosts & able == 0 {
        error.and(&["; it needs `hosts` from: "]).list(IDS, able)
    } else {
        error
            .and(&["; limit this hook with `hosts = ["])
            .list(IDS, hosts & able)
            .and(&["]`"])
    })
}

const fn within_crate(declaration: &Declaration, crate_hosts: u32) -> Option<CompileError> {
    match declaration.hosts & !crate_hosts {
        0 => None,
        extra => Some(
            CompileError::new(&["this crate does not target "])
                .list(IDS, extra)
                .and(&["; add it to `hooks_main!(hosts = [..])`, or take it out here"]),
        ),
    }
}

const fn emitted(declaration: &Declaration, event: Kind) -> Option<CompileError> {
    match (event, declaration.native_event) {
        (Kind::Native, None) => Some(CompileError::new(&[
            "`Native` needs the host's name for the event: add `name = \"..\"`",
        ])),
        (Kind::Native, Some(_)) => None,
        _ => not_everywhere(
            declaration.hosts,
            hosts_where!(u32::MAX, |host| host.event(event).is_some()),
            &["`", event.name(), "` never fires"],
        ),
    }
}

const fn native_name(declaration: &Declaration, event: Kind) -> Option<CompileError> {
    let Some(name) = declaration.native_event else {
        return None;
    };
    if !event.is(Kind::Native) {
        return Some(CompileError::new(&[
            "`name` is only for `Native` hooks; remove it",
        ]));
    }
    let able = hosts_where!(
        u32::MAX,
        |host| matches!(host.event_named(name), Some(spec) if spec.kind.is(Kind::Native))
    );
    if able != 0 {
        return not_everywhere(
            declaration.hosts,
            able,
            &["there is no native event `", name, "`"],
        );
    }
    let error = CompileError::new(&["there is no native event `", name, "` on "])
        .list(IDS, declaration.hosts);
    let mut hosts = ALL;
    while let [profile, rest @ ..] = hosts {
        let mut events = profile.events;
        while let [spec, others @ ..] = events {
            match spec.kind {
                Kind::Native if is_near(name, spec.name) => {
                    return Some(error.and(&[
                        "; did you mean `",
                        spec.name,
                        "` of ",
                        profile.host.id(),
                        "?",
                    ]));
                }
                event if same(name, spec.name) => {
                    return Some(error.and(&[
                        "; it is unified, so write `#[hook(",
                        event.name(),
                        ")]`",
                    ]));
                }
                _ => events = others,
            }
        }
        hosts = rest;
    }
    Some(error.and(&["; the names are listed in docs/capabilities.md"]))
}

const fn needs_tool_event(option: &str, is_set: bool, event: Kind) -> Option<CompileError> {
    if !is_set || event.has_tool() {
        return None;
    }
    Some(CompileError::new(&[
        "`",
        event.name(),
        "` has no tool, so `",
        option,
        "` cannot filter it; remove it, or hook `PreToolUse`, `PermissionRequest`, `PostToolUse` or `PostToolUseFailure`",
    ]))
}

pub(super) const fn tool_named(name: &str) -> Option<Tool> {
    let mut known = Tool::PORTABLE;
    while let [(word, tool), rest @ ..] = known {
        if same(word, name) {
            return Some(*tool);
        }
        known = rest;
    }
    if starts_with(name, "mcp__") {
        Some(Tool::Mcp)
    } else {
        None
    }
}

const fn tools(declaration: &Declaration) -> Option<CompileError> {
    let mut names = declaration.tools;
    while let [name, rest @ ..] = names {
        let Some(tool) = tool_named(name) else {
            return Some(unknown_tool(name));
        };
        if matches!(tool, Tool::Mcp) && !names_an_mcp_tool(name) {
            return Some(CompileError::new(&[
                "`",
                name,
                "` names no tool; write `mcp__server__tool`, or `mcp__server__*` for all of a server's",
            ]));
        }
        let able = hosts_where!(u32::MAX, |host| host.reports(tool));
        if let Some(error) = not_everywhere(
            declaration.hosts,
            able,
            &["the tool `", name, "` is never reported"],
        ) {
            return Some(error);
        }
        names = rest;
    }
    None
}

const fn unknown_tool(name: &str) -> CompileError {
    let (mut words, mut place) = (["mcp__server__tool"; Tool::PORTABLE.len() + 1], 0);
    while place < Tool::PORTABLE.len() {
        words[place] = Tool::PORTABLE[place].0;
        place += 1;
    }
    CompileError::unknown("tool", name, &words).and(&[" (a host's own name goes in `native_tool`)"])
}

const fn names_an_mcp_tool(name: &str) -> bool {
    let mut rest = name.as_bytes().split_at("mcp__".len()).1;
    loop {
        match rest {
            [] => return false,
            [b'*'] | [_, b'_', b'_', _, ..] => return true,
            [_, tail @ ..] => rest = tail,
        }
    }
}

const fn files(declaration: &Declaration, event: Kind) -> Option<CompileError> {
    match declaration.files {
        Some(filter) => needs_tool_event(filter.option.name(), true, event),
        None => None,
    }
}

/// A tool that the file filter cannot match would leave its guard off in silence.
const fn files_have_a_tool(declaration: &Declaration) -> Option<CompileError> {
    let mut names = declaration.tools;
    while let ([name, rest @ ..], Some(FileFilter { option, .. })) = (names, declaration.files) {
        if let Some(tool) = tool_named(name)
            && !option.applies_to(tool)
        {
            let (lack, fix) = match option {
                FileOption::Path if FileOption::Touches.applies_to(tool) => {
                    ("has no paths", "write `touches` instead")
                }
                FileOption::Writes => ("changes no files", "take it out of `tool`"),
                _ => ("has no paths", "take it out of `tool`"),
            };
            return Some(CompileError::new(&[
                "a `",
                name,
                "` call ",
                lack,
                ", so `",
                option.name(),
                "` would never match it; ",
                fix,
            ]));
        }
        names = rest;
    }
    None
}

const fn can_deny(declaration: &Declaration, event: Kind) -> Option<CompileError> {
    let (verb, problem) = match event {
        Kind::PostToolUse if is_for_mcp_tools(declaration) => {
            (Verb::ReplaceMcpOutput, "` cannot withhold the output on ")
        }
        Kind::PostToolUse | Kind::PostToolUseFailure => (
            Verb::ReplaceOutput,
            "` cannot withhold every tool's output on ",
        ),
        _ => (Verb::Deny, "` cannot be denied on "),
    };
    let unable = hosts_where!(declaration.hosts, |host| !host.compiles(event, verb));
    if unable == 0 || !matches!(declaration.on_error, Some(OnError::Deny)) {
        return None;
    }
    Some(
        CompileError::new(&["`", event.name(), problem])
            .list(IDS, unable)
            .and(&["; write `on_error = warn`, or leave it out"]),
    )
}

const fn is_for_mcp_tools(declaration: &Declaration) -> bool {
    let mut names = declaration.tools;
    while let [name, rest @ ..] = names
        && starts_with(name, "mcp__")
    {
        names = rest;
    }
    names.is_empty() && !declaration.tools.is_empty() && declaration.native_tools.is_empty()
}

const fn reply_covers(handler: &Handler) -> Option<CompileError> {
    match handler.reply_hosts {
        Some(checked) if handler.declaration.hosts & !checked != 0 => Some(
            CompileError::new(&["this hook also runs on "])
                .list(IDS, handler.declaration.hosts & !checked)
                .and(&[", which its reply type leaves out; add `hosts = ["])
                .list(IDS, checked)
                .and(&["]` to `#[hook]`, or widen the reply type"]),
        ),
        _ => None,
    }
}

const fn states_policy(handler: &Handler) -> Option<CompileError> {
    if !handler.event().is_guarded()
        || handler.replies()
        || handler.is_background()
        || !handler.is_fallible
        || handler.declaration.on_error.is_some()
    {
        return None;
    }
    Some(CompileError::new(&[
        "it is unclear whether an `Err` from this `",
        handler.event().name(),
        "` hook blocks the call; add `on_error = deny` or `on_error = warn` to `#[hook]`",
    ]))
}
