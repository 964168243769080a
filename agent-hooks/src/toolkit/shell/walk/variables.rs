//! Follows the variables that a line sets, so that `f=.env; cat "$f"` names a file.
//!
//! The last assignment in the text wins, whichever branch or subshell it is in. That is a guess, so
//! it only adds to the files that a line uses, and makes no word literal.

use std::collections::HashMap;
use std::sync::Arc;

use crate::toolkit::shell::argument::{Argument, Values};
use crate::toolkit::shell::syntax::{Expansions, FieldCount, Word, name_len};

/// The most characters of values that one line may fill in. After that, variables are unknown.
const MAX_FILLED_IN: usize = 256 * 1024;

#[derive(Default)]
pub(crate) struct Variables {
    known: HashMap<String, Arc<Values>>,
    filled_in: usize,
}

impl Variables {
    /// The expansions of `word`, with the values that its variables have at this point.
    pub(super) fn expansions(&mut self, word: &Word) -> Expansions {
        let mut expansions = word.expansions.clone();
        for range in &word.expansions.values {
            let source = word.text[range.clone()].strip_prefix('$');
            let name = source.unwrap_or_default().trim_matches(['{', '}']);
            let Some(values) = self.known.get(name) else {
                continue;
            };
            // The rest of the word is copied for each value.
            self.filled_in += values.size() + values.count() * word.text.len();
            if self.filled_in > MAX_FILLED_IN {
                self.known.clear();
                break;
            }
            let is_split = word.fields == FieldCount::Any && !word.is_assignment;
            let values = if is_split {
                Arc::new(values.split_at_spaces())
            } else {
                Arc::clone(values)
            };
            expansions.known.insert(range.start, values);
        }
        expansions
    }

    /// Takes in `NAME=value`.
    pub(super) fn assign(&mut self, word: &Word) {
        let (name, rest) = word.text.split_at(name_len(&word.text));
        if rest.starts_with('=') {
            let expansions = self.expansions(word);
            let value =
                Argument::new(&word.text, &expansions).slice(name.len() + 1, word.text.len());
            self.known.insert(name.to_owned(), Arc::new(value.values()));
        } else if !rest.is_empty() {
            self.known.remove(name);
        }
    }

    /// Takes in `for name in words`.
    pub(super) fn assign_each(&mut self, name: &Word, words: &[&Word]) {
        let values = words.iter().map(|word| {
            let expansions = self.expansions(word);
            Argument::new(&word.text, &expansions).values()
        });
        let values = Arc::new(Values::any_of(values));
        self.known.insert(name.text.clone(), values);
    }

    /// Applies the command, if it is a builtin that sets variables.
    pub(super) fn follow(&mut self, name: &str, args: &[&Word]) {
        for arg in args {
            match name {
                "export" | "local" | "declare" | "typeset" | "readonly" => self.assign(arg),
                "read" | "unset" | "mapfile" | "readarray" => drop(self.known.remove(&arg.text)),
                _ => return,
            }
        }
    }
}
