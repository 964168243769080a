//! State that is corrupt, and values that would make it so.

use crate::support::Bench;
use agent_hooks_tests::walk;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;

#[test]
fn the_error_for_corrupt_state_names_a_remedy_that_works() {
    let bench = Bench::new();
    let state = bench.event().state::<u8>("n");
    state.update(|n| *n = 1).unwrap();
    let file = walk(&bench.state())
        .into_iter()
        .find(|file| file.extension() == Some("json".as_ref()))
        .unwrap();
    for stored in [
        "",
        "\0\0",
        "[]",
        r#"{"version":2}"#,
        r#"{"version":1,"value":null}"#,
    ] {
        fs::write(&file, stored).unwrap();
        let error = state.update(|n| *n = 2).unwrap_err().to_string();
        assert!(error.starts_with(file.to_str().unwrap()), "{error}");
        assert!(
            error.ends_with("Delete that file to reset the value"),
            "{error}"
        );
        fs::remove_file(&file).unwrap();
        assert_eq!(state.get().unwrap(), 0);
    }
}

/// Saves `$good`, and checks that `$bad` is refused for `$cause` and leaves `$good` in place.
macro_rules! assert_refused {
    ($good:expr, $bad:expr, $cause:expr) => {
        let bench = Bench::new();
        let state = bench.event().state("key");
        state.update(|value| *value = $good).unwrap();
        let error = state.update(|value| *value = $bad).unwrap_err().to_string();
        assert!(
            error.contains("was not saved") && error.contains($cause),
            "{error}"
        );
        assert_eq!(state.get().unwrap(), $good);
    };
}

#[test]
fn a_number_that_json_lacks_is_not_saved() {
    let nested = |number: f64| BTreeMap::from([(1_u8, vec![(true, Some(number))])]);
    for (bad, cause) in [
        (f64::NAN, "NaN"),
        (f64::INFINITY, "inf"),
        (f64::NEG_INFINITY, "-inf"),
    ] {
        assert_refused!(vec![1.5], vec![bad], cause);
        assert_refused!(nested(1.5), nested(bad), cause);
    }
    assert_refused!(Some(1.5), Some(f32::NAN), "NaN");
    assert_refused!(1, u128::MAX, "out of range");
}

#[test]
fn a_value_that_is_too_deep_to_read_is_not_saved() {
    let deep = |levels| (0..levels).fold(Value::Null, |inner, _| json!([inner]));
    assert_refused!(deep(100), deep(127), "recursion limit");
}

#[test]
fn a_map_whose_keys_cannot_be_text_is_not_saved() {
    let empty = BTreeMap::<(u8, u8), u8>::new;
    assert_refused!(
        empty(),
        BTreeMap::from([((1, 2), 3)]),
        "key must be a string"
    );
}
