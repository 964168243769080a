//! The commands and the launchers, on scratch projects with real builds.

#![cfg(unix)]

mod codex;
mod configs;
mod crates;
mod doctor;
mod droid;
mod entries;
mod frozen;
mod gemini;
mod global;
mod init;
mod inspect;
mod launcher;
mod prebuilt;
mod preserving;
mod project;
mod qwen;
mod recovery;
mod released;
mod reorganising;
mod rules;
mod server;
mod shims;
mod store;
mod subfolders;
mod vibe;
mod wired;
mod writing;
