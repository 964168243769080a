//! Tries a library's guard in warn mode.

agent_hooks::hooks_main!(include = [team_guards(warn = [keys])]);
