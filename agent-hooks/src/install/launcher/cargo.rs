//! Compiles the hook crate, and finds out from cargo which files went into it.

use super::record::Record;
use crate::install::Result;
use crate::install::installation::Installation;
use crate::support::fs::follow_links;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs};

/// The files that steer a build from the crate's folder, or from one above it.
const STEERING: [&str; 5] = [
    "Cargo.toml",
    "Cargo.lock",
    ".cargo/config.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
];

/// Where cargo is, if this user has it. The launchers look in the same places.
pub(crate) fn find() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let home = variable("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let path = variable("PATH").unwrap_or_default();
    let mut files = env::split_paths(&path)
        .chain(home.map(|home| home.join("bin")))
        .map(|folder| {
            folder
                .join("cargo")
                .with_extension(env::consts::EXE_EXTENSION)
        });
    let named = variable("CARGO").map(PathBuf::from);
    named.or_else(|| files.find(|file| file.is_absolute() && file.is_file()))
}

/// Whether `program` runs on this system, and is a binary of the crate `name`.
pub(super) fn starts(program: &Path, name: &str) -> bool {
    let answer = Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .output();
    answer.is_ok_and(|answer| answer.stdout.starts_with(format!("{name} ").as_bytes()))
}

/// A binary, and what it was built from.
pub(crate) struct Build {
    pub(crate) program: PathBuf,
    pub(crate) record: Record,
}

pub(crate) struct Compiler<'a> {
    installation: &'a Installation<'a>,
    cargo: PathBuf,
    folder: PathBuf,
    target_dir: PathBuf,
}

/// What one run of cargo made.
struct Artifacts {
    program: PathBuf,
    /// Those of the packages that come from a path, and so have no checksum in `Cargo.lock`.
    manifests: Vec<PathBuf>,
}

struct Failure {
    message: String,
    /// Whether linking in another way cannot help.
    is_final: bool,
}

impl<'a> Compiler<'a> {
    /// The error says what is missing.
    pub(crate) fn new(installation: &'a Installation<'a>) -> Result<Self> {
        let folder = installation
            .crate_dir()
            .ok_or("the crate's sources are not there")?;
        // A crate that is outside the project may serve many, and is built once for all of them.
        let target_dir = match installation.sources {
            Some(_) => installation.dir.local().join("target"),
            None => folder.join("target/agent-hooks"),
        };
        Ok(Self {
            installation,
            cargo: find().ok_or("Rust is not installed")?,
            folder,
            target_dir,
        })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.cargo);
        command
            .current_dir(&self.folder)
            .env("CARGO_BUILD_BUILD_DIR", &self.target_dir)
            .stdin(Stdio::null())
            .stderr(Stdio::inherit());
        command
    }

    /// The target that cargo builds for when it is given none.
    pub(crate) fn host(&self) -> Result<String> {
        let answer = self.command().arg("-vV").output();
        let answer = answer.map_err(|error| format!("cargo cannot be run: {error}"))?;
        let answer = String::from_utf8_lossy(&answer.stdout);
        let host = answer.lines().find_map(|line| line.strip_prefix("host: "));
        Ok(host.ok_or("`cargo -vV` names no host")?.to_owned())
    }

    /// Builds for `target`, or for this machine. Cargo's progress goes to the user's stderr.
    pub(crate) fn compile(&self, target: Option<&str>) -> Result<Build> {
        let (name, root) = (
            self.installation.hooks.name,
            self.installation.source_root(),
        );
        let last = self
            .target_dir
            .join(format!("{name}.{}.record", target.unwrap_or("host")));
        touch_changed(&last, &root);
        let started = SystemTime::now();
        let Artifacts { program, manifests } = self.link(target)?;
        if target.is_none() && !starts(&program, name) {
            return Err(format!(
                "{} is no longer the hooks of `{name}`; run `install` again",
                program.display()
            ));
        }
        let mut files = inputs(&self.folder, &program, &manifests);
        // What a build script generates follows from the other inputs.
        let generated = follow_links(&self.target_dir);
        files.retain(|file| !file.starts_with(&generated));
        // The compiler may have read such a file before the edit. Cargo itself updates its lock.
        let was_edited = |file: &str| {
            let since = modified(&root.join(file)).filter(|time| *time > started);
            !file.ends_with("Cargo.lock") && since.is_some_and(|time| time <= SystemTime::now())
        };
        let record = Record::of(&root, &files).doubting(was_edited);
        record
            .save(&last)
            .map_err(|error| format!("{}: {error}", last.display()))?;
        Ok(Build {
            program,
            record: self.installation.sign(record),
        })
    }

    /// On GNU/Linux a static binary starts a third sooner, so that is tried first. It cannot be
    /// made if the crate needs a C library that has no static form.
    fn link(&self, target: Option<&str>) -> Result<Artifacts> {
        let on_gnu_linux = cfg!(all(target_os = "linux", target_env = "gnu"));
        if target.map_or(on_gnu_linux, |target| target.ends_with("-linux-gnu")) {
            let name = self.installation.hooks.name;
            match self.run(target, true) {
                Ok(made) if target.is_some() || starts(&made.program, name) => return Ok(made),
                Err(failure) if failure.is_final => return Err(failure.message),
                _ => {}
            }
        }
        self.run(target, false).map_err(|failure| failure.message)
    }

    fn run(&self, target: Option<&str>, is_static: bool) -> Result<Artifacts, Failure> {
        let mut command = self.command();
        // `cargo rustc` gives the flag to the last crate alone. In `RUSTFLAGS` it breaks macros.
        command.arg(if is_static { "rustc" } else { "build" });
        command.args(["--release", "--message-format=json", "--target-dir"]);
        command.arg(&self.target_dir);
        match &self.installation.binary {
            Some(binary) => command.args(["--bin", binary]),
            None => command.arg("--bins"),
        };
        command.args(target.iter().flat_map(|target| ["--target", target]));
        if is_static {
            command.args(["--", "-C", "target-feature=+crt-static"]);
            // At a fixed address, no call starts by patching thousands of pointers.
            command.args(["-C", "relocation-model=static"]);
        }
        let output = command.output().map_err(|error| Failure {
            message: format!("cargo cannot be run: {error}"),
            is_final: true,
        })?;
        let text = String::from_utf8_lossy(&output.stdout);
        let messages: Vec<Value> = text.lines().filter_map(|line| line.parse().ok()).collect();
        let made = self
            .artifacts(&messages)
            .filter(|_| output.status.success());
        made.ok_or_else(|| {
            let errors = messages.iter().map(|line| &line["message"]);
            let errors = errors.filter(|message| message["level"] == "error");
            let errors: String = errors
                .filter_map(|error| error["rendered"].as_str())
                .collect();
            let is_in_sources = !errors.is_empty() && !errors.contains("linking with");
            Failure {
                is_final: is_in_sources || output.status.code().is_none(),
                message: format!("{errors}the hooks do not build ({})", output.status),
            }
        })
    }

    fn artifacts(&self, messages: &[Value]) -> Option<Artifacts> {
        let programs = messages
            .iter()
            .filter(|line| line["executable"].is_string());
        let program =
            programs.max_by_key(|line| line["target"]["name"] == self.installation.hooks.name)?;
        let is_local = |line: &&Value| {
            line["package_id"]
                .as_str()
                .is_some_and(|id| id.starts_with("path+"))
        };
        let manifests = messages.iter().filter(is_local);
        Some(Artifacts {
            program: program["executable"].as_str()?.into(),
            manifests: manifests
                .filter_map(|line| line["manifest_path"].as_str().map(PathBuf::from))
                .collect(),
        })
    }
}

/// The files that `program`, a build of the crate in `folder`, depends on. Some need not exist.
pub(super) fn inputs(folder: &Path, program: &Path, manifests: &[PathBuf]) -> Vec<PathBuf> {
    // Cargo lists the files after a colon, with a backslash before each space inside a name.
    let listed = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
    let listed = listed.replace("\\ ", "\0");
    let words = listed.split_ascii_whitespace().skip(1);
    let mut files: Vec<_> = words
        .map(|word| folder.join(word.replace('\0', " ")))
        .collect();
    for manifest in manifests {
        files.extend([manifest.clone(), manifest.with_file_name("build.rs")]);
    }
    let workspace = folder
        .ancestors()
        .position(|above| above.join("Cargo.lock").is_file());
    for above in folder.ancestors().take(workspace.unwrap_or(0) + 1) {
        files.extend(STEERING.map(|name| above.join(name)));
    }
    files.iter().map(|file| follow_links(file)).collect()
}

/// Cargo goes by times, so it misses a file that has changed but is older than the last build.
/// `last` is the record of that build.
fn touch_changed(last: &Path, root: &Path) {
    let Ok(record) = Record::read(last) else {
        return;
    };
    let changed: Vec<_> = record.changed(root).map(str::to_owned).collect();
    for file in changed.iter().map(|file| root.join(file)) {
        if modified(&file) <= modified(last) {
            let opened = fs::File::options()
                .read(true)
                .write(cfg!(windows))
                .open(file);
            let _ = opened.and_then(|file| file.set_modified(SystemTime::now()));
        }
    }
    // If this build fails halfway, nothing says which content of these files cargo has compiled.
    let _ = record
        .doubting(|file| changed.iter().any(|one| one == file))
        .save(last);
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
