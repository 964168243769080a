//! Links GCC's unwinder into the hook binary, as `-static-libgcc` does.
//!
//! A hook starts on every tool call, and loading `libgcc_s.so` is a tenth of its time. Only a
//! plain native build on GNU/Linux is changed, since a build that fails turns every guard off.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if is_plain_gnu_linux() && linker_has("libgcc_eh.a") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}

fn is_plain_gnu_linux() -> bool {
    let variable = |name| env::var(name).unwrap_or_default();
    let (target, flags) = (variable("TARGET"), variable("CARGO_ENCODED_RUSTFLAGS"));
    let sets_up_linking = ["link", "prefer-dynamic", "crt-static"]
        .iter()
        .any(|word| flags.contains(word));
    target.ends_with("-linux-gnu")
        && target == variable("HOST")
        && variable("RUSTC_LINKER").is_empty()
        && !sets_up_linking
}

fn linker_has(library: &str) -> bool {
    let answer = Command::new("cc")
        .arg(format!("-print-file-name={library}"))
        .output();
    // For a file that it does not have, it prints the bare name.
    answer
        .is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
