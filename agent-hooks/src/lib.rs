//! One set of hooks for every coding agent.

pub mod toolkit;
