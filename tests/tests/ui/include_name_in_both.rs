use agent_hooks::prelude::*;

hooks_main!(include = [acme(except = [keys], warn = [keys])]);
