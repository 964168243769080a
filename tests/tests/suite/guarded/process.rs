//! What happens around the binary must not void a denial.

use agent_hooks_tests::{HOSTS, Payload, Sandbox};

/// A line that the shell prints before the reply makes these hosts drop the JSON. Exit 2 still denies.
#[test]
#[cfg(unix)]
fn with_a_shell_start_up_file_a_denial_also_exits_with_2() {
    let sandbox = Sandbox::default();
    let run = |host, line, name, value| {
        sandbox
            .hook(super::FILE_GUARDS)
            .env(name, value)
            .run(Payload::shell(host, line))
    };
    for host in ["codex", "gemini", "copilot", "vscode"] {
        assert_eq!(run(host, "git push", "SHELL", "/bin/zsh").code, 0, "{host}");
    }
    sandbox.write("home/.zshenv", "echo hello");
    for host in ["codex", "gemini", "copilot", "vscode"] {
        for (name, value) in [("BASH_ENV", "/etc/bashrc"), ("SHELL", "/bin/zsh")] {
            let ran = run(host, "git push", name, value);
            assert_eq!(
                (ran.logs(&["push"]).code, &*ran.reason()),
                (2, "push"),
                "{host}"
            );
            run(host, "ls", name, value).passes(host);
        }
    }
}

#[test]
fn a_binary_whose_linker_dropped_the_handlers_denies() {
    let sandbox = Sandbox::default();
    let hook = || sandbox.hook(env!("CARGO_BIN_EXE_handlers_dropped"));
    for host in HOSTS {
        let call = || Payload::shell(host, "ls");
        let ran = hook().before_tool(host).run(call());
        ran.denies_blindly(
            host,
            &["the linker dropped the handlers", "--no-gc-sections"],
        );
        hook().env("AGENT_HOOKS", "off").run(call()).passes(host);
        hook()
            .run(Payload::of(host, host.reminding_event()))
            .mentions(&["the linker dropped"]);
    }
}
