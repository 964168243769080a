//! The commands and the launchers, on scratch projects with real builds.

#![cfg(unix)]

mod codex;
mod configs;
mod crates;
mod doctor;
mod gemini;
mod global;
mod init;
mod inspect;
mod launcher;
mod preserving;
mod project;
mod released;
mod reorganising;
mod rules;
mod wired;
mod writing;
