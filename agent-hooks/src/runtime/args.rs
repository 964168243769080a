//! The pipeline's command line.
//!
//! Nothing here is an error: exit 2 is a denial on most hosts, and any failure skips the guards.

use lexopt::Arg;
use std::ffi::OsString;

#[derive(Debug, Default)]
pub(super) struct Args {
    pub(super) host: Option<String>,
    pub(super) event: Option<String>,
    pub(super) uniform_exit_codes: bool,
    /// A payload that came as the last argument. Then stdin is not read.
    pub(super) payload: Option<Vec<u8>>,
    pub(super) warnings: Vec<String>,
}

impl Args {
    pub(super) fn parse(mut words: Vec<OsString>) -> Self {
        let payload =
            words.pop_if(|last| last.as_encoded_bytes().trim_ascii_start().starts_with(b"{"));
        let mut args = Self {
            payload: payload.map(OsString::into_encoded_bytes),
            ..Self::default()
        };
        let mut parser = lexopt::Parser::from_args(words);
        loop {
            let problem = match parser.next() {
                Ok(None) => return args,
                Ok(Some(Arg::Long("host"))) => {
                    value(&mut parser, "--host").map(|host| args.host = Some(host))
                }
                Ok(Some(Arg::Long("event"))) => {
                    value(&mut parser, "--event").map(|event| args.event = Some(event))
                }
                Ok(Some(Arg::Long("exit-codes"))) => {
                    value(&mut parser, "--exit-codes").and_then(|codes| {
                        args.uniform_exit_codes = codes == "uniform";
                        let is_known = args.uniform_exit_codes || codes == "native";
                        if is_known {
                            Ok(())
                        } else {
                            Err(format!(
                                "`--exit-codes` is `native` or `uniform`, not `{codes}`"
                            ))
                        }
                    })
                }
                Ok(Some(Arg::Value(word))) => Err(format!("unknown argument `{}`", word.display())),
                Ok(Some(flag)) => {
                    let problem = match flag {
                        Arg::Long(name) => format!("unknown flag `--{name}`"),
                        other => other.unexpected().to_string(),
                    };
                    parser.optional_value();
                    Err(problem)
                }
                Err(error) => Err(error.to_string()),
            };
            args.warnings.extend(
                problem
                    .err()
                    .map(|problem| format!("{problem}; it is ignored")),
            );
        }
    }
}

/// Does not take the next flag for the value.
fn value(parser: &mut lexopt::Parser, flag: &str) -> Result<String, String> {
    let word = parser.values().ok().and_then(|mut values| values.next());
    word.map(|word| word.to_string_lossy().into_owned())
        .ok_or_else(|| format!("`{flag}` has no value"))
}
