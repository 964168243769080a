//! One adapter for each host. The order of the registry is the order in which hosts are listed.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
#[cfg(test)]
mod regressed;
mod vscode;

super::registry::hosts! {
    claude: Claude, CLAUDE;
    cursor: Cursor, CURSOR;
    codex: Codex, CODEX;
    gemini: Gemini, GEMINI;
    copilot: Copilot, COPILOT;
    vscode: VsCode, VSCODE;
    #[cfg(test)]
    regressed: Regressed, REGRESSED;
}
