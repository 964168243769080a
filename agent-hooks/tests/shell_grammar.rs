//! Compares the syntax check with `rable`, an independent parser of bash.

use agent_hooks::toolkit::shell::Commands;
use fastrand::Rng;

/// Valid shapes, in which each `@` stands for another command.
const SHAPES: &[&str] = &[
    "@ ; @",
    "@ & @",
    "@ \n @",
    "@ && @",
    "@ || \n @",
    "@ | @",
    "( @ )",
    "{ @ ; } >file",
    "if @ ; then @ ; fi",
    "if @ \n then @ ; elif @ ; then @ ; else @ \n fi",
    "while @ ; do @ ; done",
    "until @ ; do \n @ ; done",
    "for x in y z ; do @ ; done",
    "for x ; do @ ; done",
    "case x in y ) @ ;; ( y | z ) ;; z ) @ \n esac",
    "f () { @ ; }",
    "function f { @ ; }",
];

fn valid_line(rng: &mut Rng, depth: usize) -> Vec<&'static str> {
    if depth == 0 {
        return vec!["a"];
    }
    let shape = SHAPES[rng.usize(..SHAPES.len())];
    let expand = |piece| match piece {
        "@" => valid_line(rng, depth - 1),
        _ => vec![piece],
    };
    shape.split(' ').flat_map(expand).collect()
}

#[test]
fn valid_lines_are_complete_and_what_rable_rejects_is_not() {
    let mut rng = Rng::with_seed(1);
    let mut rejected = 0;
    for depth in (1..=3).cycle().take(3_000) {
        let mut pieces = valid_line(&mut rng, depth);
        let line = pieces.join(" ");
        assert!(rable::parse(&line, false).is_ok(), "{line}");
        assert_eq!(Commands::parse(&line).why_incomplete(), None, "{line}");

        pieces.remove(rng.usize(..pieces.len()));
        let line = pieces.join(" ");
        if rable::parse(&line, false).is_err() {
            rejected += 1;
            assert!(!Commands::parse(&line).is_complete(), "{line}");
        }
    }
    assert!(rejected > 1_000, "only {rejected} lines were rejected");
}
