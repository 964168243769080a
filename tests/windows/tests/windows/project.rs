//! A scratch project with the hooks installed.

use agent_hooks_tests::{Ran, Sandbox};
use std::ffi::OsStr;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const HOOKS: &str = env!("CARGO_BIN_EXE_windows-tests");
/// The folder that `install` makes in the project, or in the home.
pub(crate) const INSTALL_DIR: &str = ".agent-hooks/windows-tests";
/// Gives a program a hidden console of its own. Under Wine, PowerShell runs nothing without one.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) struct Project(Sandbox);

impl Project {
    /// Its name and that of the home need quoting, and fit no single code page.
    pub(crate) fn new() -> Self {
        let sandbox = Sandbox::with_names("Zoë's 应用 [1]", "Zoë Д");
        // `install` takes the folder that has `.git` for the root.
        fs::create_dir(sandbox.project.join(".git")).unwrap();
        Self(sandbox)
    }

    /// A new project in which `line`, such as `install --global`, has succeeded.
    #[track_caller]
    pub(crate) fn after(line: &str) -> Self {
        let project = Self::new();
        project.run(line).exits(0);
        project
    }

    pub(crate) fn root(&self) -> &Path {
        &self.0.project
    }

    pub(crate) fn home(&self) -> &Path {
        &self.0.home
    }

    /// Runs the hook program with the words of `line` as its arguments.
    pub(crate) fn run(&self, line: &str) -> Ran {
        Ran::of(self.command(HOOKS).args(line.split(' ')), "")
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.0.command(program);
        command
            .creation_flags(CREATE_NO_WINDOW)
            .env("PATH", powershell().parent().unwrap())
            .env("PATHEXT", ".COM;.EXE;.BAT;.CMD")
            .env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        command
    }
}

pub(crate) fn powershell() -> PathBuf {
    let name = env::var_os("AGENT_HOOKS_PWSH").unwrap_or_else(|| "pwsh.exe".into());
    env::split_paths(&env::var_os("PATH").unwrap())
        .map(|folder| folder.join(&name))
        .find(|program| program.is_file())
        .unwrap_or_else(|| panic!("{} is not on PATH", name.display()))
}
