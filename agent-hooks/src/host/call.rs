//! How an adapter says what a tool call does. Each method takes the names of the arguments.

use crate::event::{DecodedCall, Edit, EditKind, Files, McpName, Tool};
use crate::support::json::{Json, Lazy};

impl DecodedCall {
    /// A call of a tool that has no portable name, until a method below says otherwise.
    pub(crate) fn new(name: Option<String>, input: Option<Json<'_>>) -> Self {
        Self {
            name: name.unwrap_or_default(),
            input: input.map(Json::unwrapped),
            ..Self::default()
        }
    }

    /// The argument `key`, if it is a string.
    pub(crate) fn text(&self, key: &str) -> Option<Lazy> {
        self.input.as_ref()?.json().text(key)
    }

    pub(crate) fn string(&self, key: &str) -> Option<String> {
        self.input.as_ref()?.json().string(key)
    }

    pub(crate) fn of(self, tool: Tool) -> Self {
        Self { tool, ..self }
    }

    pub(crate) fn shell(self, powershell: Option<bool>) -> Self {
        Self {
            tool: Tool::Bash,
            command: self.text("command"),
            command_key: "command",
            powershell,
            ..self
        }
    }

    /// The argument `key` is a path, or an array of them.
    pub(crate) fn reads(self, tool: Tool, key: &str) -> Self {
        let value = self.input.as_ref().and_then(|input| input.json().get(key));
        let values = value
            .into_iter()
            .flat_map(|value| value.items().chain([value]));
        let paths = values
            .filter_map(Json::as_str)
            .filter(|path| !path.is_empty())
            .map(Into::into)
            .collect();
        Self {
            tool,
            files: Files::Reads(paths),
            ..self
        }
    }

    pub(crate) fn edits(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self {
            tool: Tool::Edit,
            files: Files::Edits(edits.into_iter().collect()),
            ..self
        }
    }

    pub(crate) fn writes(self, path: &str, content: &str) -> Self {
        let edit = self
            .string(path)
            .map(|path| Edit::new(EditKind::Write, path, self.text(content), None));
        self.edits(edit)
    }

    pub(crate) fn replaces(self, path: &str, old: &str, new: &str) -> Self {
        let edit = self
            .string(path)
            .map(|path| Edit::new(EditKind::Modify, path, self.text(new), self.text(old)));
        self.edits(edit)
    }

    /// The arguments are `file_path` and `edits`, a list of `old_string` and `new_string`.
    pub(crate) fn replaces_many(self) -> Self {
        let Some(path) = self.string("file_path") else {
            return self.edits([]);
        };
        let edit = |added, removed| Edit::new(EditKind::Modify, path.clone(), added, removed);
        let list = self
            .input
            .as_ref()
            .and_then(|input| input.json().get("edits"));
        let items = list.into_iter().flat_map(Json::items);
        let mut edits: Vec<_> = items
            .map(|item| edit(item.text("new_string"), item.text("old_string")))
            .collect();
        if edits.is_empty() {
            edits.push(edit(None, None));
        }
        self.edits(edits)
    }

    pub(crate) fn of_mcp(self, names: Vec<McpName>) -> Self {
        Self {
            tool: Tool::Mcp,
            mcp: names,
            ..self
        }
    }

    /// An MCP call if its name is `prefix` and then a server and a tool, and otherwise as it was.
    pub(crate) fn of_mcp_if_named(self, prefix: &str, separator: &str) -> Self {
        match self.name.strip_prefix(prefix) {
            Some(joined) => {
                let names = McpName::splits(joined, separator);
                self.of_mcp(names)
            }
            None => self,
        }
    }

    pub(crate) fn patches(self, patch: Option<Lazy>) -> Self {
        Self {
            tool: Tool::Edit,
            files: patch.map_or(Files::Nothing, Files::Patch),
            ..self
        }
    }
}
