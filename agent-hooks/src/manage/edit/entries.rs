//! Brings one crate's entries in one config to what is wanted, and touches nothing else.

use super::ledger::Record;
use super::splice::Splicer;
use super::splice::Step::{self, Index, Key};
use crate::adapter::config::entries;
use crate::adapter::{Nesting, Placed, Profile};
use crate::json::file::{BOM, syntax};
use crate::json::{JsonFile, Node, Object};
use crate::manage::Result;
use crate::wiring::{Identity, command_of};
use crate::words::newline_of;
use serde_json::Value;

const HOOKS: &str = "hooks";

pub(in crate::manage) struct Wanted {
    pub(in crate::manage) event: &'static str,
    pub(in crate::manage) matcher: Option<&'static str>,
    pub(in crate::manage) entry: Object,
}

/// The entries that `owner`'s `install` wrote for this host.
pub(in crate::manage) fn ours<'a>(
    config: &'a Value,
    profile: &Profile,
    owner: &str,
) -> Vec<Placed<'a>> {
    let mut all = entries(config);
    all.retain(|placed| {
        identity(profile, placed)
            .is_some_and(|found| found.owner == owner && found.host == profile.host.id())
    });
    all
}

fn identity<'a>(profile: &Profile, placed: &Placed<'a>) -> Option<Identity<'a>> {
    Identity::parse(command_of(profile, placed)?)
}

/// The new text, and whether another program's entry had to move up.
pub(in crate::manage) fn sync(
    text: &str,
    record: &mut Record,
    profile: &Profile,
    owner: &str,
    wanted: &[Wanted],
) -> Result<(String, bool)> {
    let config = JsonFile::parse(text)?.value;
    if wanted.is_empty() && ours(&config, profile, owner).is_empty() {
        return Ok((text.to_owned(), false));
    }
    check_shape(text, &config, wanted)?;
    if !entries(&config)
        .iter()
        .any(|placed| identity(profile, placed).is_some())
    {
        // Whatever we once added here, the file as it stands is the user's.
        *record = Record {
            made: record.made && text.is_empty(),
            ..Record::default()
        };
    }
    let mut text = text.to_owned();
    if syntax(text.trim_start_matches(BOM))?.0.is_none() {
        record.had_no_value = true;
        text += &new_root(&text);
    }
    let mut editor = Editor {
        splicer: Splicer::new(text),
        record,
        profile,
        owner,
        shifted: false,
    };
    while editor.remove_one_unwanted(wanted) {}
    for one in wanted {
        editor.ensure(one);
    }
    editor.tidy();
    Ok((editor.splicer.text, editor.shifted))
}

/// What a file with no value gets, after the comment that it may end in.
fn new_root(text: &str) -> String {
    let newline = newline_of(text);
    format!(
        "{}{{}}{newline}",
        if text.is_empty() { "" } else { newline }
    )
}

fn check_shape(text: &str, config: &Value, wanted: &[Wanted]) -> Result<()> {
    let line = |key: &str| {
        text.lines()
            .position(|line| line.contains(&format!("\"{key}\"")))
            .unwrap_or_default()
            + 1
    };
    let is_odd = |event: &&str| {
        config[HOOKS]
            .get(event)
            .is_some_and(|items| !items.is_array())
    };
    if !config.is_object() {
        Err("line 1: it is not a JSON object".to_owned())
    } else if config.get(HOOKS).is_some_and(|hooks| !hooks.is_object()) {
        Err(format!("line {}: `hooks` is not an object", line(HOOKS)))
    } else if let Some(event) = wanted.iter().map(|one| one.event).find(is_odd) {
        Err(format!(
            "line {}: `hooks.{event}` is not an array",
            line(event)
        ))
    } else {
        Ok(())
    }
}

struct Editor<'a> {
    splicer: Splicer,
    record: &'a mut Record,
    profile: &'a Profile,
    owner: &'a str,
    shifted: bool,
}

impl Editor<'_> {
    fn config(&self) -> Value {
        JsonFile::parse(&self.splicer.text)
            .expect("every edit keeps the text valid")
            .value
    }

    /// Takes out an entry that has no handler, is a second one, or is in a group with a matcher
    /// that is not ours to change.
    fn remove_one_unwanted(&mut self, wanted: &[Wanted]) -> bool {
        let config = self.config();
        let found = ours(&config, self.profile, self.owner);
        let is_unwanted = |(at, placed): &(usize, &Placed<'_>)| {
            let fits_group = placed
                .item
                .get("matcher")
                .is_none_or(|matcher| matcher == "*");
            !wanted.iter().any(|one| one.event == placed.event)
                || found[..*at]
                    .iter()
                    .any(|earlier| earlier.event == placed.event)
                || (shared_place(placed).is_some() && !fits_group)
        };
        let Some((_, placed)) = found.iter().enumerate().find(is_unwanted) else {
            return false;
        };
        let event = [Key(HOOKS), Key(placed.event)];
        let (path, index, siblings) = match shared_place(placed) {
            Some(place) => (
                [&event[..], &[Index(placed.index), Key(HOOKS)]].concat(),
                place,
                &placed.item[HOOKS],
            ),
            None => (event.to_vec(), placed.index, &config[HOOKS][placed.event]),
        };
        self.shifted |= siblings.get(index + 1).is_some();
        self.splicer.remove(&path, Index(index));
        true
    }

    fn ensure(
        &mut self,
        Wanted {
            event,
            matcher,
            entry,
        }: &Wanted,
    ) {
        let entry = Node::from(entry.clone());
        let item = match self.profile.layout.nesting {
            Nesting::Entries => entry.clone(),
            Nesting::Groups => Object::new()
                .maybe("matcher", *matcher)
                .with(HOOKS, Node::Array(vec![entry.clone()]))
                .into(),
        };
        let config = self.config();
        let path = [Key(HOOKS), Key(event)];
        // Compared as values, so that a formatter's work on the file is no drift.
        let says = |node: &Node, value: &Value| {
            serde_json::from_str::<Value>(&node.to_string()).is_ok_and(|node| node == *value)
        };
        if let Some(placed) = ours(&config, self.profile, self.owner)
            .iter()
            .find(|placed| placed.event == *event)
        {
            match shared_place(placed) {
                Some(place) if !says(&entry, placed.entry) => self.splicer.replace(
                    &[path[0], path[1], Index(placed.index), Key(HOOKS)],
                    place,
                    &entry,
                ),
                None if !says(&item, placed.item) => {
                    self.splicer.replace(&path, placed.index, &item);
                }
                _ => {}
            }
            return;
        }
        if let Some(version) = self
            .profile
            .layout
            .version
            .filter(|_| config.get("version").is_none())
        {
            self.add(&[], Some("version"), &version.into());
        }
        if config.get(HOOKS).is_none() {
            self.add(&[], Some(HOOKS), &Object::new().into());
        }
        if config[HOOKS].get(event).is_none() {
            self.add(&path[..1], Some(event), &Node::Array(Vec::new()));
        }
        // Always last: a host may know other entries by their place.
        self.add(&path, None, &item);
    }

    fn add(&mut self, path: &[Step<'_>], key: Option<&str>, node: &Node) {
        let name = name_of(path);
        let is_ours =
            self.record.keys.contains(&name) || (path.is_empty() && self.record.had_no_value);
        if let Some(blank) = self.splicer.blank(path).filter(|_| !is_ours) {
            self.record.blanks.insert(name, blank.to_owned());
        }
        if let Some(key) = key {
            self.record
                .keys
                .insert(name_of(&[path, &[Key(key)]].concat()));
        }
        self.splicer.append(path, key, node);
    }

    /// Gives back, innermost first, whatever is empty now.
    fn tidy(&mut self) {
        let config = self.config();
        for (event, _) in config[HOOKS]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, items)| items.is_array())
        {
            self.give_back(&[Key(HOOKS), Key(event)]);
        }
        self.give_back(&[Key(HOOKS)]);
        let config = self.config();
        if entries(&config)
            .iter()
            .any(|placed| identity(self.profile, placed).is_some())
        {
            return;
        }
        // Entries that the user has added since need the version too.
        let has_theirs = self.record.keys.contains(HOOKS);
        if self.record.keys.contains("version") && !has_theirs {
            self.splicer.remove(&[], Key("version"));
        }
        if self.record.had_no_value && self.splicer.blank(&[]).is_some() {
            self.splicer.set_blank(&[], "");
            let text = &self.splicer.text;
            let mut before = ["\r\n{}\r\n", "\n{}\n", "{}\n"]
                .iter()
                .filter_map(|root| text.strip_suffix(root));
            if let Some(before) = before.next() {
                self.splicer.text = before.to_owned();
            }
        } else {
            self.give_back(&[]);
        }
        *self.record = Record {
            made: self.record.made && self.splicer.text.is_empty(),
            ..Record::default()
        };
    }

    fn give_back(&mut self, path: &[Step<'_>]) {
        let name = name_of(path);
        if self.splicer.blank(path).is_none() {
            return;
        }
        if let Some(blank) = self.record.blanks.remove(&name) {
            self.splicer.set_blank(path, &blank);
        } else if let ([parent @ .., last], true) = (path, self.record.keys.remove(&name)) {
            self.splicer.remove(parent, *last);
        }
    }
}

/// The entry's place in its group, if others are in it too.
fn shared_place(placed: &Placed<'_>) -> Option<usize> {
    placed
        .in_group
        .filter(|_| placed.item[HOOKS].get(1).is_some())
}

fn name_of(path: &[Step<'_>]) -> String {
    let keys = path.iter().filter_map(|step| {
        if let Key(key) = step {
            Some(*key)
        } else {
            None
        }
    });
    keys.collect::<Vec<_>>().join("/")
}
