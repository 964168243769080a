//! What `hooks_main!` leaves when the linker drops everything that the macros register.

use agent_hooks::{__private, Hooks};

fn main() -> std::process::ExitCode {
    const EVERY_HOST: u32 = u32::MAX;
    __private::main(&Hooks::__new(
        "dropped",
        "0",
        ".",
        None,
        "dropped",
        &[],
        EVERY_HOST,
    ))
}
