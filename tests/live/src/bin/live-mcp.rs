//! The harness's MCP server, over standard input and output.
//!
//! `touch` creates a file, and fails if it cannot. `elicit` puts a question to the user.

use std::{fs, io};

use serde_json::{Value, json};

fn main() -> io::Result<()> {
    while let Some(request) = receive()? {
        // A message without an id is a notification, which takes no answer.
        let Some(id) = request.get("id") else {
            continue;
        };
        let mut answer = json!({ "jsonrpc": "2.0", "id": id });
        match result(&request)? {
            Some(result) => answer["result"] = result,
            None => answer["error"] = json!({ "code": -32601, "message": "no such method" }),
        }
        println!("{answer}");
    }
    Ok(())
}

fn receive() -> io::Result<Option<Value>> {
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map(|line| serde_json::from_str(&line)).transpose()?)
}

fn result(request: &Value) -> io::Result<Option<Value>> {
    let params = &request["params"];
    Ok(Some(
        match (request["method"].as_str(), params["name"].as_str()) {
            (Some("initialize"), _) => json!({
                "protocolVersion": params["protocolVersion"],
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "live", "version": env!("CARGO_PKG_VERSION") },
            }),
            (Some("ping"), _) => json!({}),
            // On OpenCode, an argument named like a path would match the filters for file tools too.
            (Some("tools/list"), _) => json!({ "tools": [
            tool("touch", "Creates a file.", &json!({ "at": { "type": "string" } })),
            tool("elicit", "Asks the user a question.", &json!({})),
        ] }),
            (Some("tools/call"), Some("touch")) => {
                match fs::write(params["arguments"]["at"].as_str().unwrap_or_default(), "") {
                    Ok(()) => outcome("touched", false),
                    Err(error) => outcome(&format!("cannot touch: {error}"), true),
                }
            }
            (Some("tools/call"), Some("elicit")) => elicit()?,
            _ => return Ok(None),
        },
    ))
}

fn elicit() -> io::Result<Value> {
    let params = json!({
        "message": "Go on?",
        "requestedSchema": { "type": "object", "properties": { "yes": { "type": "boolean" } } },
    });
    let question = json!({ "jsonrpc": "2.0", "id": "question", "method": "elicitation/create", "params": params });
    println!("{question}");
    while receive()?.is_some_and(|message| message["id"] != question["id"]) {}
    Ok(outcome("asked", false))
}

fn tool(name: &str, description: &str, properties: &Value) -> Value {
    let schema = json!({ "type": "object", "properties": properties });
    json!({ "name": name, "description": description, "inputSchema": schema })
}

fn outcome(text: &str, is_error: bool) -> Value {
    json!({ "content": [{ "type": "text", "text": text }], "isError": is_error })
}
