//! Installs into random configs, and uninstalls again. Each seed gives the same case every time.

use super::splice::Splicer;
use super::splice::Step::Key;
use super::{Additions, Goal, WantedEntry, sync};
use crate::host::{ALL, ConfigEntry, Format, JsonFormat, Profile};
use crate::runtime::installed::InstallDir;
use crate::runtime::installed::{FOLDER, RUN_LAUNCHER};
use crate::support::json::file::{BOM, syntax};
use crate::support::json::{JsonFile, Object};
use fastrand::Rng;
use jsonc_parser::common::Ranged;

const SEEDS: u64 = 400;
const EVENTS: [&str; 3] = ["A", "B", "C"];
const OWNERS: [&str; 2] = ["one", "two"];

struct Case {
    rng: Rng,
    profile: &'static Profile,
    text: String,
    additions: Additions,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut case = Self {
            rng: Rng::with_seed(seed),
            profile: ALL[0],
            text: String::new(),
            additions: Additions::default(),
        };
        let has_events_under_hooks = |profile: &&Profile| matches!(profile.layout.config.format, Format::Json(format) if format.events_key.is_some());
        let profiles: Vec<_> = ALL.iter().copied().filter(has_events_under_hooks).collect();
        case.profile = case.pick(&profiles);
        let start = case.pick(&["", "", "\u{feff}"]);
        let root = if case.rng.usize(..10) == 0 {
            String::new()
        } else {
            case.root()
        };
        case.text = [start, &case.gap(), &root, &case.gap()].concat();
        case
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn gap(&mut self) -> String {
        const PIECES: &[&str] = &[
            " ",
            "\t",
            "\n",
            "\n  ",
            "\r\n",
            "\r",
            "/**/",
            "/* // , */",
            "/*\n]*/",
            "// é, /* \n",
            "//\r\n",
            "// \"\r",
        ];
        let count = self.pick(&[0, 0, 1, 1, 2]);
        (0..count).map(|_| self.pick(PIECES)).collect()
    }

    fn container(&mut self, [open, close]: [char; 2], children: &[String]) -> String {
        let spaced: Vec<_> = children
            .iter()
            .map(|child| [&self.gap(), &**child, &self.gap()].concat())
            .collect();
        format!("{open}{}{}{close}", spaced.join(","), self.gap())
    }

    fn object(&mut self, members: &[(&str, String)]) -> String {
        let mut kept = Vec::new();
        for (key, value) in members {
            if self.rng.usize(..3) > 0 {
                kept.push(format!("\"{key}\"{}:{}{value}", self.gap(), self.gap()));
            }
        }
        self.container(['{', '}'], &kept)
    }

    fn root(&mut self) -> String {
        const ITEMS: &[&str] = &[
            r#"{"command":"a // b, c"}"#,
            r#"{"hooks":[{"command":"/*"}]}"#,
            "1",
        ];
        let events = EVENTS.map(|event| {
            let items: Vec<_> = (0..self.rng.usize(..3))
                .map(|_| self.pick(ITEMS).to_owned())
                .collect();
            (event, self.container(['[', ']'], &items))
        });
        let hooks = self.object(&events);
        self.object(&[
            ("version", "1".to_owned()),
            ("hooks", hooks),
            ("é", "\"{}\"".to_owned()),
        ])
    }

    fn format(&self) -> JsonFormat {
        match self.profile.layout.config.format {
            Format::Json(format) => format,
            other => panic!("{other:?} is not JSON"),
        }
    }

    fn entries(&self) -> Vec<ConfigEntry> {
        self.format()
            .entries(&JsonFile::parse(&self.text).unwrap().value)
    }

    fn wire(&mut self, owner: &str, events: &[&'static str], timeout: u64) {
        let wanted = |&event: &&'static str| {
            let host = self.profile.host;
            let command = format!(
                "set -- --host {host} --event {event} \"./{FOLDER}/{owner}\"; {RUN_LAUNCHER}:; exit 0"
            );
            let entry = Object::new()
                .with("command", command)
                .with("timeout", timeout);
            WantedEntry {
                event,
                matcher: None,
                entry: entry.into(),
            }
        };
        let wanted: Vec<_> = events.iter().map(wanted).collect();
        let (dir, profile) = (InstallDir::new(".".as_ref(), owner), self.profile);
        let goal = Goal {
            wanted: &wanted,
            is_ours: &|entry| dir.owns(profile, entry),
        };
        self.text = sync(self.format(), &self.text, &mut self.additions, goal)
            .unwrap()
            .text;
        assert_eq!(
            self.entries().into_iter().filter(goal.is_ours).count(),
            events.len()
        );
    }

    /// One crate installs, twice, with whatever handlers it has now.
    fn install(&mut self) {
        let (owner, timeout) = (self.pick(&OWNERS), self.pick(&[1, 2]));
        let events: Vec<_> = EVENTS
            .into_iter()
            .filter(|_| self.rng.usize(..3) > 0)
            .collect();
        self.wire(owner, &events, timeout);
        let once = self.text.clone();
        self.wire(owner, &events, timeout);
        assert_eq!(self.text, once);
    }

    fn uninstall(&mut self) {
        for owner in OWNERS {
            self.wire(owner, &[], 0);
        }
    }

    /// The user puts `mark` in or beside an event's array, as an entry or as a comment.
    fn edit(&mut self, mark: &str) -> bool {
        let event = self.pick(&EVENTS);
        let body = self.text.trim_start_matches(BOM);
        let places = syntax(body).unwrap().0.and_then(|root| {
            let array = root.as_object()?.get_object("hooks")?.get_array(event)?;
            let items = array
                .elements
                .iter()
                .flat_map(|item| [item.start(), item.end()]);
            let all = items.chain([array.start() + 1, array.end() - 1]);
            Some(
                all.map(|at| at + self.text.len() - body.len())
                    .collect::<Vec<_>>(),
            )
        });
        let Some(places) = places else {
            return false;
        };
        let at = self.pick(&places);
        match self.rng.usize(..3) {
            0 => self.text.insert_str(at, &format!("/* {mark} */")),
            1 => self.text.insert_str(at, &format!("// {mark}\n")),
            _ => {
                let mut splicer = Splicer::new(self.text.clone());
                splicer.append(
                    &[Key("hooks"), Key(event)],
                    None,
                    &Object::new().with("command", mark).into(),
                );
                self.text = splicer.text;
            }
        }
        true
    }

    fn theirs(&self) -> Vec<String> {
        let all = self
            .entries()
            .into_iter()
            .map(|entry| format!("{} {}", entry.event, entry.fields));
        all.filter(|entry| !entry.contains(FOLDER)).collect()
    }
}

#[test]
fn every_byte_comes_back() {
    for seed in 0..SEEDS {
        let mut case = Case::new(seed);
        let original = case.text.clone();
        for _ in 0..3 {
            case.install();
        }
        case.uninstall();
        assert_eq!(case.text, original, "seed {seed}");
        assert_eq!(case.additions, Additions::default(), "seed {seed}");
    }
}

#[test]
fn what_the_user_adds_in_between_stays() {
    for seed in 0..SEEDS {
        let mut case = Case::new(seed);
        let mut marks = Vec::new();
        for mark in ["first", "second", "third"] {
            let theirs = case.theirs();
            case.install();
            assert_eq!(case.theirs(), theirs, "seed {seed}");
            marks.extend(case.edit(mark).then_some(mark));
        }
        let theirs = case.theirs();
        case.uninstall();
        assert_eq!(case.theirs(), theirs, "seed {seed}");
        assert!(
            marks.iter().all(|mark| case.text.contains(mark)),
            "seed {seed}"
        );
    }
}
