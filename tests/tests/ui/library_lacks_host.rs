mod team {
    agent_hooks::hooks_library!(hosts = [claude]);
}

agent_hooks::hooks_main!(hosts = [claude, codex], include = [team]);
