//! The options of `hooks_main!` and `hooks_library!`.

use super::Kind;
use crate::hosts::HostList;
use crate::options;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use std::path::Path;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, LitStr, Result};

#[derive(Default)]
pub(super) struct Options {
    pub(super) hosts: Option<HostList>,
    pub(super) include: Vec<Include>,
    pub(super) rules: Vec<Rule>,
    /// Method calls that apply the other options.
    pub(super) settings: TokenStream,
    /// The variant of `AskFallback` that was chosen.
    pub(super) ask_fallback: Option<Ident>,
    /// The same for `JournalLevel`.
    pub(super) journal: Option<Ident>,
    /// Items that check the options which only the adapters know.
    pub(super) checks: TokenStream,
    /// Whether one of those is sure to fail.
    pub(super) has_unknown: bool,
}

/// `acme`, or `acme(except = [a], warn = [b])`.
pub(super) struct Include {
    pub(super) library: Ident,
    pub(super) except: Vec<String>,
    pub(super) warn: Vec<String>,
}

impl Parse for Include {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut include = Self {
            library: input.parse()?,
            except: Vec::new(),
            warn: Vec::new(),
        };
        if input.peek(syn::token::Paren) {
            let content;
            syn::parenthesized!(content in input);
            options::each(&content, |name, value| include.read(&name, value))?;
        }
        Ok(include)
    }
}

impl Include {
    fn read(&mut self, option: &Ident, value: ParseStream<'_>) -> Result<()> {
        let (list, other) = match option.to_string().as_str() {
            "except" => (&mut self.except, &self.warn),
            "warn" => (&mut self.warn, &self.except),
            _ => {
                let problem = format!("unknown option `{option}`; write `except` or `warn`");
                return Err(Error::new(option.span(), problem));
            }
        };
        for hook in options::list::<Ident>(value, &format!("{option} = [no_terraform]"))?.0 {
            let name = hook.unraw().to_string();
            if other.contains(&name) {
                let problem = format!("`{name}` is in both `except` and `warn`; keep one");
                return Err(Error::new(hook.span(), problem));
            }
            list.push(name);
        }
        Ok(())
    }
}

pub(super) struct Rule {
    pub(super) name: String,
    pub(super) path: LitStr,
}

impl Options {
    pub(super) fn read(&mut self, input: ParseStream<'_>, kind: Kind) -> Result<()> {
        options::each(input, |name, value| {
            match name.to_string().as_str() {
                "hosts" => self.hosts = Some(value.parse()?),
                "include" => self.include = options::list(value, "include = [team_guards]")?.0,
                "rules" => {
                    for path in options::list(value, "rules = [\"rules/git.md\"]")?.0 {
                        self.add_rule(path)?;
                    }
                }
                _ if kind == Kind::Library => {
                    return Err(Error::new(
                        name.span(),
                        format!(
                            "a library has no option `{name}`; write one of: hosts, include, rules"
                        ),
                    ));
                }
                "max_bytes" | "max_keep_working" => {
                    let (method, value) = (format_ident!("__{name}"), value.parse::<Expr>()?);
                    self.settings.extend(quote!(.#method(#value)));
                }
                "journal" => {
                    let levels = ["decisions", "all", "off"];
                    self.journal = Some(options::variant(&name, value, &levels)?);
                }
                _ => self.host_option(&name, value)?,
            }
            Ok(())
        })
    }

    fn add_rule(&mut self, path: LitStr) -> Result<()> {
        let name = Path::new(&path.value())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        if name.is_empty()
            || !name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'))
        {
            return Err(Error::new(
                path.span(),
                "a rule is named after its file; use only letters, digits, `-` and `_` there",
            ));
        }
        if self.rules.iter().any(|rule| rule.name == name) {
            return Err(Error::new(
                path.span(),
                format!("two rules are named `{name}`; rename one file"),
            ));
        }
        self.rules.push(Rule { name, path });
        Ok(())
    }

    fn host_option(&mut self, name: &Ident, value: ParseStream<'_>) -> Result<()> {
        let text = name.to_string();
        self.checks.extend(
            quote_spanned!(name.span()=> const _: () = __private::check::host_option(#text);),
        );
        if !text.ends_with("_ask_fallback") {
            self.has_unknown = true;
            value.parse::<Expr>()?;
            return Ok(());
        }
        self.ask_fallback = Some(options::variant(name, value, &["deny", "allow", "ask"])?);
        Ok(())
    }
}
