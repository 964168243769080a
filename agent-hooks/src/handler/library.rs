//! What a crate changes about the handlers of the libraries that it includes.

use super::{Handler, Hooks};
use crate::host::Finding;
use crate::support::text::is_near;
use std::collections::BTreeSet;

/// The options in `include = [acme(..)]`. Each lists handlers by name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IncludeOptions {
    pub(super) except: &'static [&'static str],
    pub(super) warn: &'static [&'static str],
}

impl Handler {
    fn crate_name(&self) -> &'static str {
        first_segment(self.declaration.module)
    }
}

fn first_segment(module: &str) -> &str {
    module.split("::").next().unwrap_or(module)
}

impl Hooks {
    pub(super) fn leaves_out(&self, handler: &Handler) -> bool {
        self.lists(handler, |options| options.except)
    }

    pub(super) fn only_warns_with(&self, handler: &Handler) -> bool {
        self.lists(handler, |options| options.warn)
    }

    /// Whether `option` names the handler. This crate's word is final. Otherwise every library that
    /// brings the handler in must agree, so that one of them cannot switch off another's guard.
    fn lists(
        &self,
        handler: &Handler,
        option: fn(IncludeOptions) -> &'static [&'static str],
    ) -> bool {
        let sources = || {
            let libraries = self.included.iter();
            libraries.filter(|library| library.includes(handler.crate_name()))
        };
        let is_named = |library: &Self| option(library.options).contains(&handler.declaration.name);
        sources().any(is_named)
            || (sources().next().is_some() && sources().all(|it| it.lists(handler, option)))
    }

    fn includes(&self, crate_name: &str) -> bool {
        first_segment(self.crate_name) == crate_name
            || self.included.iter().any(|it| it.includes(crate_name))
    }

    /// A finding for each name in `except` or `warn` that is no handler's.
    ///
    /// This cannot be a compile error, because only the linker sees all of a library's handlers.
    pub(crate) fn unknown_names(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for library in self.included {
            let IncludeOptions { except, warn } = library.options;
            for (option, names) in [("except", except), ("warn", warn)] {
                findings.extend(names.iter().filter_map(|name| library.lacks(option, name)));
            }
            findings.extend(library.unknown_names());
        }
        findings
    }

    fn lacks(&self, option: &str, name: &str) -> Option<Finding> {
        let own = super::HANDLERS
            .iter()
            .filter(|handler| self.includes(handler.crate_name()));
        let known: BTreeSet<_> = own.map(|handler| handler.declaration.name).collect();
        if known.contains(name) {
            return None;
        }
        let fix = match known.iter().find(|known| is_near(name, known)) {
            Some(near) => format!("write `{near}`"),
            None => format!("write one of: {}", Vec::from_iter(known).join(", ")),
        };
        let library = first_segment(self.crate_name);
        let problem =
            format!("`{library}` has no hook `{name}`, so `{option}` does nothing with it");
        Some(Finding::new(problem, fix))
    }

    /// A finding for each library whose handlers run only because some other code links it.
    pub(super) fn not_included(&self) -> Vec<Finding> {
        let crates = self.select(|_| true).into_iter().map(Handler::crate_name);
        let unlisted: BTreeSet<_> = crates.filter(|name| !self.includes(name)).collect();
        let finding = |name| {
            let problem = format!(
                "the hooks of `{name}` run only because this crate uses some of its code, \
                 and they are not checked against your hosts"
            );
            Finding::new(
                problem,
                format!("add `include = [{name}]` to `hooks_main!`"),
            )
        };
        unlisted.into_iter().map(finding).collect()
    }
}
