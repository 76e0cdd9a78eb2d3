//! Checking an installation without starting dsh.

mod files;
mod profile;
mod programs;

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths::UserFolders,
    layout::{BAD, GOOD, Layout, PLAIN, STRONG, WARNING, styled},
};
use serde::Serialize;
use std::{fs, path::Path};

const LABEL_WIDTH: usize = 7;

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
    #[serde(skip)]
    heading: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Diagnosis {
    checks: Vec<Check>,
    #[serde(skip)]
    profile: Option<String>,
    #[serde(skip)]
    heading: Option<String>,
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
        let dsh = programs::dsh_version(&mut diagnosis, &places.dsh_home);
        if names.is_empty() {
            diagnosis.fault(format!("no profile in {} has the plugin", profiles.display()), profile::install("web"));
        }
        for name in names {
            diagnosis.profile = Some(name.clone());
            diagnosis.heading = Some(format!("Profile {name}"));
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
        self.count(CheckLevel::Fault)
    }

    fn count(&self, status: CheckLevel) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }

    /// The findings that follow are about the project, and hold in every profile.
    pub fn start_project(&mut self, root: Option<&Path>) {
        (self.profile, self.heading) = (None, root.map(|root| format!("Project {}", root.display())));
    }

    fn add(&mut self, status: CheckLevel, finding: String, remedy: Option<String>) {
        self.checks.push(Check {
            profile: self.profile.clone(),
            status,
            finding,
            remedy,
            heading: self.heading.clone(),
        });
    }

    pub fn ok(&mut self, finding: String) {
        self.add(CheckLevel::Ok, finding, None);
    }

    pub fn note(&mut self, finding: String) {
        self.add(CheckLevel::Note, finding, None);
    }

    pub fn fault(&mut self, finding: String, remedy: impl Into<String>) {
        self.add(CheckLevel::Fault, finding, Some(remedy.into()));
    }

    pub fn report(&self, layout: Layout) -> String {
        let mut page = layout.page();
        let [faults, notes, passed] =
            [CheckLevel::Fault, CheckLevel::Note, CheckLevel::Ok].map(|status| self.count(status));
        let summary = format!("Faults: {faults}. Notes: {notes}. Checks passed: {passed}.");
        page.line(if faults == 0 { GOOD } else { BAD }.bold(), summary);
        let shown: Vec<_> =
            self.checks.iter().filter(|check| layout.is_verbose || check.status != CheckLevel::Ok).collect();
        for checks in shown.chunk_by(|a, b| a.heading == b.heading) {
            page.gap();
            checks[0].heading.iter().for_each(|heading| page.line(STRONG, heading));
            for Check { status, finding, remedy, .. } in checks {
                let label = match status {
                    CheckLevel::Ok => styled(GOOD, "ok     "),
                    CheckLevel::Note => styled(WARNING, "note   "),
                    CheckLevel::Fault => styled(BAD, "FAULT  "),
                };
                // A parser's error has further lines, which show the place.
                let (first, further) = finding.split_once('\n').unwrap_or((finding, ""));
                page.labelled(&label, first);
                page.code(LABEL_WIDTH, further);
                remedy.iter().for_each(|remedy| page.indented(LABEL_WIDTH, PLAIN, format_args!("Remedy: {remedy}")));
            }
        }
        page.finish()
    }
}
