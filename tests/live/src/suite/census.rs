//! Checks that the adapter has classified every tool that its host offers the model.

use std::collections::BTreeSet;

use super::{ALL, Extra, errands};
use crate::{Host, Run, Sandbox, Scenario};

pub(super) const EXTRAS: &[Extra] = &[("census", ALL, census)];

fn census(host: Host) {
    let driver = host.driver();
    let mut offered = BTreeSet::new();
    let mut count = |run: &Run| {
        let tools = driver.offered_tools(run);
        assert!(!tools.is_empty(), "no tools were offered by {run}");
        offered.extend(tools.iter().filter_map(|tool| driver.name_in_hooks(tool)));
    };
    count(&errands::play(host).run);
    for model in &driver.models()[1..] {
        let sandbox = Sandbox::new().expect("a sandbox can be made");
        let run = host.run(&sandbox, &Scenario::new(driver.census_steps()).model(model));
        count(&run.unwrap_or_else(|error| panic!("{error}")));
    }

    let classified = host.table().native_tools.iter().cloned().collect();
    let unclassified: Vec<_> = offered.difference(&classified).collect();
    assert!(
        unclassified.is_empty(),
        "the adapter for {} has not classified {unclassified:?}",
        host.id()
    );
}
