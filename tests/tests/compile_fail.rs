//! Every mistake that must not compile, and the one error that it gives.

use std::fs;

/// One `pass` case would make the whole run a build, and these must fail under `cargo check`.
#[test]
fn each_mistake_is_rejected() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn one_mistake_gives_one_error() {
    let mut cases = 0;
    for file in fs::read_dir("tests/ui").unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|end| end == "stderr") {
            let text = fs::read_to_string(&path).unwrap();
            let reports = text
                .lines()
                .filter(|line| line.starts_with("error") || line.starts_with("warning"));
            assert_eq!(reports.count(), 1, "{}:\n{text}", path.display());
            cases += 1;
        }
    }
    assert!(cases > 0);
}
