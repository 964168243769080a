use agent_hooks::prelude::*;

hooks_main!(include = [acme(without = [keys])]);
