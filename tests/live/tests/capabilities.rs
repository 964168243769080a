//! Holds the tables, the live cases and `docs/capabilities.md` together, without starting a host.

use std::path::Path;
use std::{env, fs};

use agent_hooks_live::{page, suite};

#[test]
fn every_claim_has_a_case_or_a_reason() {
    if let Err(problems) = suite::check_coverage(&suite::cases()) {
        panic!("{problems}");
    }
}

#[test]
fn page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/capabilities.md");
    let page = page::render(&suite::cases());
    if env::var_os("CAPABILITIES").is_some_and(|value| value == "overwrite") {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&path).is_ok_and(|stored| stored == page),
        "docs/capabilities.md is stale; run\n\n    {}\n",
        page::REGENERATE
    );
}

#[test]
fn claim_without_a_case_is_refused_and_not_marked_as_run() {
    const CLAIM: &str = "gemini::PreToolUse(BeforeTool)::rewrite_input";
    const MARK: &str = "`rewrite_input` (*not run*)";
    let mut cases = suite::cases();
    assert!(!page::render(&cases).contains(MARK));

    cases.retain(|case| case.name != CLAIM);
    let problems = suite::check_coverage(&cases).unwrap_err();
    assert!(problems.contains(CLAIM), "{problems}");
    assert!(page::render(&cases).contains(MARK));
}
