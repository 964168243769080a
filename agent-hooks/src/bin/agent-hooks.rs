//! The `agent-hooks` program, which starts a hook crate.

fn main() -> std::process::ExitCode {
    agent_hooks::__private::init_main()
}
