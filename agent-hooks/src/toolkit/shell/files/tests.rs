//! Holds the uses of files against ordinary command lines. The labels are model-labelled.

use super::{Access, Condition, FileUse};
use crate::toolkit::shell::Commands;
use crate::toolkit::shell::path::{Spelling, Start};

/// Writes a use as the corpus files do, which explain the notation at their top.
fn label(
    FileUse {
        path,
        access,
        condition,
    }: &FileUse,
) -> String {
    let access = match access {
        Access::Read => "r",
        Access::Change => "w",
        Access::ChangeTree => "W",
    };
    let spelling = match path.spelling {
        Spelling::Literal => "",
        Spelling::Pattern => "(pattern)",
        Spelling::Partial => "(partial)",
    };
    let start = match path.start {
        Start::Known => "",
        Start::Home => "~/",
        Start::Unknown => "?/",
    };
    let condition = match condition {
        None => "",
        Some(Condition::Exists) => "(if there)",
        Some(Condition::ParentIsFolder) => "(if in folder)",
    };
    format!("{access}{spelling}{condition}:{start}{}", path.text)
}

fn labels(commands: &Commands) -> String {
    let uses: Vec<_> = commands.file_uses().iter().map(label).collect();
    uses.join(" ")
}

fn check(corpus: &str, read: fn(&str, &str) -> Commands) {
    let mut wrong = Vec::new();
    for row in corpus
        .lines()
        .filter(|row| !row.is_empty() && !row.starts_with('#'))
    {
        let (line, expected) = row.split_once(" => ").unwrap_or((row, ""));
        let found = labels(&read(line, "."));
        if found != expected {
            wrong.push(format!("{row}\n    found: {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn bash_lines_use_the_labelled_files() {
    check(include_str!("corpus/bash.txt"), Commands::bash);
}

#[test]
fn powershell_lines_use_the_labelled_files() {
    check(include_str!("corpus/powershell.txt"), Commands::powershell);
}

#[test]
fn paths_start_at_the_folder_of_the_call() {
    assert_eq!(
        labels(&Commands::bash(
            "cat ../a *.b; cd $x; rm /c d",
            "/srv/[app]/api"
        )),
        "r:/srv/[app]/a r(pattern):/srv/[[]app]/api/*.b w:/c w:?/d"
    );
    assert_eq!(
        labels(&Commands::bash(r"cat /c/a 'C:\b' 'c\d'", "D:/app")),
        "r:C:/a r:C:/b r:D:/app/c/d"
    );
    assert_eq!(
        labels(&Commands::powershell(r"gc ..\a, c:\b, \c > d", "D:/app")),
        "r:D:/a r:C:/b r:D:/c w:D:/app/d"
    );
}

#[test]
fn a_huge_brace_expansion_is_cut_short() {
    for word in ["{a,b}".repeat(200), "{1..4000000000}".to_owned()] {
        let uses = Commands::parse(&format!("rm db/{word}")).file_uses();
        assert!((1..=64).contains(&uses.len()), "{}", uses.len());
        assert_eq!(uses[0].path.spelling, Spelling::Partial);
    }
}

#[test]
fn values_that_multiply_are_cut_short() {
    let doubling = format!("a=x; {} rm db/$a", "a=$a$a;".repeat(200));
    assert_eq!(labels(&Commands::parse(&doubling)), "w(partial):db/*");
    let words = "$a$a$a ".repeat(10_000);
    let looping = format!("for a in {}; do rm {words}; done", "x ".repeat(100));
    assert!(Commands::parse(&looping).file_uses().len() < 50_000);
}

#[test]
fn scraps_of_arguments_never_crash() {
    let scraps: Vec<_> =
        "cp |mv |find |sed |curl |dd |git show |git -C |npx |cd |ren |gc |-|--|-t|-d|\
        -name |-exec |-delete |of=|@|:|,|{|}|..|/|\\|~|*|[|]|$é|$x|é|'|\"| | |>|;"
            .split('|')
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let line: String = (0..8).map(|_| scraps[rng.usize(..scraps.len())]).collect();
        for read in [Commands::bash, Commands::powershell] {
            let uses = read(&format!("cat first\n{line}"), "/app").file_uses();
            assert_eq!(label(&uses[0]), "r:/app/first", "{line}");
        }
    }
}
