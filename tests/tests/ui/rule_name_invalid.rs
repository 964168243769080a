agent_hooks::hooks_main!(rules = ["rules/my rule.md"]);
