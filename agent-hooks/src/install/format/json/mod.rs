//! JSON with an array of entries for each event. It is edited as text, so that the rest survives.

#[cfg(test)]
mod round_trips;
mod splice;

pub(crate) use splice::pretty;

use super::{Goal, Synced, WantedEntry};
use crate::host::{ConfigEntry, JsonFormat, Nesting};
use crate::install::Result;
use crate::install::ledger::Additions;
use crate::runtime::installed::InstalledCommand;
use crate::support::json::file::{BOM, syntax};
use crate::support::json::{JsonFile, Node, Object};
use crate::support::text::newline_of;
use serde_json::Value;
use splice::Splicer;
use splice::Step::{self, Index, Key};

/// The key under which a group has its entries.
const HOOKS: &str = "hooks";

pub(super) fn sync(
    format: JsonFormat,
    text: &str,
    additions: &mut Additions,
    goal: Goal<'_>,
) -> Result<Synced> {
    let config = JsonFile::parse(text)?.value;
    let mut text = text.to_owned();
    if goal.wanted.is_empty() && !format.entries(&config).iter().any(goal.is_ours) {
        return Ok(Synced {
            text,
            ..Synced::default()
        });
    }
    check_shape(format, &text, &config, goal.wanted)?;
    if !has_installed_entry(format, &config) {
        // No hook crate is installed here, so all of the file is now the user's, even what we
        // once added.
        *additions = Additions {
            made: additions.made && text.is_empty(),
            ..Additions::default()
        };
    }
    if syntax(text.trim_start_matches(BOM))?.0.is_none() {
        additions.had_no_value = true;
        text += &new_root(&text);
    }
    let mut editor = Editor {
        splicer: Splicer::new(text),
        additions,
        format,
        goal,
        moved_others: false,
    };
    while editor.remove_one_unwanted() {}
    for one in goal.wanted {
        editor.ensure(one);
    }
    editor.undo_additions();
    Ok(Synced {
        text: editor.splicer.text,
        moved_others: editor.moved_others,
        ..Synced::default()
    })
}

/// Whether any hook crate has an entry in `config`.
fn has_installed_entry(format: JsonFormat, config: &Value) -> bool {
    let entries = format.entries(config);
    let mut lines = entries.iter().filter_map(ConfigEntry::line);
    lines.any(|line| InstalledCommand::parse(line).is_some())
}

/// The empty object for a file that has no JSON value. It starts a new line, since the file may end
/// in a comment.
fn new_root(text: &str) -> String {
    let newline = newline_of(text);
    format!(
        "{}{{}}{newline}",
        if text.is_empty() { "" } else { newline }
    )
}

fn check_shape(
    format: JsonFormat,
    text: &str,
    config: &Value,
    wanted: &[WantedEntry],
) -> Result<()> {
    let line = |key: &str| {
        text.lines()
            .position(|line| line.contains(&format!("\"{key}\"")))
            .unwrap_or_default()
            + 1
    };
    let events = format.events(config);
    let is_odd = |event: &&str| events.get(event).is_some_and(|items| !items.is_array());
    if !config.is_object() {
        Err("line 1: it is not a JSON object".to_owned())
    } else if let Some(key) = format.events_key
        && config.get(key).is_some_and(|events| !events.is_object())
    {
        Err(format!("line {}: `{key}` is not an object", line(key)))
    } else if let Some(event) = wanted.iter().map(|one| one.event).find(is_odd) {
        let name = name_of(&path_of(format, event)).replace('/', ".");
        Err(format!("line {}: `{name}` is not an array", line(event)))
    } else {
        Ok(())
    }
}

/// The way to the array of `event`.
fn path_of(format: JsonFormat, event: &str) -> Vec<Step<'_>> {
    let keys = format.events_key.into_iter().chain([event]);
    keys.map(Key).collect()
}

struct Editor<'a> {
    splicer: Splicer,
    additions: &'a mut Additions,
    format: JsonFormat,
    goal: Goal<'a>,
    moved_others: bool,
}

impl Editor<'_> {
    fn config(&self) -> Value {
        JsonFile::parse(&self.splicer.text)
            .expect("every edit keeps the text valid")
            .value
    }

    fn ours(&self, config: &Value) -> Vec<ConfigEntry> {
        let mut entries = self.format.entries(config);
        entries.retain(self.goal.is_ours);
        entries
    }

    /// Removes one of our entries that has no handler, is a duplicate, or shares a group whose
    /// matcher would narrow it. False if there is none.
    fn remove_one_unwanted(&mut self) -> bool {
        let config = self.config();
        let (ours, events) = (self.ours(&config), self.format.events(&config));
        let is_unwanted = |(at, entry): &(usize, &ConfigEntry)| {
            let is_narrowed = entry.matcher.as_ref().is_some_and(|matcher| matcher != "*");
            !self.goal.wanted.iter().any(|one| one.event == entry.event)
                || ours[..*at]
                    .iter()
                    .any(|earlier| earlier.event == entry.event)
                || (is_narrowed && place_in_shared_group(events, entry).is_some())
        };
        let Some((_, entry)) = ours.iter().enumerate().find(is_unwanted) else {
            return false;
        };
        let (event, items) = (path_of(self.format, &entry.event), &events[&entry.event]);
        let (path, index, siblings) = match place_in_shared_group(events, entry) {
            Some(place) => (
                [&event[..], &[Index(entry.index), Key(HOOKS)]].concat(),
                place,
                &items[entry.index][HOOKS],
            ),
            None => (event, entry.index, items),
        };
        self.moved_others |= siblings.get(index + 1).is_some();
        self.splicer.remove(&path, Index(index));
        true
    }

    /// Adds the entry, or corrects the one that is there.
    fn ensure(&mut self, wanted: &WantedEntry) {
        let WantedEntry {
            event,
            matcher,
            entry,
        } = wanted;
        let item = match self.format.nesting {
            Nesting::Entries => entry.clone(),
            Nesting::Groups => Object::new()
                .maybe("matcher", *matcher)
                .with(HOOKS, Node::Array(vec![entry.clone()]))
                .into(),
        };
        let config = self.config();
        let (path, events) = (path_of(self.format, event), self.format.events(&config));
        if let Some(old) = self.ours(&config).iter().find(|old| old.event == *event) {
            // Values are compared and not texts, so that a formatter's work does not count as drift.
            match place_in_shared_group(events, old) {
                Some(place) if entry.to_value() != old.fields => {
                    let group = [&path[..], &[Index(old.index), Key(HOOKS)]].concat();
                    self.splicer.replace(&group, place, entry);
                }
                None if item.to_value() != events[event][old.index] => {
                    self.splicer.replace(&path, old.index, &item);
                }
                _ => {}
            }
            return;
        }
        if let Some(version) = self
            .format
            .version
            .filter(|_| config.get("version").is_none())
        {
            self.add(&[], Some("version"), &version.into());
        }
        if events.is_null() {
            self.add(&[], self.format.events_key, &Object::new().into());
        }
        if events.get(event).is_none() {
            self.add(
                &path[..path.len() - 1],
                Some(event),
                &Node::Array(Vec::new()),
            );
        }
        // Always last: a host may know other entries by their place.
        self.add(&path, None, &item);
    }

    fn add(&mut self, path: &[Step<'_>], key: Option<&str>, node: &Node) {
        let name = name_of(path);
        let is_ours =
            self.additions.keys.contains(&name) || (path.is_empty() && self.additions.had_no_value);
        if let Some(blank) = self.splicer.blank(path).filter(|_| !is_ours) {
            self.additions.blanks.insert(name, blank.to_owned());
        }
        if let Some(key) = key {
            self.additions
                .keys
                .insert(name_of(&[path, &[Key(key)]].concat()));
        }
        self.splicer.append(path, key, node);
    }

    /// Removes the arrays and objects that we added and that are empty now, from the inside out.
    fn undo_additions(&mut self) {
        let config = self.config();
        for (event, _) in self
            .format
            .events(&config)
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, items)| items.is_array())
        {
            self.restore_if_empty(&path_of(self.format, event));
        }
        if let Some(key) = self.format.events_key {
            self.restore_if_empty(&[Key(key)]);
        }
        if has_installed_entry(self.format, &self.config()) {
            return;
        }
        // Entries that the user has added since need the version too.
        let has_theirs = self
            .format
            .events_key
            .is_some_and(|key| self.additions.keys.contains(key));
        if self.additions.keys.contains("version") && !has_theirs {
            self.splicer.remove(&[], Key("version"));
        }
        if self.additions.had_no_value && self.splicer.blank(&[]).is_some() {
            self.splicer.set_blank(&[], "");
            let text = &self.splicer.text;
            let mut before = ["\r\n{}\r\n", "\n{}\n", "{}\n"]
                .iter()
                .filter_map(|root| text.strip_suffix(root));
            if let Some(before) = before.next() {
                self.splicer.text = before.to_owned();
            }
        } else {
            self.restore_if_empty(&[]);
        }
        *self.additions = Additions {
            made: self.additions.made && self.splicer.text.is_empty(),
            ..Additions::default()
        };
    }

    fn restore_if_empty(&mut self, path: &[Step<'_>]) {
        let name = name_of(path);
        if self.splicer.blank(path).is_none() {
            return;
        }
        if let Some(blank) = self.additions.blanks.remove(&name) {
            self.splicer.set_blank(path, &blank);
        } else if let ([parent @ .., last], true) = (path, self.additions.keys.remove(&name)) {
            self.splicer.remove(parent, *last);
        }
    }
}

/// The entry's place in its group, if others are in that group too.
fn place_in_shared_group(events: &Value, entry: &ConfigEntry) -> Option<usize> {
    let group = &events[&entry.event][entry.index][HOOKS];
    entry.in_group.filter(|_| group.get(1).is_some())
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
