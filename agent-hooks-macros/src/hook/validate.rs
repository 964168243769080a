//! The mistakes that show in the syntax alone.

use super::parse::Options;
use syn::{Error, FnArg, GenericParam, Ident, LitStr, Result, Signature, Type};

/// Gives the type of the one argument. The compiler checks that, and the return type.
pub(super) fn signature<'a>(signature: &'a Signature, event: &Ident) -> Result<&'a Type> {
    if let Some(token) = &signature.asyncness
        && !cfg!(feature = "tokio")
    {
        return Err(Error::new_spanned(
            token,
            "an `async` hook needs the `tokio` feature; run `cargo add agent-hooks --features tokio`",
        ));
    }
    if let syn::Safety::Unsafe(token) = &signature.safety {
        return Err(Error::new_spanned(
            token,
            "a hook cannot be `unsafe`; move that into a block inside",
        ));
    }
    if let Some(parameter) = signature
        .generics
        .params
        .iter()
        .find(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
    {
        return Err(Error::new_spanned(
            parameter,
            "a hook cannot be generic; call the generic function from one that is not",
        ));
    }
    let wanted = format!(
        "a hook is a free function with one argument; write `fn {}(event: &{event})`",
        signature.ident
    );
    match signature.inputs.first() {
        Some(FnArg::Typed(argument)) if signature.inputs.len() == 1 => Ok(&argument.ty),
        _ => Err(Error::new(signature.paren_token.span.join(), wanted)),
    }
}

pub(super) fn background(options: &Options) -> Result<()> {
    match (&options.background, &options.on_error) {
        (Some(_), Some(policy)) if policy == "Deny" => Err(Error::new(
            policy.span(),
            "a `background` hook cannot deny, because the host already has its answer; \
             remove `on_error` or `background`",
        )),
        _ => Ok(()),
    }
}

/// A glob that can never match would switch a guard off in silence.
pub(super) fn glob(option: &Ident, glob: LitStr) -> Result<LitStr> {
    let text = glob.value();
    let problem = if let Err(error) = fast_glob::validate(&text) {
        format!("this is not a valid glob: {error}")
    } else if text.is_empty()
        || text.starts_with(['/', '~'])
        || text.split('/').any(|part| matches!(part, "." | ".."))
    {
        format!(
            "`{option}` is matched against paths from the project's root; \
                 write it as `src/**` or `**/.env`"
        )
    } else if text.ends_with('/') {
        format!("no path ends in `/`; for everything in that folder write `{text}**`")
    } else if text.starts_with('!') {
        format!("`{option}` cannot be negated; leave it out, and check `paths()` in the handler")
    } else if text.contains('|') {
        "`|` does not separate globs; write `{a,b}`".to_owned()
    } else if text
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(|next: char| next.is_alphanumeric() || next == '.'))
    {
        "paths have `/` between their parts on every system; write that, not `\\`".to_owned()
    } else {
        return Ok(glob);
    };
    Err(Error::new(glob.span(), problem))
}
