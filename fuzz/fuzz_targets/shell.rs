//! Any text as a shell line: parsing always finishes, and never misses the first line's command.

#![no_main]

use agent_hooks::toolkit::shell::{Command, Commands};

libfuzzer_sys::fuzz_target!(|line: &str| {
    for command in &Commands::parse(line) {
        let _ = (command.subcommand(), command.has_flag("-f"));
        assert!(command.operands(&["-C"]).count() <= command.args().len());
    }

    // A shell runs the first line, whatever it then makes of the rest.
    let commands = Commands::parse(&format!("marker one\n{line}"));
    let mut listed = commands.iter();
    let is_listed =
        listed.any(|command| command.program() == "marker" && command.args() == ["one"]);
    assert!(is_listed || !commands.is_complete(), "{commands:?}");

    // Quoted, the same text is one argument and runs nothing.
    if !line.contains('\0') {
        let commands = Commands::parse(&format!("echo '{}'", line.replace('\'', r"'\''")));
        let listed: Vec<_> = commands.iter().map(Command::args).collect();
        assert!(
            listed == [[line]] || !commands.is_complete(),
            "{commands:?}"
        );
    }
});
