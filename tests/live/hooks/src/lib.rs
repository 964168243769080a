//! What the live suite's hook programs share. Their handlers write down what they see, and reply
//! as the case has ordered, so that one build serves every case.
//!
//! Both files are in the throwaway home, where the agent's own searches do not find them.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::{env, process};

use agent_hooks::serde_json::{self, Value, json};
use agent_hooks::{Event, ToolCall};

/// What a handler is to do, and with which text.
#[derive(Debug)]
pub struct Order {
    /// The name of a verb, or `pass`.
    pub verb: String,
    /// The reason, the context or the message. It ends with the call's tag and the handler's name.
    pub text: String,
    /// Whether to print the text first, on both streams.
    is_noisy: bool,
}

impl Order {
    /// The order for one handler. A call whose text has one of the listed tags has orders of its own.
    ///
    /// # Panics
    ///
    /// If the suite has not prepared the home.
    #[must_use]
    pub fn of(handler: &str, event: &Event) -> Self {
        let orders = fs::read(in_home("orders")).expect("the suite has left orders");
        let orders: Value = serde_json::from_slice(&orders).expect("the orders are JSON");
        let mut tags = orders["tagged"].as_object().into_iter().flatten();
        let tagged = tags.find(|(tag, _)| event.raw().to_string().contains(*tag));
        let (tag, verbs) = tagged.map_or(("", &orders["verbs"]), |(tag, verbs)| (tag, verbs));
        let text = orders["text"].as_str().unwrap_or_default();
        Self {
            verb: verbs[handler].as_str().unwrap_or("pass").into(),
            text: format!("{text}{tag} [{handler}]"),
            is_noisy: orders["noisy"] == true,
        }
    }
}

/// Adds a line to the journal, makes `~/fired/HANDLER` for a scenario that waits, and gives the
/// handler's order.
///
/// # Panics
///
/// If that is the order, or if the suite has not prepared the home.
#[must_use]
pub fn report(handler: &str, event: &Event, mut seen: Value) -> Order {
    seen["handler"] = handler.into();
    seen["host"] = event.host().id().into();
    seen["native"] = event.native_name().into();
    seen["session"] = event.session_id().into();
    seen["agent"] = event.agent_id().into();
    seen["cwd"] = json!(event.cwd());
    seen["root"] = json!(event.project_root());
    // One write, since hosts run hooks side by side.
    File::options()
        .append(true)
        .create(true)
        .open(in_home("journal"))
        .and_then(|mut journal| journal.write_all(format!("{seen}\n").as_bytes()))
        .and_then(|()| fs::create_dir_all(in_home("fired")))
        .and_then(|()| fs::write(in_home("fired").join(handler), ""))
        .expect("the home can be written");

    let order = Order::of(handler, event);
    if order.is_noisy || order.verb.starts_with("print") {
        println!("{}", order.text);
        eprintln!("{}", order.text);
    }
    match order.verb.as_str() {
        "panic" => panic!("{}", order.text),
        "exit" => process::exit(0),
        "abort" => process::abort(),
        _ => order,
    }
}

/// What the accessors say about a call.
#[must_use]
pub fn describe(call: &ToolCall) -> Value {
    let edits = call.edits().iter().map(|edit| {
        json!({
            "kind": format!("{:?}", edit.kind()),
            "added": edit.added().trim_end(),
            "removed": edit.removed().trim_end(),
        })
    });
    json!({
        "tool": format!("{:?}", call.tool()),
        "command": call.command(),
        "paths": call.paths(),
        "edits": edits.collect::<Value>(),
    })
}

/// A file in the throwaway home.
///
/// # Panics
///
/// If there is no home.
#[must_use]
pub fn in_home(file: &str) -> PathBuf {
    env::home_dir().expect("the host passes on HOME").join(file)
}
