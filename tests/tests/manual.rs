//! The README and the manual: their programs compile, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(REPOSITORY);
    let inside = |folder| {
        fs::read_dir(root.join(folder))
            .unwrap()
            .map(|file| file.unwrap().path())
    };
    let examples = inside("examples").map(|example| example.join("README.md"));
    let paths = ["README.md", "CONTRIBUTING.md"]
        .map(|page| root.join(page))
        .into_iter()
        .chain(inside("docs"))
        .chain(examples);
    paths
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// As whole crates, since a doctest would hide the aliases that `hooks_main!` defines.
#[test]
fn every_program_compiles_and_passes_its_tests() {
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
    let programs = package.join("src/bin");
    let _ = fs::remove_dir_all(&programs);
    fs::create_dir_all(&programs).unwrap();
    for (path, text) in pages() {
        let blocks = text
            .split("```rust\n")
            .skip(1)
            .map(|rest| rest.split_once("```").unwrap().0);
        for (index, block) in blocks.enumerate() {
            let is_whole = block.contains("hooks_main!");
            assert!(
                is_whole || path != Path::new(REPOSITORY).join("README.md"),
                "{block}"
            );
            if is_whole {
                let [page, folder] = [&*path, path.parent().unwrap()]
                    .map(|part| part.file_stem().unwrap_or_default().display());
                fs::write(
                    programs.join(format!("page-{folder}-{page}-{index}.rs")),
                    format!("#![deny(warnings)]\n{block}"),
                )
                .unwrap();
            }
        }
    }
    assert!(programs.join("page--README-0.rs").exists());
    let library = serde_json::json!(format!("{REPOSITORY}/agent-hooks"));
    let manifest = format!(
        "[package]\nname = \"manual\"\nedition = \"2024\"\n[dependencies]\nagent-hooks.path = {library}\n[profile.dev]\ndebug = false\n[workspace]\n"
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(
        format!("{REPOSITORY}/Cargo.lock"),
        package.join("Cargo.lock"),
    )
    .unwrap();
    let tested = Command::new(env!("CARGO"))
        .args(["test", "--offline", "--target-dir", "target"])
        .current_dir(package)
        .output()
        .unwrap();
    assert!(
        tested.status.success(),
        "{}{}",
        String::from_utf8_lossy(&tested.stdout),
        String::from_utf8_lossy(&tested.stderr)
    );
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for (path, text) in pages() {
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", path.display());
            let is_anchor = |line: &str| {
                line.starts_with('#')
                    && line
                        .trim_start_matches(['#', ' '])
                        .to_lowercase()
                        .replace(' ', "-")
                        == anchor
            };
            assert!(
                anchor.is_empty() || fs::read_to_string(target).unwrap().lines().any(is_anchor),
                "{}: {link}",
                path.display()
            );
        }
    }
}
