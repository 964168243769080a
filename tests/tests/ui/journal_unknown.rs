agent_hooks::hooks_main!(journal = none);
