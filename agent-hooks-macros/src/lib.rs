//! The macros of `agent-hooks`.
