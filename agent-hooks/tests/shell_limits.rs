//! Huge and deeply nested lines. The sizes are such that worse than linear time would never end.

use agent_hooks::toolkit::shell::{Command, Commands};

fn parse_on_small_stack(line: String) -> Commands {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread
        .spawn(move || Commands::parse(&line))
        .unwrap()
        .join()
        .unwrap()
}

fn nest(open: &str, close: &str, depth: usize) -> String {
    format!(
        "git reset --hard; {}rm x{}",
        open.repeat(depth),
        close.repeat(depth)
    )
}

fn assert_only_the_start_is_read(line: String) {
    let start = format!("{line:.40}");
    let commands = parse_on_small_stack(line);
    assert!(!commands.is_complete(), "{start}");
    let first = commands.iter().next().unwrap();
    assert_eq!(first.args(), ["reset", "--hard"], "{start}");
}

const NESTINGS: &[(&str, &str)] = &[
    ("a $(", ")"),
    ("a \"$(", ")\""),
    ("a <(", ")"),
    ("a ${x:-$(", ")}"),
    ("x=($(", "))"),
    ("a $(($(", ")))"),
    ("( ", " )"),
    ("{ ", "; }"),
    ("f() { ", "; }"),
    ("if a; then ", "; fi"),
    ("while a; do ", "; done"),
    ("case x in x) ", ";; esac"),
    ("[[ $(", ") ]]"),
    ("eval ", ""),
    ("env ", ""),
    ("xargs nice ", ""),
];

#[test]
fn nesting_within_the_limit_is_read() {
    for (open, close) in NESTINGS {
        let commands = parse_on_small_stack(nest(open, close, 16));
        assert_eq!(commands.why_incomplete(), None, "{open}");
        assert!(
            commands.iter().any(|command| command.program() == "rm"),
            "{open}"
        );
    }
}

#[test]
fn the_limit_is_32_levels() {
    for (open, close) in [("a $(", ")"), ("if a; then ", "; fi"), ("env ", "")] {
        assert!(
            parse_on_small_stack(nest(open, close, 32)).is_complete(),
            "{open}"
        );
        let commands = parse_on_small_stack(nest(open, close, 33));
        assert_eq!(
            commands.why_incomplete(),
            Some("nested more than 32 levels deep"),
            "{open}"
        );
    }
}

#[test]
fn both_kinds_of_nesting_at_their_limit_fit_the_stack() {
    let inner = nest("case x in x) ", ";; esac", 32);
    let line = format!("{}{inner}{}", "a \"$(".repeat(32), ")\"".repeat(32));
    assert_eq!(parse_on_small_stack(line).why_incomplete(), None);
}

#[test]
fn nesting_past_the_limit_is_incomplete() {
    for (open, close) in NESTINGS {
        assert_only_the_start_is_read(nest(open, close, 5_000));
    }
}

#[test]
fn unclosed_openers_are_incomplete() {
    for open in [
        "$(",
        "$((",
        "(",
        "${",
        "\"$(",
        "$[",
        "a[",
        "f() ",
        "$(<<E\n",
        "elif a; then ",
    ] {
        for count in [40, 100_000] {
            assert_only_the_start_is_read(nest(open, "", count));
        }
    }
}

#[test]
fn text_that_is_read_twice_at_each_level_runs_out_of_budget() {
    for (open, close) in [("a $((", ") )"), ("eval \"$(", ")\"")] {
        assert!(
            !parse_on_small_stack(nest(open, close, 30)).is_complete(),
            "{open}"
        );
    }
}

#[test]
fn long_lines_are_read_to_the_end() {
    let megabytes = "some 'text' (and) {more, $é\n".repeat(100_000);
    for line in [
        format!("cat <<'E'\n{megabytes}E"),
        format!("a \"$(cat <<E\n{megabytes}E\n)\""),
        format!("a \"{megabytes}\""),
        format!("a {}", "{".repeat(2_000_000)),
        format!("a {}", "$x{".repeat(100_000)),
        format!("a {}", "b ".repeat(200_000)),
        format!("{}a", "a;".repeat(50_000)),
        format!("{}a", "a && b || c | ".repeat(20_000)),
        format!("{{ {} }}", "a & b\n".repeat(20_000)),
        format!(
            "xargs -I{} a {}",
            "b".repeat(1_000_000),
            "c ".repeat(50_000)
        ),
        format!("{}a", "! ".repeat(100_000)),
        format!("a {}{}", "<<E ".repeat(50_000), "\nE".repeat(50_000)),
    ] {
        let commands = parse_on_small_stack(format!("{line}\nrm x"));
        assert_eq!(commands.why_incomplete(), None, "{line:.20}");
        assert_eq!(
            commands.iter().last().unwrap().program(),
            "rm",
            "{line:.20}"
        );
    }
}

#[test]
fn more_than_a_million_tokens_are_incomplete() {
    let commands = parse_on_small_stack(format!("rm x{}", "\n".repeat(1_000_000)));
    assert_eq!(commands.why_incomplete(), Some("too large to read in full"));
    assert_eq!(commands.iter().count(), 1);
}

#[test]
fn repeated_scraps_of_syntax_never_crash() {
    let scraps: Vec<_> =
        "if |then |elif |fi |for |in |do |done |case |esac |function |coproc |time |\
        ! |{ |} |(|)|()|[[ |]] |a |a=|a[|]|;|;;|&|\n|<<a |>|$|${|'|\"|`|\\|é|eval |env -|sh -c |#"
            .split('|')
            .chain(["|"])
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pick = || scraps[rng.usize(..scraps.len())];
    for length in (1..=6).cycle().take(1_500) {
        let piece: String = (0..length).map(|_| pick()).collect();
        let commands = parse_on_small_stack(format!("first\n{}", piece.repeat(200)));
        assert_eq!(
            commands.iter().next().unwrap().program(),
            "first",
            "{piece}"
        );
    }
}

#[test]
fn a_long_list_of_compound_commands_is_read() {
    let list = format!("{}rm x", "(a) && ".repeat(20_000));
    let line = format!("{}{list}{}", "( ".repeat(31), " )".repeat(31));
    let commands = parse_on_small_stack(line);
    assert_eq!(commands.why_incomplete(), None);
    assert_eq!(commands.iter().last().unwrap().program(), "rm");
}

#[test]
fn a_folder_that_keeps_growing_runs_out_of_budget() {
    let commands = parse_on_small_stack("cd a;".repeat(50_000));
    assert_eq!(commands.why_incomplete(), Some("too large to read in full"));
    assert_eq!(commands.iter().last().unwrap().cwd(), None);
}

#[test]
fn guesses_about_a_long_line_are_bounded() {
    let line = format!("$x '{}'", "git ".repeat(2_000));
    let is_long = |git: &Command| git.args().len() > 256;
    assert!(!parse_on_small_stack(line).may_run("git", is_long));
}
