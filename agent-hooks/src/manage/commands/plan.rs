//! What `install` or `uninstall` would change. Drift is the same question.

use crate::adapter::{Profile, Scope};
use crate::json::JsonFile;
use crate::manage::Result;
use crate::manage::edit::Changes;
use crate::manage::edit::entries::{self, Wanted};
use crate::manage::launch::scripts;
use crate::manage::site::Site;
use crate::manage::terminal::{Cell, Tone, say, table, warn};
use crate::wiring::FOLDER;
use std::path::Path;
use std::process::ExitCode;

pub(super) struct Plan<'a> {
    site: &'a Site<'a>,
    pub(super) changes: Changes<'a>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(site: &'a Site<'a>) -> Result<Self> {
        Ok(Self {
            site,
            changes: Changes::new(site)?,
            warnings: Vec::new(),
        })
    }

    /// A host that is not a target loses the entries that it has.
    pub(super) fn wire(&mut self, profile: &'static Profile) -> Result<()> {
        self.entries(profile, &self.site.wanted(profile))?;
        let row = self.site.argument_row(profile);
        if let (Some(row), Scope::Project) = (row, self.site.scope) {
            self.warnings.push(format!(
                "{} has `{}` only in the user's config; wire it with `install --global`",
                profile.host, row.name
            ));
        }
        self.argument_hook(profile, row.map(|row| row.name))
    }

    pub(super) fn unwire(&mut self, profile: &'static Profile) -> Result<()> {
        self.entries(profile, &[])?;
        self.argument_hook(profile, None)
    }

    pub(super) fn launchers(&mut self, keep: bool) -> Result<()> {
        scripts::files(self.site)
            .into_iter()
            .try_for_each(|(path, text)| self.changes.set(&path, keep.then_some(text)))
    }

    pub(super) fn preview(&self) -> ExitCode {
        self.changes.print_diff();
        if self.changes.names().is_empty() {
            say!("Nothing would change.");
        }
        warn(&self.warnings);
        ExitCode::SUCCESS
    }

    /// Writes the changes, and says which files they were to.
    pub(super) fn carry_out(self) -> Result<ExitCode> {
        let row =
            |(deed, name): (&str, String)| [Cell(deed.to_owned(), Some(Tone::Good)), name.into()];
        let rows: Vec<_> = self.changes.deeds().map(row).collect();
        self.changes.apply()?;
        if rows.is_empty() {
            say!("Nothing to change.");
        }
        table(&rows);
        warn(&self.warnings);
        Ok(ExitCode::SUCCESS)
    }

    /// Whether the changes so far leave an entry of ours in this host's config.
    pub(super) fn leaves_entries(&mut self, profile: &Profile) -> bool {
        let text = self
            .changes
            .read(&self.site.config(profile))
            .ok()
            .flatten()
            .unwrap_or_default();
        match JsonFile::parse(&text) {
            Ok(file) => !entries::ours(&file.value, profile, self.site.hooks.name).is_empty(),
            Err(_) => self.mentions_us(&text),
        }
    }

    fn mentions_us(&self, text: &str) -> bool {
        text.contains(FOLDER) && text.contains(self.site.hooks.name)
    }

    /// A file that we neither want nor are in may be as broken as it likes.
    fn concerns_us(&self, path: &Path, is_wanted: bool) -> bool {
        is_wanted
            || std::fs::read(path)
                .is_ok_and(|bytes| self.mentions_us(&String::from_utf8_lossy(&bytes)))
    }

    fn entries(&mut self, profile: &'static Profile, wanted: &[Wanted]) -> Result<()> {
        let (path, owner) = (self.site.config(profile), self.site.hooks.name);
        if !self.concerns_us(&path, !wanted.is_empty()) {
            return Ok(());
        }
        let mut moved_others = false;
        self.changes.edit(&path, |text, record| {
            let (text, shifted) = entries::sync(text, record, profile, owner, wanted)?;
            moved_others = shifted;
            Ok(text)
        })?;
        if moved_others && profile.layout.fixed_timeout.is_some() {
            let (file, host) = (self.site.show(&path), profile.host.name());
            self.warnings.push(format!("later entries in {file} move up, so {host} will skip them until you review them again"));
        }
        Ok(())
    }

    /// The setting holds one program, so somebody else's is left alone.
    fn argument_hook(&mut self, profile: &'static Profile, event: Option<&str>) -> Result<()> {
        let path = profile
            .setup
            .argument_file(&self.site.places)
            .filter(|_| self.site.scope == Scope::User);
        let Some(path) = path.filter(|path| self.concerns_us(path, event.is_some())) else {
            return Ok(());
        };
        let binary = self.site.home.binary().to_string_lossy().into_owned();
        let wanted = event.map(|event| {
            [&binary, "--host", profile.host.id(), "--event", event].map(str::to_owned)
        });
        let mut is_taken = false;
        self.changes.edit(&path, |text, _| {
            let present = profile.setup.read_argument_hook(text)?;
            is_taken = present
                .as_ref()
                .is_some_and(|argv| argv.first() != Some(&binary));
            let wanted = wanted.as_ref().map(|argv| &argv[..]);
            if is_taken || present.as_deref() == wanted {
                Ok(text.to_owned())
            } else {
                profile.setup.write_argument_hook(text, wanted)
            }
        })?;
        if let (true, Some(event), Some(argv)) = (is_taken, event, wanted) {
            let file = self.site.show(&path);
            self.warnings.push(format!("`{event}` in {file} is another program's and was left alone; have that program call `{}` with its own last argument", argv.join(" ")));
        }
        Ok(())
    }
}

/// How one host's config stands to the handlers.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Installed,
    /// With what differs.
    Stale(String),
    /// With the file and the cause.
    Unreadable(String),
    Absent,
}

pub(super) fn standing(site: &Site<'_>, profile: &'static Profile) -> Standing {
    let compare = || -> Result<Standing> {
        let mut plan = Plan::new(site)?;
        let is_present = plan.leaves_entries(profile);
        plan.wire(profile)?;
        plan.launchers(true)?;
        Ok(match plan.changes.names() {
            _ if !is_present => Standing::Absent,
            names if names.is_empty() => Standing::Installed,
            names => Standing::Stale(format!("drifted from the handlers: {}", names.join(", "))),
        })
    };
    compare().unwrap_or_else(Standing::Unreadable)
}
