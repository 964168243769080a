//! The user's end of `codex app-server`: JSON-RPC, one message to a line.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use crate::process::Process;

pub(super) struct Client {
    server: Process,
    last_id: u32,
}

impl Client {
    pub(super) fn connect(server: Process) -> io::Result<Self> {
        let mut client = Self { server, last_id: 0 };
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

    /// Calls a method that starts a turn, and waits for the end of that turn. With `interrupt_at`,
    /// it interrupts the turn once that file exists.
    pub(super) fn turn(
        &mut self,
        method: &str,
        params: &Value,
        interrupt_at: Option<&Path>,
    ) -> io::Result<()> {
        let thread = &params["threadId"];
        if let Some(file) = interrupt_at {
            let turn = self.request(method, params)?["turn"]["id"].take();
            self.server.wait_for_file(file)?;
            self.call(
                "turn/interrupt",
                &json!({ "threadId": thread, "turnId": turn }),
            )?;
        } else {
            self.call(method, params)?;
        }
        self.wait_for(|message| {
            // A subagent's turns are reported too, under its own thread.
            message["method"] == "turn/completed" && message["params"]["threadId"] == *thread
        })?;
        Ok(())
    }

    /// Gives up the connection, whose closing ends the session.
    pub(super) fn into_server(self) -> Process {
        self.server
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
            let message = self.server.receive()?;
            if message.get("error").is_some() {
                let problem = "Codex refused a request";
                return Err(self.server.error(io::ErrorKind::Other, problem));
            } else if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
                // The user says no to everything: commands and patches read `decision`, MCP `action`.
                let no = json!({ "decision": "decline", "action": "decline" });
                self.send(&json!({ "id": id, "result": no }))?;
            } else if wanted(&message) {
                return Ok(message);
            }
        }
    }
}
