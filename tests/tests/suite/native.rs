//! Events that have no unified form.

use crate::play;
use agent_hooks_tests::{TestHost, fixture};

#[test]
fn raw_json_goes_out_as_it_is() {
    for host in TestHost::matching(|host| host.raw_event().is_some()) {
        let event = host.raw_event().unwrap();
        let payload = || fixture(&format!("{host}/{event}"));
        play(&[("native", r#"raw={"a":[1]}"#)], payload())
            .answers(r#"{"a":[1]}"#, 0)
            .logs(&[]);
        play(&[], payload()).passes(host).logs(&[]);
    }
}
