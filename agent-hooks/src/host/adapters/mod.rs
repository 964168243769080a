//! One adapter for each host. The order of the registry is the order in which hosts are listed.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod grok;
mod opencode;
mod pi;
mod qwen;
#[cfg(test)]
mod regressed;
mod vibe;
mod vscode;

super::registry::hosts! {
    claude: Claude, CLAUDE;
    cursor: Cursor, CURSOR;
    codex: Codex, CODEX;
    gemini: Gemini, GEMINI;
    copilot: Copilot, COPILOT;
    vscode: VsCode, VSCODE;
    qwen: Qwen, QWEN;
    droid: Droid, DROID;
    vibe: Vibe, VIBE;
    opencode: OpenCode, OPENCODE;
    pi: Pi, PI;
    #[cfg(test)]
    regressed: Regressed, REGRESSED;
}

/// Programs that start the entries of these hosts. Their payloads are understood, but no crate can
/// target them.
pub(crate) const GUESTS: &[&super::Profile] = &[&grok::PROFILE];
