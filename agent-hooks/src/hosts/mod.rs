//! The hosts as types, for `Reply<E, Claude>` and `Reply<E, (Claude, Codex)>`.
//!
//! Each has an adapter, which is the only code that knows that host.

pub(crate) mod registry;
pub(crate) mod summary;

registry::hosts! {
    claude: Claude, CLAUDE;
    cursor: Cursor, CURSOR;
    codex: Codex, CODEX;
    gemini: Gemini, GEMINI;
    copilot: Copilot, COPILOT;
}
