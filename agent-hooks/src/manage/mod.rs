//! The commands that every hook binary has. They walk the registry and name no host.

mod cli;
mod commands;
mod edit;
mod launch;
mod site;
mod terminal;

pub use commands::init::init_main;

use crate::handler::Hooks;
use cli::Command;
use std::process::ExitCode;

/// The error is a whole message for the user.
type Result<T, E = String> = std::result::Result<T, E>;

/// The `main` of a hook binary.
#[must_use]
pub fn main(hooks: &Hooks) -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let Some(command) = words
        .first()
        .and_then(|word| Command::named(word.to_str()?))
    else {
        let unknown = words
            .first()
            .filter(|word| !word.as_encoded_bytes().starts_with(b"-"))
            .cloned();
        return crate::run::process::serve(hooks, words, commands::session::check).unwrap_or_else(
            || {
                terminal::finish(match unknown {
                    Some(word) => Err(format!(
                        "there is no command `{}`; see `{} --help`",
                        word.display(),
                        hooks.name
                    )),
                    None => Ok(cli::help(hooks)),
                })
            },
        );
    };
    terminal::finish(command.run(hooks, &words[1..]))
}
