//! Checking an installation without starting dsh.

mod files;
mod profile;
mod programs;

use super::explain::printable;
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths::UserFolders,
};
use serde::Serialize;
use std::{fmt, fs, path::Path};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
enum CheckLevel {
    Ok,
    /// Perhaps meant, or not checked.
    Note,
    Fault,
}

#[derive(Serialize)]
struct Check {
    /// Null for what holds in every profile.
    profile: Option<String>,
    status: CheckLevel,
    finding: String,
    remedy: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Diagnosis {
    checks: Vec<Check>,
    #[serde(skip)]
    profile: Option<String>,
}

impl Diagnosis {
    /// Without a `profile`, every profile with the plugin is checked. Relative paths are tried in `folder`.
    pub fn make(places: UserFolders, profile: Option<&str>, folder: &Path) -> Result<Self> {
        let profiles = crate::dsh::profiles::root(&places.dsh_home);
        let mut names: Vec<String> = match profile {
            Some(name) if profiles.join(name).is_dir() => vec![name.into()],
            Some(name) => {
                return Err(Failure::new(
                    ErrorCode::Profile,
                    format!("there is no profile {name} in {}", profiles.display()),
                ));
            }
            None => (fs::read_dir(&profiles).into_iter().flatten().flatten())
                .filter(|entry| profile::mentions_us(&entry.path()))
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect(),
        };
        names.sort();

        let mut diagnosis = Self::default();
        diagnosis.ok(format!("this sidecar is version {}", crate::VERSION));
        let dsh = programs::dsh_version(&mut diagnosis);
        if names.is_empty() {
            diagnosis.fault(format!("no profile in {} has the plugin", profiles.display()), profile::install("web"));
        }
        for name in names {
            diagnosis.profile = Some(name.clone());
            if let Some(package) = profile::check_package(&mut diagnosis, &profiles.join(&name), &name) {
                programs::check_range(&mut diagnosis, &package, dsh.as_ref());
                programs::check_sidecar(&mut diagnosis, &package);
                profile::check_row(&mut diagnosis, &places.dsh_home, &name);
            }
            files::check(&mut diagnosis, &places, &name, folder);
        }
        Ok(diagnosis)
    }

    pub fn faults(&self) -> usize {
        self.checks.iter().filter(|check| check.status == CheckLevel::Fault).count()
    }

    fn add(&mut self, status: CheckLevel, finding: String, remedy: Option<String>) {
        self.checks.push(Check { profile: self.profile.clone(), status, finding, remedy });
    }

    fn ok(&mut self, finding: String) {
        self.add(CheckLevel::Ok, finding, None);
    }

    fn note(&mut self, finding: String) {
        self.add(CheckLevel::Note, finding, None);
    }

    fn fault(&mut self, finding: String, remedy: impl Into<String>) {
        self.add(CheckLevel::Fault, finding, Some(remedy.into()));
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for checks in self.checks.chunk_by(|a, b| a.profile == b.profile) {
            if let Some(name) = &checks[0].profile {
                writeln!(out, "\nProfile {}", printable(name))?;
            }
            for Check { status, finding, remedy, .. } in checks {
                let label = match status {
                    CheckLevel::Ok => "ok",
                    CheckLevel::Note => "note",
                    CheckLevel::Fault => "FAULT",
                };
                let lines: Vec<_> = finding.lines().map(printable).collect();
                writeln!(out, "{label:6} {}", lines.join("\n       "))?;
                remedy.iter().try_for_each(|remedy| writeln!(out, "       Remedy: {}", printable(remedy)))?;
            }
        }
        write!(out, "\nFaults: {}.", self.faults())
    }
}
