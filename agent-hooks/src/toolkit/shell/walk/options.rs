//! Reads a program's leading options, in the manner of `getopt`.

use std::collections::BTreeMap;

use super::require_one_field;
use crate::toolkit::shell::analysis::{Analysis, Cause};
use crate::toolkit::shell::syntax::Word;

/// The options of one program, separated by spaces. `-u=` takes a value, attached or as the next
/// argument, and `-i?` may take an attached one. `--*=` accepts any other `--name=value`.
#[derive(Clone, Copy)]
pub(super) struct OptionSpec(pub(super) &'static str);

#[derive(Default)]
pub(super) struct GivenOptions(BTreeMap<&'static str, Vec<Word>>);

impl GivenOptions {
    pub(super) fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains_key(name))
    }

    pub(super) fn values(&self, names: &[&str]) -> impl Iterator<Item = &Word> {
        let given = self.0.iter().filter(|(name, _)| names.contains(*name));
        given.flat_map(|(_, values)| values)
    }

    pub(super) fn count(&self) -> usize {
        self.0.values().map(|values| values.len().max(1)).sum()
    }

    fn add(&mut self, name: &'static str, value: Option<Word>) {
        self.0.entry(name).or_default().extend(value);
    }
}

impl OptionSpec {
    /// Takes the options off the front of `args`.
    ///
    /// An unknown option may or may not take a value, so the line is then incomplete.
    pub(super) fn read(self, analysis: &mut Analysis, args: &mut &[&Word]) -> GivenOptions {
        let mut options = GivenOptions::default();
        while let [arg, rest @ ..] = *args
            && arg.text.starts_with('-')
        {
            *args = rest;
            require_one_field(analysis, arg);
            if arg.is("--") {
                break;
            }
            if self.read_one(analysis, arg, args, &mut options).is_none() {
                analysis.incomplete(Cause::Unsupported(&arg.text));
            }
        }
        options
    }

    fn read_one(
        self,
        analysis: &mut Analysis,
        arg: &Word,
        rest: &mut &[&Word],
        options: &mut GivenOptions,
    ) -> Option<()> {
        let text = arg.prefix();
        let mut value_at = |start: usize, kind: &str| {
            if start < arg.text.len() || arg.text.ends_with('=') {
                // An expansion that is empty would make the next argument the value.
                if start == text.len() && !text.ends_with('=') {
                    analysis.incomplete(Cause::Dynamic(&arg.text));
                }
                return Some(arg.tail(start));
            }
            let value = if kind == "=" {
                *rest.split_off_first()?
            } else {
                return None;
            };
            require_one_field(analysis, value);
            Some(value.clone())
        };
        if text.starts_with("--") || arg.is("-") {
            let attached = text.split_once('=');
            if attached.is_some_and(|(name, _)| self.find(name).is_none()) {
                return self.find("--*").map(drop);
            }
            let (name, kind) = self.find(attached.map_or(&arg.text, |(name, _)| name))?;
            options.add(
                name,
                value_at(name.len() + usize::from(attached.is_some()), kind),
            );
            return Some(());
        }
        for (at, letter) in text.char_indices().skip(1) {
            let (name, kind) = self.find(&format!("-{letter}"))?;
            if !kind.is_empty() {
                options.add(name, value_at(at + letter.len_utf8(), kind));
                return Some(());
            }
            options.add(name, None);
        }
        arg.is_literal().then_some(())
    }

    /// The option's name, and its suffix in the spec.
    fn find(self, wanted: &str) -> Option<(&'static str, &'static str)> {
        let entries = self.0.split(' ').chain(["--help", "--version"]);
        entries
            .map(|entry| entry.split_at(entry.trim_end_matches(['=', '?']).len()))
            .find(|(name, _)| *name == wanted)
    }
}
