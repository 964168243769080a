//! Seeded inputs for the [oracle](super::oracle). A failure prints the input that caused it.

use super::oracle::check;
use fastrand::Rng;
use std::panic;

/// What a string holds in strict JSON.
const STRICT: &[&[u8]] = &[
    b"a",
    b"command",
    b" ",
    b"{[,:]}",
    br#"\""#,
    br"\\",
    br"\\n",
    br"\n\t\r\b\f\/",
    br"\u0061",
    br"\u00E9",
    br"\ud83e\udd80",
    "é🦀".as_bytes(),
];
/// What only we accept in a string.
const LENIENT: &[&[u8]] = &[
    br"\ud83e",
    br"\udd80",
    br"\u12",
    br"\x",
    b"\n",
    b"\0",
    b"\xFF",
    b"\xF0\x9F",
];
const SCALARS: &[&[u8]] = &[
    b"true", b"false", b"null", b"0", b"-0", b"17", b"-1.50", b"2e3", b"0.1E-2", b"1e+400",
];
const SPACES: &[&[u8]] = &[b"", b"", b"", b" ", b"\r\n\t"];
const STARTS: &[&[u8]] = &[b"", b"", b"\xEF\xBB\xBF", b"\xEF\xBB\xBF \xEF\xBB\xBF"];
const ENDS: &[&[u8]] = &[b"", b"\n", b"{}", b"\"", b"]"];

/// Writes random JSON. The same seed gives the same bytes on every system.
struct Writer {
    rng: Rng,
    is_lenient: bool,
    json: Vec<u8>,
}

impl Writer {
    fn document(seed: u64, is_lenient: bool) -> Self {
        let mut writer = Self {
            rng: Rng::with_seed(seed),
            is_lenient,
            json: Vec::new(),
        };
        writer.one_of(STARTS);
        writer.container(*b"{}", 0);
        writer.one_of(ENDS);
        writer
    }

    fn one_of(&mut self, choices: &[&[u8]]) {
        let choice = choices[self.rng.usize(..choices.len())];
        self.json.extend(choice);
    }

    fn container(&mut self, [opener, closer]: [u8; 2], depth: usize) {
        self.json.push(opener);
        for index in 0..self.rng.usize(..5) {
            self.json.extend((index > 0).then_some(b','));
            self.one_of(SPACES);
            if opener == b'{' {
                // Short, so that some keys come twice.
                self.string(3);
                self.one_of(SPACES);
                self.json.push(b':');
                self.one_of(SPACES);
            }
            match self.rng.usize(..if depth < 6 { 8 } else { 5 }) {
                0 | 1 => self.one_of(SCALARS),
                2 | 3 => self.string(6),
                4 => self.string(120),
                5 => self.container(*b"[]", depth + 1),
                _ => self.container(*b"{}", depth + 1),
            }
        }
        self.one_of(SPACES);
        self.json.push(closer);
    }

    fn string(&mut self, parts: usize) {
        self.json.push(b'"');
        for _ in 0..self.rng.usize(..parts) {
            let is_lenient = self.is_lenient && self.rng.usize(..4) == 0;
            self.one_of(if is_lenient { LENIENT } else { STRICT });
        }
        self.json.push(b'"');
    }

    /// Changes, adds or removes one byte.
    fn damage(&mut self) {
        const BYTES: &[u8] = b"{}[]\",:\\ 01-+.eEtn\x0C\xEF";
        let (at, byte) = (
            self.rng.usize(..self.json.len()),
            BYTES[self.rng.usize(..BYTES.len())],
        );
        match self.rng.usize(..3) {
            0 => self.json[at] = byte,
            1 => self.json.insert(at, byte),
            _ => drop(self.json.remove(at)),
        }
    }

    fn is_accepted(&mut self) -> bool {
        let pieces = [1 + self.rng.usize(..4), 1 + self.rng.usize(..200)];
        is_accepted(&self.json, &pieces)
    }
}

#[track_caller]
fn is_accepted(input: &[u8], pieces: &[usize]) -> bool {
    let Ok(verdict) = panic::catch_unwind(|| check(input, pieces)) else {
        panic!("in pieces of {pieces:?}: {}", input.escape_ascii());
    };
    verdict
}

#[test]
fn strict_objects_read_as_in_serde_json() {
    for seed in 0..500 {
        assert!(Writer::document(seed, false).is_accepted(), "seed {seed}");
    }
}

#[test]
fn nothing_inside_a_string_is_refused() {
    for seed in 0..300 {
        assert!(Writer::document(seed, true).is_accepted(), "seed {seed}");
    }
}

#[test]
fn damaged_objects_get_serde_jsons_verdict() {
    let verdicts: Vec<_> = (0..1500)
        .map(|seed| {
            let mut writer = Writer::document(seed, false);
            writer.damage();
            writer.is_accepted()
        })
        .collect();
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn no_prefix_is_an_object() {
    let json = br#" {"a\\":[-1.5e+3,true,{"b":null},[]],"c":"\"\ud83e\udd80"}"#;
    for length in 0..=json.len() {
        assert_eq!(is_accepted(&json[..length], &[1]), length == json.len());
    }
}

#[test]
fn every_short_value_gets_serde_jsons_verdict() {
    for alphabet in [b"01-+.eE", b"[]{},:1"] {
        let mut values = vec![Vec::new()];
        for _ in 0..5 {
            let longer = |value: &Vec<u8>| alphabet.map(|byte| [&value[..], &[byte]].concat());
            values = values.iter().flat_map(longer).collect();
            let accepted = values
                .iter()
                .filter(|value| is_accepted(&[br#"{"a":"#, &value[..], b"}"].concat(), &[1]));
            assert!((1..values.len()).contains(&accepted.count()));
        }
    }
}

/// After an escaped quote, strings are skipped in blocks. This slides a run across their edges.
#[test]
fn a_run_of_backslashes_counts_wherever_it_lies() {
    for filler in ["x", r#"\""#] {
        for offset in 0..140 {
            for run in [0, 1, 2, 3, 4, 5, 63, 64, 65, 66, 129] {
                let lead =
                    "x".repeat(offset % filler.len()) + &filler.repeat(offset / filler.len());
                let (backslashes, tail) = ("\\".repeat(run), "y".repeat(130));
                let json = format!(r#"{{"a":"\"{lead}{backslashes}","b":"{tail}"}}"#);
                assert_eq!(is_accepted(json.as_bytes(), &[67]), run % 2 == 0, "{json}");
            }
        }
    }
}

/// Long input is searched with other instructions than short input, and most values in a large
/// object have no remembered extent.
#[test]
fn large_objects_read_as_in_serde_json() {
    for seed in 0..10 {
        let mut writer = Writer::document(seed, false);
        writer.json = br#"{"content":"#.to_vec();
        writer.string(20_000);
        for key in 0..100 {
            writer.json.extend(format!(r#","{key}":"#).bytes());
            writer.container(*b"[]", 4);
        }
        writer.json.push(b'}');
        assert!(writer.is_accepted(), "seed {seed}");
    }
}

#[test]
fn depth_does_not_use_the_stack() {
    for depth in [3, 4, 5, 126, 127, 128, 129, 100_000] {
        let (open, close) = ("[".repeat(depth), "]".repeat(depth));
        let json = format!(r#"{{"a":{open}"{}"{close},"b":1}}"#, "x".repeat(300));
        assert!(is_accepted(json.as_bytes(), &[4096]));
    }
}
