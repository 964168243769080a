//! Checks of `#[hook]` and `hooks_main!` against the hosts' tables.
//!
//! The expansions call these from constants that are not generic, which `cargo check` evaluates.

use super::complaint::Complaint;
use super::{Handler, OnError, Spec};
use crate::event::{Kind, Tool};
use crate::hosts::registry::Targets;
use crate::hosts::{ALL, IDS};
use crate::reply::Verb;
use crate::words::{is_near, position, same, starts_with};

#[track_caller]
#[must_use]
pub const fn host_place(id: &str) -> usize {
    match position(IDS, id) {
        Some(place) => place,
        None => Complaint::unknown("host", id, IDS).raise(),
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
        if let Some(row) = ALL[place].row_named(name) {
            let complaint = Complaint::new(&[
                "`",
                name,
                "` is an event of ",
                IDS[place],
                " with no type of that name; write `#[hook(",
            ]);
            match row.event {
                Kind::Native => complaint
                    .and(&[
                        "Native, name = \"",
                        name,
                        "\", hosts = [",
                        IDS[place],
                        "])]`",
                    ])
                    .raise(),
                event => complaint.and(&[event.name(), ")]`"]).raise(),
            }
        }
        place += 1;
    }
    Complaint::unknown("event", name, Kind::NAMES).raise()
}

#[track_caller]
pub const fn include(library: &str, covered: u32, targeted: u32) {
    let missing = Targets(targeted).without(Targets(covered)).0;
    if missing != 0 {
        Complaint::new(&["`", library, "` does not target "])
            .list(IDS, missing)
            .and(&[", so its hooks would not run there; add that to its `hooks_library!(hosts = [..])`, or take it out of `hosts` here"])
            .raise();
    }
}

/// Every option that the macro does not know itself must be one of an adapter's.
#[track_caller]
pub const fn host_option(name: &str) {
    let mut known = [
        "hosts",
        "include",
        "rules",
        "max_bytes",
        "max_keep_working",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "",
    ];
    let (mut count, mut hosts) = (5, ALL);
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
    Complaint::unknown("option", name, known.split_at(count).0).raise()
}

/// A token of the user's at which an error can be shown.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    Event,
    Name,
    Tool,
    NativeTool,
    Path,
    Hosts,
    OnError,
    Return,
}

/// The first thing that is wrong with a handler. Later checks would only echo it.
#[derive(Debug)]
pub struct Verdict(Option<(Site, Complaint)>);

impl Verdict {
    #[track_caller]
    pub const fn report(&self, here: Site) {
        if let Some((site, complaint)) = &self.0
            && *site as u8 == here as u8
        {
            complaint.raise();
        }
    }
}

#[must_use]
pub const fn handler(handler: &Handler, crate_hosts: u32) -> Verdict {
    macro_rules! first {
        ($($site:ident: $check:expr,)*) => {$(
            if let Some(complaint) = $check {
                return Verdict(Some((Site::$site, complaint)));
            }
        )*};
    }
    // Only a `hooks_main!` that has its own error has no hosts.
    if crate_hosts == 0 {
        return Verdict(None);
    }
    let (spec, event) = (&handler.spec, handler.event());
    first! {
        Hosts: within_crate(spec, crate_hosts),
        Event: emitted(spec, event),
        Name: native_name(spec, event),
        Tool: needs_tool_event("tool", !spec.tools.is_empty(), event),
        NativeTool: needs_tool_event("native_tool", !spec.native_tools.is_empty(), event),
        Path: needs_tool_event("path", spec.path.is_some(), event),
        Tool: tools(spec),
        Path: path_has_a_tool(spec),
        OnError: can_deny(spec, event),
        Return: reply_covers(handler),
        Return: states_policy(handler),
    }
    Verdict(None)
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

/// "`lacking` .. ; limit this hook with `hosts = [..]`", or names who can if none of its hosts does.
const fn not_everywhere(hosts: u32, able: u32, problem: &[&str]) -> Option<Complaint> {
    if hosts & !able == 0 {
        return None;
    }
    let complaint = Complaint::new(problem)
        .and(&[" on "])
        .list(IDS, hosts & !able);
    Some(if hosts & able == 0 {
        complaint
            .and(&["; it needs `hosts` from: "])
            .list(IDS, able)
    } else {
        complaint
            .and(&["; limit this hook with `hosts = ["])
            .list(IDS, hosts & able)
            .and(&["]`"])
    })
}

const fn within_crate(spec: &Spec, crate_hosts: u32) -> Option<Complaint> {
    match spec.hosts & !crate_hosts {
        0 => None,
        extra => Some(
            Complaint::new(&["this crate does not target "])
                .list(IDS, extra)
                .and(&["; add it to `hooks_main!(hosts = [..])`, or take it out here"]),
        ),
    }
}

const fn emitted(spec: &Spec, event: Kind) -> Option<Complaint> {
    match (event, spec.native_event) {
        (Kind::Native, None) => Some(Complaint::new(&[
            "`Native` needs the host's name for the event: add `name = \"..\"`",
        ])),
        (Kind::Native, Some(_)) => None,
        _ => not_everywhere(
            spec.hosts,
            hosts_where!(u32::MAX, |host| host.row(event).is_some()),
            &["`", event.name(), "` never fires"],
        ),
    }
}

const fn native_name(spec: &Spec, event: Kind) -> Option<Complaint> {
    let Some(name) = spec.native_event else {
        return None;
    };
    if !event.is(Kind::Native) {
        return Some(Complaint::new(&[
            "`name` is only for `Native` hooks; remove it",
        ]));
    }
    let able = hosts_where!(
        u32::MAX,
        |host| matches!(host.row_named(name), Some(row) if row.event.is(Kind::Native))
    );
    if able != 0 {
        return not_everywhere(spec.hosts, able, &["there is no native event `", name, "`"]);
    }
    let complaint =
        Complaint::new(&["there is no native event `", name, "` on "]).list(IDS, spec.hosts);
    let mut hosts = ALL;
    while let [profile, rest @ ..] = hosts {
        let mut rows = profile.rows;
        while let [row, others @ ..] = rows {
            match row.event {
                Kind::Native if is_near(name, row.name) => {
                    return Some(complaint.and(&[
                        "; did you mean `",
                        row.name,
                        "` of ",
                        profile.host.id(),
                        "?",
                    ]));
                }
                event if same(name, row.name) => {
                    return Some(complaint.and(&[
                        "; it is unified, so write `#[hook(",
                        event.name(),
                        ")]`",
                    ]));
                }
                _ => rows = others,
            }
        }
        hosts = rest;
    }
    Some(complaint.and(&["; the names are listed in docs/capabilities.md"]))
}

const fn needs_tool_event(option: &str, is_set: bool, event: Kind) -> Option<Complaint> {
    if !is_set || event.has_tool() {
        return None;
    }
    Some(Complaint::new(&[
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

const fn tools(spec: &Spec) -> Option<Complaint> {
    let mut names = spec.tools;
    while let [name, rest @ ..] = names {
        let Some(tool) = tool_named(name) else {
            return Some(unknown_tool(name));
        };
        if matches!(tool, Tool::Mcp) && !names_an_mcp_tool(name) {
            return Some(Complaint::new(&[
                "`",
                name,
                "` names no tool; write `mcp__server__tool`, or `mcp__server__*` for all of a server's",
            ]));
        }
        let able = hosts_where!(u32::MAX, |host| host.reports(tool));
        if let Some(complaint) = not_everywhere(
            spec.hosts,
            able,
            &["the tool `", name, "` is never reported"],
        ) {
            return Some(complaint);
        }
        names = rest;
    }
    None
}

const fn unknown_tool(name: &str) -> Complaint {
    let (mut words, mut place) = (["mcp__server__tool"; Tool::PORTABLE.len() + 1], 0);
    while place < Tool::PORTABLE.len() {
        words[place] = Tool::PORTABLE[place].0;
        place += 1;
    }
    Complaint::unknown("tool", name, &words).and(&[" (a host's own name goes in `native_tool`)"])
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

/// A tool without paths would never match, and its guard would be off in silence.
const fn path_has_a_tool(spec: &Spec) -> Option<Complaint> {
    let mut names = spec.tools;
    while let ([name, rest @ ..], Some(_)) = (names, spec.path) {
        if !matches!(tool_named(name), Some(tool) if tool.has_paths()) {
            return Some(Complaint::new(&[
                "a `",
                name,
                "` call has no paths, so `path` would never match it; check the call in a handler without `path`",
            ]));
        }
        names = rest;
    }
    None
}

const fn can_deny(spec: &Spec, event: Kind) -> Option<Complaint> {
    let unable = hosts_where!(spec.hosts, |host| !host.compiles(event, Verb::Deny));
    if unable == 0 || !matches!(spec.on_error, Some(OnError::Deny)) {
        return None;
    }
    Some(
        Complaint::new(&["`", event.name(), "` cannot be denied on "])
            .list(IDS, unable)
            .and(&["; write `on_error = warn`, or leave it out"]),
    )
}

const fn reply_covers(handler: &Handler) -> Option<Complaint> {
    match handler.reply_hosts {
        Some(checked) if handler.spec.hosts & !checked != 0 => Some(
            Complaint::new(&["this hook also runs on "])
                .list(IDS, handler.spec.hosts & !checked)
                .and(&[", which its reply type leaves out; add `hosts = ["])
                .list(IDS, checked)
                .and(&["]` to `#[hook]`, or widen the reply type"]),
        ),
        _ => None,
    }
}

const fn states_policy(handler: &Handler) -> Option<Complaint> {
    if !handler.event().is_guarded()
        || handler.replies()
        || !handler.is_fallible
        || handler.spec.on_error.is_some()
    {
        return None;
    }
    Some(Complaint::new(&[
        "it is unclear whether an `Err` from this `",
        handler.event().name(),
        "` hook blocks the call; add `on_error = deny` or `on_error = warn` to `#[hook]`",
    ]))
}
