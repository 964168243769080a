//! The user's end of `codex app-server`: JSON-RPC, one message to a line.

use std::io;

use serde_json::{Value, json};

use crate::process::{Output, Process};

pub(super) struct Client {
    server: Process,
    /// How many bytes of the server's output have been handled.
    handled: usize,
    last_id: u32,
}

impl Client {
    pub(super) fn connect(server: Process) -> io::Result<Self> {
        let mut client = Self {
            server,
            handled: 0,
            last_id: 0,
        };
        let info = json!({ "name": "agent-hooks-live", "version": env!("CARGO_PKG_VERSION") });
        client.request("initialize", &json!({ "clientInfo": info }))?;
        client.send(&json!({ "method": "initialized" }))?;
        Ok(client)
    }

    /// Calls a method and returns its result.
    pub(super) fn request(&mut self, method: &str, params: &Value) -> io::Result<Value> {
        let id = self.call(method, params)?;
        let mut answer = self.wait_for(|message| message["id"] == id)?;
        Ok(answer["result"].take())
    }

    /// Calls a method that starts a turn, and waits for the end of that turn.
    pub(super) fn turn(&mut self, method: &str, params: &Value) -> io::Result<()> {
        self.call(method, params)?;
        self.wait_for(|message| {
            // A subagent's turns are reported too, under its own thread.
            message["method"] == "turn/completed"
                && message["params"]["threadId"] == params["threadId"]
        })?;
        Ok(())
    }

    /// Waits until the condition holds, then closes the connection, which ends the session.
    pub(super) fn finish_when(self, is_time: impl Fn() -> bool) -> io::Result<Output> {
        while !is_time() {
            self.server.pause()?;
        }
        self.server.finish()
    }

    fn call(&mut self, method: &str, params: &Value) -> io::Result<u32> {
        self.last_id += 1;
        self.send(&json!({ "id": self.last_id, "method": method, "params": params }))?;
        Ok(self.last_id)
    }

    fn send(&mut self, message: &Value) -> io::Result<()> {
        self.server.send(&message.to_string())
    }

    fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> io::Result<Value> {
        loop {
            let exited = self.server.has_exited()?;
            let stdout = self.server.stdout()?;
            while let Some((line, _)) = stdout[self.handled..].split_once('\n') {
                self.handled += line.len() + 1;
                let message: Value = serde_json::from_str(line)?;
                if message.get("error").is_some() {
                    return Err(self
                        .server
                        .error(io::ErrorKind::Other, "Codex refused a request"));
                } else if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
                    // The user says no to everything: commands and patches read `decision`, MCP `action`.
                    let no = json!({ "decision": "decline", "action": "decline" });
                    self.send(&json!({ "id": id, "result": no }))?;
                } else if wanted(&message) {
                    return Ok(message);
                }
            }
            if exited {
                return Err(self
                    .server
                    .error(io::ErrorKind::UnexpectedEof, "Codex exited early"));
            }
            self.server.pause()?;
        }
    }
}
