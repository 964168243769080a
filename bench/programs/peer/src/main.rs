//! The benchmark's two rules, written with the crate `polyhook`.

use polyhook::HookResponse;

fn main() {
    let event = polyhook::read().expect("a payload");
    let argument = |key: &str| {
        let value = event.input.as_ref().and_then(|input| input.get(key));
        value.and_then(|value| value.as_str()).unwrap_or_default()
    };
    let response = if argument("command").contains("push --force") {
        HookResponse::block("Refused by policy")
    } else if argument("file_path").ends_with("/.env") {
        HookResponse::block("Protected by policy")
    } else {
        HookResponse::approve()
    };
    polyhook::respond(&response).expect("an open stdout");
}
