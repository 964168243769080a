//! Interleaves programs on one payload, and prints their cost against the first.

use crate::Result;
use crate::payload::Payload;
use crate::program::{Kind, Program};

const WARM_UP: usize = 3;
const WEIGHINGS: usize = 9;
/// A script runs in one round of this many.
const SCRIPT_STRIDE: usize = 10;

/// The median costs of one program.
pub struct Cost {
    pub milliseconds: f64,
    pub cpu_milliseconds: f64,
    pub mebibytes: f64,
}

/// Every round runs each case once, so a slow spell of the machine hits them all alike.
pub fn measure(cases: &[(&Program, &Payload)], rounds: usize) -> Result<Vec<Cost>> {
    let mut runs: Vec<_> = cases.iter().map(|_| Vec::new()).collect();
    for (program, payload) in cases {
        (0..WARM_UP).try_for_each(|_| program.time(payload).map(drop))?;
    }
    for round in 0..rounds {
        let mut order: Vec<_> = (0..cases.len())
            .filter(|&index| cases[index].0.kind != Kind::Script || round % SCRIPT_STRIDE == 0)
            .collect();
        // The order changes, since a process is slowed by the caches that the one before it emptied.
        fastrand::Rng::with_seed(round as u64).shuffle(&mut order);
        for index in order {
            let (program, payload) = cases[index];
            runs[index].push(program.time(payload)?);
        }
    }
    let mut costs = Vec::new();
    for ((program, payload), runs) in cases.iter().zip(runs) {
        let peaks = (0..WEIGHINGS).map(|_| program.weigh(payload));
        costs.push(Cost {
            milliseconds: median(runs.iter().map(|run| run.seconds)) * 1e3,
            cpu_milliseconds: median(runs.iter().map(|run| run.cpu_seconds)) * 1e3,
            mebibytes: median(peaks.collect::<Result<Vec<_>>>()?),
        });
    }
    Ok(costs)
}

pub fn compare(title: &str, programs: &[Program], payload: &Payload, rounds: usize) -> Result<()> {
    let cases: Vec<_> = programs.iter().map(|program| (program, payload)).collect();
    let costs = measure(&cases, rounds)?;
    heading(&format!(
        "{title}: {} bytes, {rounds} rounds",
        payload.bytes.len()
    ));
    for (program, cost) in programs.iter().zip(&costs) {
        row(program.name, cost, &costs[0]);
    }
    Ok(())
}

pub fn heading(title: &str) {
    println!("\n{title}");
    println!("{:26}{:>20}{:>20}{:>20}", "", "time", "CPU", "peak memory");
}

pub fn row(name: &str, cost: &Cost, base: &Cost) {
    print!("  {name:24}");
    for (value, base, unit) in [
        (cost.milliseconds, base.milliseconds, "ms"),
        (cost.cpu_milliseconds, base.cpu_milliseconds, "ms"),
        (cost.mebibytes, base.mebibytes, "MiB"),
    ] {
        print!("{:>12}{:7.2}x", format!("{value:.2} {unit}"), value / base);
    }
    println!();
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
