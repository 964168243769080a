//! Whether the published binary was built from the sources as they are now.

use super::build::FAILED;
use super::record::Record;
use crate::install::installation::Installation;
use crate::runtime::installed::RECORD;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freshness {
    Current,
    Stale,
    Missing,
}

pub(crate) fn freshness(installation: &Installation<'_>) -> Freshness {
    let (binary, local) = (installation.dir.binary(), installation.dir.local());
    let matches = || {
        Record::read(&local.join(RECORD))
            .is_ok_and(|record| record.matches(&installation.source_root()))
    };
    if !binary.metadata().is_ok_and(|file| file.len() > 0) {
        Freshness::Missing
    } else if local.join(FAILED).exists() || (installation.crate_dir().is_some() && !matches()) {
        Freshness::Stale
    } else {
        Freshness::Current
    }
}
