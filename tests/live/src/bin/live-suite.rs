//! Runs the live suite. `tests/live/run` provides the hosts and the network namespace.

use std::collections::HashMap;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;
use std::{env, thread};

use agent_hooks_live::Host;
use agent_hooks_live::suite::{self, Case};

const USAGE: &str = "usage: tests/live/run [--latest] [--list] [PART OF A NAME]...";

fn main() -> ExitCode {
    match run(env::args().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Vec<String>) -> Result<(), String> {
    let (flags, filters): (Vec<_>, Vec<_>) = arguments
        .into_iter()
        .partition(|word| word.starts_with('-'));
    if flags.iter().any(|flag| flag != "--list") {
        return Err(USAGE.into());
    }
    let mut cases = suite::cases();
    suite::check_coverage(&cases)?;
    cases.retain(|case| filters.is_empty() || filters.iter().any(|part| case.name.contains(part)));
    if cases.is_empty() {
        return Err(format!("no case matches {filters:?}"));
    }
    if !flags.is_empty() {
        for case in cases {
            println!("{}", case.name);
        }
        return Ok(());
    }

    let is_needed = |host: &Host| cases.iter().any(|case| case.host == *host);
    for host in Host::ALL.into_iter().filter(is_needed) {
        let version = host.version().map_err(|error| error.to_string())?;
        println!("{} {version}", host.label());
    }
    let started = Instant::now();
    let failed = play(&cases);
    suite::clean_up();
    println!(
        "\n{} passed, {} failed, in {:.0?}",
        cases.len() - failed.len(),
        failed.len(),
        started.elapsed()
    );
    if failed.is_empty() {
        Ok(())
    } else {
        Err(format!("these cases failed:\n{}", failed.join("\n")))
    }
}

/// Gives the names of the cases that failed.
fn play(cases: &[Case]) -> Vec<&str> {
    // Each host takes a core and some hundreds of megabytes. The extra worker fills the gaps in
    // which a case waits.
    let workers = thread::available_parallelism().map_or(1, NonZero::get) + 1;
    // Neighbours often judge the same run, so the hosts take turns, and few cases wait for another's.
    let mut places = HashMap::new();
    let mut queue: Vec<_> = cases.iter().collect();
    queue.sort_by_cached_key(|case| *places.entry(case.host).and_modify(|n| *n += 1).or_insert(0));
    let queue = Mutex::new(queue.into_iter());
    let next = || queue.lock().ok()?.next();
    let work = || {
        let mut failed = Vec::new();
        while let Some(case) = next() {
            let started = Instant::now();
            let passed = panic::catch_unwind(AssertUnwindSafe(|| case.play())).is_ok();
            let word = if passed { "ok    " } else { "FAILED" };
            println!("{word} {} ({:.1?})", case.name, started.elapsed());
            failed.extend((!passed).then_some(case.name.as_str()));
        }
        failed
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..workers.min(8)).map(|_| scope.spawn(work)).collect();
        let results = workers.into_iter().map(thread::ScopedJoinHandle::join);
        results
            .flat_map(|failed| failed.expect("panics are caught"))
            .collect()
    })
}
