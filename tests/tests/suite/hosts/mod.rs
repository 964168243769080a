//! Tests of one host's own payloads, tools and events.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod guests;
mod opencode;
mod pi;
mod vscode;
