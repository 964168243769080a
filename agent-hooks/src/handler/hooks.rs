//! A hook crate as a value.

use super::library::IncludeOptions;
use super::{Declaration, Handler, Mode};
use crate::event::{Host, Kind};
use crate::host::registry::Targets;
use crate::host::{EventSpec, Finding, Profile};
use crate::reply::{AskFallback, Verb};
use std::sync::OnceLock;

#[linkme::distributed_slice]
pub static HANDLERS: [Handler];

#[linkme::distributed_slice]
pub static RULES: [Rule];

/// Each hook crate adds its name here. If the list is empty, the linker has dropped all three.
#[linkme::distributed_slice]
pub static SENTINELS: [&str];

/// Adds `$value`, of the type `$item`, to one of the lists above.
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($list:ident, $item:ty, $value:expr) => {
        const _: () = {
            #[$crate::__private::linkme::distributed_slice($crate::__private::$list)]
            #[linkme(crate = $crate::__private::linkme)]
            static REGISTERED: $item = $value;
        };
    };
}

/// Instructions for the model that a crate ships with its hooks.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub text: &'static str,
}

/// Which calls the journal records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JournalLevel {
    /// Those with a decision or a failure, and slow ones.
    Decisions,
    All,
    Off,
}

/// A crate's handlers and options.
///
/// [`hooks_main!`](crate::hooks_main) and [`hooks_library!`](crate::hooks_library) define one as
/// `HOOKS` at the crate's root, for [`run`](crate::run()) and for tests.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    /// The package's name. Entries, launchers and state are filed under it.
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) manifest_dir: &'static str,
    /// The binary's name, if the macro was called in one.
    pub(crate) binary: Option<&'static str>,
    /// The name of the crate that called the macro, as in a module path.
    pub(crate) crate_name: &'static str,
    pub(crate) included: &'static [Hooks],
    /// What the crate that includes this one has changed about it.
    pub(crate) options: IncludeOptions,
    pub(crate) targets: Targets,
    pub(crate) max_bytes: usize,
    pub(crate) max_keep_working: u32,
    pub(crate) ask_fallback: AskFallback,
    pub(crate) journal: JournalLevel,
}

#[doc(hidden)]
#[expect(
    clippy::return_self_not_must_use,
    clippy::must_use_candidate,
    reason = "only the macros call these"
)]
impl Hooks {
    pub const fn __new(
        name: &'static str,
        version: &'static str,
        manifest_dir: &'static str,
        binary: Option<&'static str>,
        crate_name: &'static str,
        included: &'static [Self],
        hosts: u32,
    ) -> Self {
        Self {
            name,
            version,
            manifest_dir,
            binary,
            crate_name,
            included,
            options: IncludeOptions {
                except: &[],
                warn: &[],
            },
            targets: Targets(hosts),
            max_bytes: 64 << 20,
            max_keep_working: 3,
            ask_fallback: AskFallback::Deny,
            journal: JournalLevel::Decisions,
        }
    }

    pub const fn __included_with(
        self,
        except: &'static [&'static str],
        warn: &'static [&'static str],
    ) -> Self {
        Self {
            options: IncludeOptions { except, warn },
            ..self
        }
    }

    pub const fn __max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    pub const fn __max_keep_working(self, max_keep_working: u32) -> Self {
        Self {
            max_keep_working,
            ..self
        }
    }

    pub const fn __journal(self, journal: JournalLevel) -> Self {
        Self { journal, ..self }
    }

    pub const fn __ask_fallback(self, ask_fallback: AskFallback) -> Self {
        Self {
            ask_fallback,
            ..self
        }
    }
}

impl Hooks {
    /// The hosts that the crate targets.
    pub fn hosts(&self) -> impl Iterator<Item = Host> + use<> {
        self.targets.iter().map(|profile| profile.host)
    }

    /// Why this program has no handlers, if its linker has dropped them.
    pub(crate) fn link_problem() -> Option<&'static str> {
        SENTINELS.is_empty().then_some(
            "the linker dropped the handlers from this binary; link it with \
             `-C link-arg=-Wl,--no-gc-sections`, or on Windows build for the MSVC target",
        )
    }

    /// What is wrong with `include`, and with handlers that cannot do what they seem to.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let mut findings = self.not_included();
        findings.extend(self.unknown_names());
        findings.extend(self.never_asking());
        findings
    }

    /// A finding for each handler whose `ask_or_deny` is a denial on all of its hosts.
    fn never_asking(&self) -> impl Iterator<Item = Finding> {
        let may_ask = |handler: &Handler, profile: &Profile| {
            let has_fallback = profile.ask_option.is_some()
                && handler.event() == Kind::PreToolUse
                && self.ask_fallback != AskFallback::Deny;
            let spec = profile.event(handler.event());
            handler.hosts().contains(profile)
                && (has_fallback || spec.is_some_and(|spec| spec.honours(Verb::Ask)))
        };
        let handlers = self.select(|handler| {
            handler.declaration.uses_ask_or_deny
                && !self.targets.iter().any(|profile| may_ask(handler, profile))
        });
        handlers.into_iter().map(|handler| {
            let (name, event) = (handler.declaration.name, handler.event().name());
            Finding::new(
                format!("`ask_or_deny` in `{name}` always denies, because none of its hosts can ask on {event}"),
                "write `Reply::deny`, with a reason that tells the model what to do instead",
            )
        })
    }

    /// The handler's own mode, unless `include` puts it in warn mode.
    pub(crate) fn mode_of(&self, handler: &Handler) -> Mode {
        if self.only_warns_with(handler) {
            Mode::Warn
        } else {
            handler.declaration.mode
        }
    }

    /// Whether `handler` is a guard whose failure must block the action.
    pub(crate) fn enforces(&self, handler: &Handler) -> bool {
        handler.is_guard() && self.mode_of(handler) == Mode::Enforce
    }

    /// The handlers that pass `test`, in the order in which they run.
    pub(crate) fn select(&self, test: impl Fn(&Handler) -> bool) -> Vec<&'static Handler> {
        let mut chosen = in_order().to_vec();
        chosen.retain(|handler| {
            handler.declaration.hosts & self.targets.0 != 0
                && test(handler)
                && !self.leaves_out(handler)
        });
        chosen
    }

    /// The handlers that are written for `profile` and hook `spec`. Under an import, `spec` is an
    /// event of another host.
    pub(crate) fn for_event(&self, profile: &Profile, spec: &EventSpec) -> Vec<&'static Handler> {
        self.for_events(profile, &[spec])
    }

    /// The same for several events. A handler that hooks more than one of them is listed once.
    fn for_events(&self, profile: &Profile, specs: &[&EventSpec]) -> Vec<&'static Handler> {
        let host = Targets::only(profile).0 & self.targets.0;
        self.select(|handler| {
            handler.declaration.hosts & host != 0
                && specs.iter().any(|spec| handler.is_due_at(spec))
        })
    }

    /// The handlers that `profile` waits for, of an event that has the handlers `due`. A stop waits
    /// for all that run in the background, and no other event waits for any.
    pub(crate) fn awaited(
        &self,
        profile: &Profile,
        mut due: Vec<&'static Handler>,
        is_stop: bool,
    ) -> Vec<&'static Handler> {
        due.retain(|handler| !handler.is_background());
        if is_stop {
            due.extend(self.in_background(profile));
        }
        due
    }

    /// The handlers that `profile` waits for when it sends its native event `name`.
    pub(crate) fn for_entry(&self, profile: &Profile, name: &str) -> Vec<&'static Handler> {
        let specs: Vec<_> = profile
            .events
            .iter()
            .filter(|spec| spec.name == name)
            .collect();
        let is_stop = specs.iter().any(|spec| spec.kind == Kind::Stop);
        self.awaited(profile, self.for_events(profile, &specs), is_stop)
    }

    /// Whether the native event `name` has a handler, or passes on the results of one.
    pub(crate) fn needs_entry(&self, profile: &Profile, name: &str) -> bool {
        let mut specs = profile.events.iter().filter(|spec| spec.name == name);
        specs.any(|spec| !self.for_event(profile, spec).is_empty() || self.delivers(profile, spec))
    }
}

/// Guards come first and observers last, so that a crash loses as few answers as it can. The rest
/// of the key makes the order independent of the linker.
fn in_order() -> &'static [&'static Handler] {
    static SORTED: OnceLock<Vec<&Handler>> = OnceLock::new();
    SORTED.get_or_init(|| {
        let mut all: Vec<_> = HANDLERS.iter().collect();
        all.sort_unstable_by_key(|handler| {
            let Declaration {
                module, line, name, ..
            } = handler.declaration;
            (!handler.is_guard(), !handler.replies(), module, line, name)
        });
        all
    })
}
