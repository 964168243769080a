//! The binary half of a hook crate whose `hooks_main!` is in its library.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use project_hooks::main;
