//! The check that a host cannot reach anything but the scripted model.

use std::{fs, io};

/// Fails unless loopback is the only interface.
pub(crate) fn require() -> io::Result<()> {
    // Unlike `/sys/class/net`, this file follows the reader into a new namespace.
    let table = fs::read_to_string("/proc/self/net/dev").map_err(|error| {
        io::Error::other(format!(
            "hosts run only on Linux: cannot list interfaces: {error}"
        ))
    })?;
    check(&table)
}

fn check(table: &str) -> io::Result<()> {
    let interfaces: Vec<_> = table
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.0.trim()))
        .collect();
    if interfaces == ["lo"] {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "refusing to start a host with the interfaces {interfaces:?}; use tests/live/run"
    )))
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_loopback_will_do() {
        let loopback = "Inter-| Receive\n face |bytes\n    lo: 0 0\n";
        assert!(check(loopback).is_ok());
        assert!(check(&format!("{loopback}  eth0: 0 0\n")).is_err());
        assert!(check("").is_err());
    }
}
