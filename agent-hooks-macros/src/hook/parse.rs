//! The options of `#[hook]`.

use super::validate;
use crate::hosts::HostList;
use crate::options::{self, Word};
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Path, Result, Token};

pub(super) struct Options {
    pub(super) event: Ident,
    pub(super) name: Option<LitStr>,
    pub(super) tools: Option<Names>,
    pub(super) native_tools: Option<Names>,
    pub(super) files: Option<FileFilter>,
    pub(super) hosts: Option<HostList>,
    pub(super) timeout_millis: Option<u64>,
    /// The name of the variant of `Schedule`.
    pub(super) background: Option<Ident>,
    /// The name of the variant, at the user's word.
    pub(super) on_error: Option<Ident>,
    /// The same for `mode`.
    pub(super) mode: Option<Ident>,
    /// Whether the function's own body changes a tool's output.
    pub(super) uses_output_verb: bool,
}

/// `path`, `touches` or `writes`.
pub(super) struct FileFilter {
    /// The name of the variant of `FileOption`.
    pub(super) option: Ident,
    pub(super) glob: LitStr,
}

/// `"a|b"`.
pub(super) struct Names {
    pub(super) names: Vec<String>,
    pub(super) span: Span,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let start = input.span();
        let path = input
            .call(Path::parse_mod_style)
            .ok()
            .filter(|_| !input.peek(Token![=]));
        let Some(event) = path.and_then(|path| Some(path.segments.last()?.ident.clone())) else {
            return Err(Error::new(
                start,
                "name the event first, as `#[hook(PreToolUse)]`",
            ));
        };
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        let mut all = Self {
            event,
            name: None,
            tools: None,
            native_tools: None,
            files: None,
            hosts: None,
            timeout_millis: None,
            background: None,
            on_error: None,
            mode: None,
            uses_output_verb: false,
        };
        options::each_with_flags(input, &["background"], |name, value| all.read(&name, value))?;
        Ok(all)
    }
}

impl Options {
    /// Whether the filters let only MCP tools through.
    pub(super) fn is_for_mcp_tools(&self) -> bool {
        let is_mcp = |name: &String| name.starts_with("mcp__");
        self.native_tools.is_none()
            && self
                .tools
                .as_ref()
                .is_some_and(|tools| tools.names.iter().all(is_mcp))
    }

    fn read(&mut self, name: &Ident, value: ParseStream<'_>) -> Result<()> {
        match name.to_string().as_str() {
            "name" => self.name = Some(options::string(value, "name = \"..\"")?),
            "tool" => self.tools = Some(names(&options::string(value, "tool = \"Edit|Write\"")?)?),
            "native_tool" => {
                let list = options::string(value, "native_tool = \"..\"")?;
                self.native_tools = Some(names(&list)?);
                if list.value().contains('*') {
                    return Err(Error::new(
                        list.span(),
                        "`native_tool` takes exact names; for MCP tools write `tool = \"mcp__server__*\"`",
                    ));
                }
            }
            "path" => self.file_filter(name, "Path", value)?,
            "touches" => self.file_filter(name, "Touches", value)?,
            "writes" => self.file_filter(name, "Writes", value)?,
            "background" => self.background = Some(schedule(value)?),
            "hosts" => self.hosts = Some(value.parse()?),
            "timeout" => {
                self.timeout_millis = Some(millis(&options::string(value, "timeout = \"30s\"")?)?);
            }
            "on_error" => self.on_error = Some(options::variant(name, value, &["deny", "warn"])?),
            "mode" => self.mode = Some(options::variant(name, value, &["enforce", "warn"])?),
            _ => {
                let known = "`tool`, `native_tool`, `path`, `touches`, `writes`, \
                             `hosts`, `timeout`, `background`, `on_error`, `mode`, `name`";
                return Err(Error::new(
                    name.span(),
                    format!("unknown option `{name}`; write one of: {known}"),
                ));
            }
        }
        Ok(())
    }

    fn file_filter(&mut self, name: &Ident, variant: &str, value: ParseStream<'_>) -> Result<()> {
        if self.files.is_some() {
            let problem =
                "a hook takes one of `path`, `touches` and `writes`; keep one, or write two hooks";
            return Err(Error::new(name.span(), problem));
        }
        let glob = options::string(value, &format!("{name} = \"**/.env\""))?;
        self.files = Some(FileFilter {
            option: Ident::new(variant, name.span()),
            glob: validate::glob(name, glob)?,
        });
        Ok(())
    }
}

fn names(list: &LitStr) -> Result<Names> {
    let names: Vec<_> = list
        .value()
        .split('|')
        .map(|name| name.trim().to_owned())
        .collect();
    if names.iter().any(String::is_empty) {
        return Err(Error::new(
            list.span(),
            "a tool's name is empty; join names with one `|`, or leave the option out to match every tool",
        ));
    }
    // Hosts' own matchers are regular expressions, and one copied from there would never match.
    let text = list.value();
    if text.contains(".*") || text.contains(['(', ')', '[', ']', '^', '$', '+', '?', '\\', ',']) {
        return Err(Error::new(
            list.span(),
            "this is not a regular expression; join names with `|`, and write `mcp__server__*` in `tool` for all of a server's tools",
        ));
    }
    Ok(Names {
        names,
        span: list.span(),
    })
}

fn schedule(value: ParseStream<'_>) -> Result<Ident> {
    let span = value.span();
    if options::is_at_end(value) {
        Ok(Ident::new("Every", span))
    } else if value
        .parse::<Word>()
        .is_ok_and(|word| word.text == "latest")
    {
        Ok(Ident::new("Latest", span))
    } else {
        let fix = "write `background` to handle every event, or `background = latest` to skip to the newest";
        Err(Error::new(span, fix))
    }
}

fn millis(timeout: &LitStr) -> Result<u64> {
    const DAY: u64 = 24 * 60 * 60_000;
    let text = timeout.value();
    let in_unit = |(unit, size): (&str, u64)| {
        text.strip_suffix(unit)?
            .parse::<u64>()
            .ok()?
            .checked_mul(size)
    };
    let millis = [("ms", 1), ("s", 1000), ("m", 60_000)]
        .into_iter()
        .find_map(in_unit);
    millis.filter(|millis| (1..=DAY).contains(millis)).ok_or_else(|| {
        Error::new(timeout.span(), "a `timeout` is a whole number and a unit, from 1 ms to a day: \"500ms\", \"30s\" or \"5m\"")
    })
}
