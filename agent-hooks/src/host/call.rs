//! How an adapter says what each of its host's tools does.

use super::resolver::file_url;
use crate::event::path::{normalize, normalize_folder};
use crate::event::{
    Decoded, DecodedCall, Edit, EditKind, Files, McpName, McpNames, Resolver, Tool,
    paths_under_usual_keys,
};
use crate::support::json::{Json, Lazy};

/// One or more built-in tools, and how to read a call of them.
pub(crate) struct BuiltIn {
    /// The names that hooks see, with spaces between them. One string loads faster than a list.
    names: &'static str,
    read: fn(DecodedCall) -> DecodedCall,
}

impl BuiltIn {
    pub(super) const fn new(names: &'static str, read: fn(DecodedCall) -> DecodedCall) -> Self {
        Self { names, read }
    }

    /// Tools that run no command line and touch no file of the user's.
    pub(super) const fn harmless(names: &'static str) -> Self {
        Self::new(names, |call| call)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split_ascii_whitespace()
    }
}

/// These methods take the names of the call's arguments.
impl DecodedCall {
    /// A call of a tool that has no portable name, until a method below says otherwise.
    pub(super) fn new(name: Option<String>, input: Option<Json<'_>>) -> Self {
        Self {
            name: name.unwrap_or_default(),
            input: input.map(Json::unwrapped),
            ..Self::default()
        }
    }

    /// Reads the call as the MCP tool `mcp` if there is one, or else as `built_ins` say.
    ///
    /// A tool that is not among them may be new, so its command and paths are guessed from the
    /// names of its arguments.
    pub(super) fn classify(
        self,
        built_ins: &[BuiltIn],
        mcp: impl FnOnce(&str) -> Option<McpNames>,
    ) -> Self {
        if let Some(tool) = built_ins
            .iter()
            .find(|tool| tool.names().any(|name| name == self.name))
        {
            return (tool.read)(self);
        }
        match mcp(&self.name) {
            Some(names) => self.of_mcp(names),
            None => self.unlisted(),
        }
    }

    fn unlisted(mut self) -> Self {
        const COMMAND_KEYS: [&str; 6] = [
            "command",
            "cmd",
            "command_line",
            "commandLine",
            "shell_command",
            "script",
        ];
        if let Some(key) = COMMAND_KEYS.iter().find(|key| self.text(key).is_some()) {
            self = self.runs(key);
        }
        let input = self.input.clone();
        let paths = input
            .iter()
            .flat_map(|input| paths_under_usual_keys(input.json()));
        Self {
            is_unlisted: true,
            ..self.reads_values(Tool::Other, paths)
        }
    }

    /// The argument `key`, if it is a string.
    pub(super) fn text(&self, key: &str) -> Option<Lazy> {
        self.input.as_ref()?.json().text(key)
    }

    /// The argument `key`, if it is a string with something in it.
    pub(super) fn string(&self, key: &str) -> Option<String> {
        self.input.as_ref()?.json().string(key)
    }

    /// The argument `key` if it is a string with something in it, or such strings in it if it is an array.
    fn strings(&self, key: &str) -> Vec<String> {
        let value = self.argument(key);
        let values = value.iter().map(Lazy::json);
        let texts = values
            .flat_map(|value| value.items().chain([value]))
            .filter_map(Json::as_str);
        texts
            .filter(|text| !text.is_empty())
            .map(Into::into)
            .collect()
    }

    /// The argument `key`, of any type.
    pub(super) fn argument(&self, key: &str) -> Option<Lazy> {
        Some(self.input.as_ref()?.json().get(key)?.keep())
    }

    /// The text of a value that is a path.
    pub(super) fn path(&mut self, value: Json<'_>) -> Option<String> {
        self.is_garbled |= value.is_garbled();
        Some(value.as_str().filter(|path| !path.is_empty())?.into_owned())
    }

    pub(super) fn of(self, tool: Tool) -> Self {
        Self { tool, ..self }
    }

    pub(super) fn also_named(self, aliases: &'static str) -> Self {
        Self { aliases, ..self }
    }

    pub(super) fn resolved_by(self, resolver: Resolver) -> Self {
        Self {
            resolver: Some(resolver),
            ..self
        }
    }

    fn runs(self, key: &'static str) -> Self {
        let command = self.text(key);
        Self {
            is_garbled: command
                .as_ref()
                .is_some_and(|line| line.json().is_garbled()),
            command,
            command_key: key,
            ..self
        }
    }

    /// The argument `command` is a shell line.
    pub(super) fn shell(self, powershell: Option<bool>) -> Self {
        Self {
            tool: Tool::Bash,
            powershell,
            ..self.runs("command")
        }
    }

    /// The argument `key` is typed into a running program, which may be a shell.
    pub(super) fn types(self, key: &'static str) -> Self {
        Self {
            is_unlisted: true,
            ..self.runs(key)
        }
    }

    /// The argument `key` is a path that is read or searched, or an array of them.
    pub(super) fn reads(self, tool: Tool, key: &str) -> Self {
        let value = self.argument(key);
        let values = value.iter().map(Lazy::json);
        self.reads_values(tool, values.flat_map(|value| value.items().chain([value])))
    }

    fn reads_values<'a>(mut self, tool: Tool, values: impl Iterator<Item = Json<'a>>) -> Self {
        let mut paths = match std::mem::take(&mut self.files) {
            Files::Reads(earlier) => earlier,
            _ => Vec::new(),
        };
        paths.extend(values.filter_map(|value| self.path(value)));
        Self {
            tool,
            files: if paths.is_empty() {
                Files::Nothing
            } else {
                Files::Reads(paths)
            },
            ..self
        }
    }

    /// The argument `uri` names a resource of an MCP server, which may be a local file.
    pub(super) fn reads_resource(self) -> Self {
        let file = self.string("uri").and_then(|uri| file_url(&uri));
        Self {
            files: file.map_or(Files::Nothing, |path| Files::Reads(vec![path])),
            ..self
        }
    }

    /// The argument `key` is a URL to fetch, or an array of them.
    pub(super) fn fetches(mut self, key: &str) -> Self {
        self.urls.extend(self.strings(key));
        self.of(Tool::WebFetch)
    }

    /// The argument `key` is a glob that chooses the files of a search, or an array of them.
    pub(super) fn filtered_by(mut self, key: &str) -> Self {
        self.file_filters.extend(self.strings(key));
        self
    }

    pub(super) fn edits(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self {
            tool: Tool::Edit,
            files: Files::Edits(edits.into_iter().collect()),
            ..self
        }
    }

    /// One change to the file in the argument `path`.
    pub(super) fn changes(
        mut self,
        kind: EditKind,
        path: &str,
        added: Option<Lazy>,
        removed: Option<Lazy>,
    ) -> Self {
        let path = self
            .argument(path)
            .and_then(|value| self.path(value.json()));
        self.edits(path.map(|path| Edit::new(kind, path, added, removed)))
    }

    pub(super) fn writes(self, path: &str, content: &str) -> Self {
        let content = self.text(content);
        self.changes(EditKind::Write, path, content, None)
    }

    pub(super) fn replaces(self, path: &str, old: &str, new: &str) -> Self {
        let (old, new) = (self.text(old), self.text(new));
        self.changes(EditKind::Modify, path, new, old)
    }

    /// The argument `list` has objects with `old` and `new`. Each has its own `path`, or else the
    /// call has one for all.
    pub(super) fn replaces_many(mut self, list: &str, [path, old, new]: [&str; 3]) -> Self {
        let (list, common) = (self.argument(list), self.argument(path));
        let mut edits = Vec::new();
        for item in list.iter().flat_map(|list| list.json().items()) {
            let file = item.get(path).or(common.as_ref().map(Lazy::json));
            let Some(file) = file.and_then(|file| self.path(file)) else {
                return self.edits([]);
            };
            edits.push(Edit::new(
                EditKind::Modify,
                file,
                item.text(new),
                item.text(old),
            ));
        }
        if edits.is_empty() {
            return self.changes(EditKind::Modify, path, None, None);
        }
        self.edits(edits)
    }

    pub(super) fn patches(self, patch: Option<Lazy>) -> Self {
        Self {
            tool: Tool::Edit,
            is_garbled: patch.as_ref().is_some_and(|text| text.json().is_garbled()),
            files: patch.map_or(Files::Nothing, Files::Patch),
            ..self
        }
    }

    pub(super) fn of_mcp(self, mcp: McpNames) -> Self {
        Self {
            tool: Tool::Mcp,
            mcp,
            ..self
        }
    }
}

impl Decoded {
    /// For a host whose payloads name the project's folder as `cwd`, and whose shell tool takes the
    /// folder to run in as the argument `key`.
    pub(super) fn in_shell_folder(self, key: &str) -> Self {
        let call = self.call.as_ref().filter(|call| call.tool == Tool::Bash);
        Self {
            roots: self.cwd.iter().cloned().collect(),
            cwd: match (self.cwd, call.and_then(|call| call.string(key))) {
                (Some(cwd), Some(folder)) => Some(normalize(&folder, &normalize_folder(&cwd, "/"))),
                (cwd, _) => cwd,
            },
            ..self
        }
    }
}

impl McpNames {
    /// For a payload that gives the two names apart.
    pub(super) fn exact(server: Option<String>, tool: String) -> Self {
        Self {
            readings: vec![McpName { server, tool }],
            ..Self::default()
        }
    }

    /// For a name that is a server, `separator` and a tool.
    pub(super) fn joined(name: &str, separator: &str) -> Self {
        Self {
            readings: McpName::splits(name, separator),
            ..Self::default()
        }
    }
}

/// Windows has codes that are printed without a sign, and that Rust reads as negative.
pub(super) fn parse_exit_code(text: &str) -> Option<i32> {
    text.parse()
        .ok()
        .or_else(|| Some(text.parse::<u32>().ok()?.cast_signed()))
}
