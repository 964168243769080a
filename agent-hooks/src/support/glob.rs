//! Taking globs apart. Matching them is left to `fast_glob`.

use super::walk::descendants;
use fast_glob::glob_match;
use std::fs;
use std::path::MAIN_SEPARATOR;

/// The globs that the braces in `glob` stand for, as `a.js` and `a.ts` for `a.{js,ts}`.
pub(crate) fn alternatives(glob: &str) -> Vec<String> {
    /// Any braces that remain after this many are left to the matcher.
    const MOST: usize = 256;
    let (mut done, mut waiting) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(glob) = waiting.pop() {
        match first_group(&glob).filter(|_| done.len() + waiting.len() < MOST) {
            Some(marks) => {
                let (before, after) = (&glob[..marks[0]], &glob[marks[marks.len() - 1] + 1..]);
                let choices = marks.windows(2).map(|pair| &glob[pair[0] + 1..pair[1]]);
                waiting.extend(choices.rev().map(|choice| [before, choice, after].concat()));
            }
            None => done.push(glob),
        }
    }
    done
}

/// The offsets of the first `{`, of the commas that belong to it, and of its `}`.
fn first_group(glob: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth, mut in_class) = (Vec::new(), 0, false);
    let mut letters = glob.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '[' | ']' => in_class = letter == '[',
            _ if in_class => {}
            '{' => {
                depth += 1;
                marks.extend((depth == 1).then_some(at));
            }
            ',' if depth == 1 => marks.push(at),
            '}' if depth == 1 => return Some([marks, vec![at]].concat()),
            '}' if depth > 1 => depth -= 1,
            _ => {}
        }
    }
    None
}

pub(crate) fn has_wildcard(glob: &str) -> bool {
    glob.contains(['*', '?', '[', '{'])
}

/// A path that `glob` matches: each `*` becomes `filler`, and each `**/` no folder at all. The
/// glob must have no braces.
pub(crate) fn example(glob: &str, filler: &str) -> String {
    let (glob, mut path) = (glob.replace("**/", ""), String::new());
    let mut letters = glob.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '*' => path.push_str(filler),
            '?' => path.push('_'),
            '\\' => path.extend(letters.next()),
            '[' => {
                path.extend(letters.next());
                letters.find(|&letter| letter == ']');
            }
            _ => path.push(letter),
        }
    }
    path
}

/// The files that a shell would put in place of the absolute `pattern`, which has `/` between its
/// parts. As there, a wildcard does not match a leading dot, except after `**`.
pub(crate) fn expand(pattern: &str) -> Vec<String> {
    const MOST: usize = 4096;
    if let Some((folder, _)) = pattern.split_once("/**/") {
        let below = expand(folder)
            .into_iter()
            .flat_map(|folder| descendants(folder.as_ref()));
        let paths = below
            .take(MOST)
            .map(|path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        return paths.filter(|path| glob_match(pattern, path)).collect();
    }
    let mut parts = pattern.split('/');
    let mut paths = Vec::from_iter(parts.next().map(str::to_owned));
    for part in parts {
        let names_in = |folder: &str| -> Vec<String> {
            if !has_wildcard(part) {
                return vec![part.to_owned()];
            }
            let children = fs::read_dir(format!("{folder}/"))
                .into_iter()
                .flatten()
                .flatten();
            let names = children.filter_map(|child| child.file_name().into_string().ok());
            let is_visible = |name: &String| !name.starts_with('.') || part.starts_with('.');
            names
                .filter(is_visible)
                .filter(|name| glob_match(part, name))
                .collect()
        };
        let children = paths.iter().flat_map(|folder| {
            names_in(folder)
                .into_iter()
                .map(move |name| format!("{folder}/{name}"))
        });
        paths = children.take(MOST).collect();
    }
    paths.retain(|path| fs::symlink_metadata(path).is_ok());
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_are_spelled_out() {
        assert_eq!(alternatives("a.{js,ts{,x}}"), ["a.js", "a.ts", "a.tsx"]);
        assert_eq!(alternatives("{a,b}/{c,d}"), ["a/c", "a/d", "b/c", "b/d"]);
        for plain in [r"\{a,b\}", "[{]a,b}", "{a,b", "a}"] {
            assert_eq!(alternatives(plain), [plain]);
        }
        assert!(alternatives(&"{a,b}".repeat(40)).len() < 300);
    }

    #[test]
    fn an_example_matches_its_glob() {
        for glob in ["**/*.pem", "a/**/b?", "[.]env", r"a\*b", "app/[[]id]/*"] {
            assert!(glob_match(glob, example(glob, "x")), "{glob}");
        }
    }
}
