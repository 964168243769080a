//! Replies to any event with the verb that the variable `VERB` names.
//!
//! That it compiles shows that each verb in the table of hosts does.

use agent_hooks_tests::{for_all_hosts, for_each_host};

for_all_hosts!(hooks_main);

macro_rules! handlers {
    ($id:ident $host:ident events { $($event:ident: $($verb:ident)*;)* } $($other_columns:tt)*) => {
        mod $id {
            use crate::Reply;
            $(
                #[agent_hooks::hook($event, hosts = [$id])]
                fn $event(_: &agent_hooks::$event) -> Reply<agent_hooks::$event, agent_hooks::hosts::$host> {
                    match std::env::var("VERB").unwrap().as_str() {
                        "pass" => Reply::pass(),
                        "context_if_supported" => Reply::pass().context_if_supported("TEXT"),
                        "message_if_supported" => Reply::pass().message_if_supported("TEXT"),
                        $(stringify!($verb) => agent_hooks_tests::reply_with!($verb, "TEXT"),)*
                        other => panic!("the table does not list `{other}` here"),
                    }
                }
            )*
        }
    };
}
for_each_host!(handlers);
