//! Whether a profile has our package, and whether our row is the one that starts.

use super::Diagnosis;
use crate::{
    dsh::profiles::{self, PATCH_NAME},
    files::text,
    rules::config_file::{ROW_ID, read_patch, rows_of},
};
use serde_json::Value;
use std::path::{Path, PathBuf};

const PACKAGE: &str = "dsh-prompt-file-injector";
const MODULE: &str = "dsh-prompt-file-injector/inject";
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

pub struct Package {
    pub folder: PathBuf,
    pub manifest: Value,
}

pub fn install(profile: &str) -> String {
    format!("run `dsh plugin --profile {profile} add` with the plugin's tarball or git URL")
}

fn manifest(folder: &Path) -> Result<Value, String> {
    let path = folder.join("package.json");
    let text = text::read(&path, MAX_MANIFEST_BYTES).map_err(|fault| fault.at(&path).to_string())?;
    serde_json::from_str(&text).map_err(|error| format!("{}: not JSON: {error}", path.display()))
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn bundles(manifest: &Value) -> impl Iterator<Item = &str> {
    strings(&manifest["dsh"]["profile"]["bundles"])
}

pub fn mentions_us(profile: &Path) -> bool {
    let mentions = |name| text::read(&profile.join(name), MAX_MANIFEST_BYTES).is_ok_and(|text| text.contains(ROW_ID));
    mentions("package.json") || mentions(PATCH_NAME)
}

pub fn check_package(diagnosis: &mut Diagnosis, profile: &Path, name: &str) -> Option<Package> {
    let folder = profile.join("node_modules").join(PACKAGE);
    let again = || format!("run `dsh plugin --profile {name} remove {PACKAGE}`, then {}", install(name));
    let (finding, remedy) = match (manifest(profile), manifest(&folder)) {
        (Err(cause), _) => (cause, "mend or restore that file".into()),
        (Ok(own), _) if own["dependencies"][PACKAGE].is_null() => ("the plugin is not installed".into(), install(name)),
        (Ok(own), _) if !bundles(&own).any(|bundle| bundle == PACKAGE) => (
            "the plugin is installed, but not among the profile's bundles".into(),
            format!("switch it on under Plugins, or {}", again()),
        ),
        (_, Err(cause)) => (cause, format!("run `dsh plugin --profile {name} install`")),
        (_, Ok(found)) if found["exports"]["./inject"].is_null() => {
            (format!("{} is another author's package of the same name", folder.display()), again())
        }
        (Ok(own), Ok(manifest)) => {
            diagnosis
                .ok(format!("the plugin is installed, version {}", manifest["version"].as_str().unwrap_or("unknown")));
            // pnpm opens it again whenever a package is added to the profile.
            let source = own["dependencies"][PACKAGE].as_str().and_then(|source| source.strip_prefix("file:"));
            if let Some(gone) = source.filter(|source| !profile.join(source).exists()) {
                let finding = format!("it was installed from {gone}, which is gone, so no plugin can be added");
                diagnosis.fault(finding, format!("put that file back, or {}", again()));
            }
            return Some(Package { folder: dunce::canonicalize(&folder).unwrap_or(folder), manifest });
        }
    };
    diagnosis.fault(finding, remedy);
    None
}

/// Of two rows with one id dsh starts the later, and says nothing.
pub fn check_row(diagnosis: &mut Diagnosis, dsh_home: &Path, name: &str) {
    let profile = profiles::folder(dsh_home, name);
    let own = manifest(&profile).unwrap_or_default();
    let faults = diagnosis.faults();
    let inserted = |patch: &[Value]| {
        let inserts = patch.iter().filter_map(|row| row["insert"].as_array()).flatten();
        inserts.filter(|row| row["id"] == ROW_ID).any(|row| row["name"] != MODULE)
    };
    // dsh's own bundles lie inside its program, and have no such row.
    for bundle in bundles(&own).skip_while(|bundle| *bundle != PACKAGE).skip(1) {
        let folder = profile.join("node_modules").join(bundle);
        let other = manifest(&folder).unwrap_or_default();
        let mut patches =
            strings(&other["dsh"]["bundle"]["patch"]).filter_map(|file| read_patch(&folder.join(file)).ok());
        if patches.any(|patch| inserted(&patch)) {
            let finding = format!("the bundle {bundle} has a row {ROW_ID} too, and starts in place of ours");
            diagnosis.fault(finding, format!("run `dsh plugin --profile {name} remove {bundle}`"));
        }
    }
    for path in profiles::patch_files(dsh_home, name) {
        // A file that cannot be read is reported with the config.
        let patch = read_patch(&path).unwrap_or_default();
        let mut rows = rows_of(&patch).filter(|row| row["id"] == ROW_ID);
        let file = path.display();
        if inserted(&patch) {
            diagnosis
                .fault(format!("{file} inserts another plugin as {ROW_ID}"), "delete that row, or give it another id");
        } else if let Some(other) = rows.clone().filter_map(|row| row["name"].as_str()).find(|other| *other != MODULE) {
            let finding = format!("dsh passes over the row {ROW_ID} of {file}, because its name is {other}");
            diagnosis.fault(finding, "delete that row's `name`");
        } else if path.parent() == Some(dsh_home) && rows.any(|row| row.get("config").is_some()) {
            diagnosis.note(format!("{file} sets the config for every profile, so the settings page cannot change it"));
        }
    }
    if diagnosis.faults() == faults {
        diagnosis.ok(format!("the row {ROW_ID} is ours"));
    }
}
