//! Checks that the adapter has classified every tool that its host offers the model.

use std::collections::BTreeSet;

use super::{Extra, runnable};
use crate::{Host, Sandbox, Scenario};

pub(super) const EXTRAS: &[Extra] = &[("census", &Host::ALL, census)];

fn census(host: Host) {
    let driver = host.driver();
    let mut offered = BTreeSet::new();
    for model in driver.models() {
        let sandbox = Sandbox::new().expect("a sandbox can be made");
        let scenario = Scenario::new(driver.census_steps()).model(model);
        let run = host.run(&sandbox, &scenario);
        let run = run.unwrap_or_else(|error| panic!("{error}"));
        let tools = driver.offered_tools(&run);
        assert!(!tools.is_empty(), "{model} was offered no tools by {run}");
        offered.extend(tools.iter().filter_map(|tool| driver.name_in_hooks(tool)));
    }

    let tables = runnable().filter(|(other, _)| *other == host);
    let classified = tables.flat_map(|(_, table)| table.native_tools).collect();
    let unclassified: Vec<_> = offered.difference(&classified).collect();
    assert!(
        unclassified.is_empty(),
        "the adapter for {} has not classified {unclassified:?}",
        host.id()
    );
}
