//! The GitHub Actions workflow that keeps the prebuilt binaries current.

use crate::install::Result;
use crate::install::installation::Installation;
use crate::install::launcher::scripts::fill_in;
use serde_json::json;
use std::path::PathBuf;

/// Writes the workflow, and gives its path. One that is there is the team's, and is never replaced.
pub(crate) fn write_workflow(installation: &Installation<'_>) -> Result<PathBuf> {
    let (name, folder) = (
        installation.hooks.name,
        installation.sources.as_deref().unwrap_or("."),
    );
    // A JSON string is also a YAML string.
    let text = fill_in(
        include_str!("workflow.yml"),
        |placeholder| match placeholder {
            "NAME" => name.to_owned(),
            "BIN" => installation
                .binary
                .iter()
                .flat_map(|binary| [" --bin ", binary])
                .collect(),
            "FOLDER" => json!(folder).to_string(),
            "SOURCES" if folder == "." => json!("**").to_string(),
            "SOURCES" => json!(format!("{folder}/**")).to_string(),
            other => unreachable!("the template has no placeholder {other}"),
        },
    );
    let path = installation
        .dir
        .root
        .join(format!(".github/workflows/prebuild-{name}.yml"));
    match std::fs::read_to_string(&path) {
        Ok(present) if present.replace("\r\n", "\n") != text => Err(format!(
            "{} exists already, and differs; remove it to get a new one",
            installation.show(&path)
        )),
        _ => super::write(&path, text.as_bytes()).map(|()| path),
    }
}
