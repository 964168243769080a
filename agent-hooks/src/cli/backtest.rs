//! `backtest`.

use super::args::Subcommand;

pub(super) const COMMAND: Subcommand = Subcommand::new("backtest", |_, _| {
    Err("`backtest` is not available yet".to_owned())
});
