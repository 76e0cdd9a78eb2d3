//! A profile's config, and every file that it lists.

use super::Diagnosis;
use crate::{
    dsh::workspaces,
    failure::ErrorCode,
    files::{disk::LiveDisk, paths::UserFolders},
    inject::{Injector, explain::InjectFile, situation::Situation},
    rules::{
        SessionFacts,
        config::{Audience, InjectConfig},
        config_file::{ROW_ID, Settings},
        reason::Reason,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

const REMEDY: &str = "correct it; dsh does not start with broken YAML, and with a wrong value it leaves the injector out. \
    A new profile's file holds `[]`, which your rows must replace";

pub fn check(diagnosis: &mut Diagnosis, places: &UserFolders, profile: &str, folder: &Path) {
    let Settings { config, is_disabled, file, .. } = match Settings::from_profile(&places.dsh_home, profile) {
        Ok(settings) => settings,
        Err(failure) if failure.code == ErrorCode::Scripted => {
            return diagnosis.note(format!("the files are not checked: {failure}"));
        }
        Err(failure) => {
            return diagnosis.fault(failure.to_string(), REMEDY);
        }
    };
    if is_disabled {
        diagnosis
            .fault(format!("the row {ROW_ID} is switched off"), "switch it on under Plugins, or delete its `disabled`");
    }
    let Some(file) = file.filter(|_| config.project_rules || !config.entries.is_empty()) else {
        return diagnosis.note("no file is listed yet".into());
    };
    diagnosis.ok(format!("the config in {} is valid", file.display()));
    config.warnings().into_iter().for_each(|warning| diagnosis.note(warning.to_string()));

    let known = workspaces::all(&places.dsh_home).unwrap_or_default();
    for (index, entry) in config.entries.iter().enumerate().filter(|(_, entry)| entry.enabled) {
        let Some(id) = entry.workspace() else { continue };
        if profile == "headless" {
            diagnosis.fault(
                format!("entries[{index}] is for one workspace, and dsh headless has none"),
                "use `when.under` in place of `workspaceId`",
            );
        } else if !known.iter().any(|(known, _)| known == id) {
            diagnosis.fault(
                format!("entries[{index}] is for the workspace {id}, which dsh does not have"),
                "choose its workspace again on the settings page",
            );
        }
    }

    let (injector, disk) = (Injector::new(places.clone()), LiveDisk::default());
    let here = (!known.iter().any(|(_, path)| path == folder)).then(|| (None, folder.to_owned()));
    let others = known.into_iter().filter(|(_, path)| path.is_dir()).map(|(id, path)| (Some(id), path));
    let config = unfiltered(config);
    let mut files = Vec::new();
    for (workspace_id, cwd) in here.into_iter().chain(others) {
        let session = SessionFacts { cwd: Some(cwd), workspace_id, ..SessionFacts::default() };
        let situation =
            Situation { config: config.clone().into(), session, turn: 1, starts_turn: true, ..Situation::default() };
        files.extend(injector.decide(&disk, &situation, |decision| decision.explain().files).unwrap_or_default());
    }
    report(diagnosis, &files);
}

/// So that a file for another model, preset or audience is read too.
fn unfiltered(mut config: InjectConfig) -> InjectConfig {
    for entry in &mut config.entries {
        entry.audience = Audience::All;
        (entry.when.models, entry.when.presets) = Default::default();
    }
    config
}

fn report(diagnosis: &mut Diagnosis, files: &[InjectFile]) {
    // One list serves many workspaces, so a relative path need only exist in one of them.
    let is_absent =
        |file: &InjectFile| file.imported_by.is_none() && matches!(file.why, Some(Reason::Missing | Reason::NoMatch));
    let found = files.iter().filter(|file| !is_absent(file) && (file.bytes > 0 || file.is_fault));
    let found_entries: HashSet<_> = found.map(|file| file.entry).collect();
    let mut told_absent = HashSet::new();
    let is_told = |file: &&InjectFile| {
        !is_absent(file) || (!found_entries.contains(&file.entry) && told_absent.insert(file.entry))
    };
    let faults = files.iter().filter(|file| file.is_fault).filter(is_told);
    let faults: BTreeMap<_, _> = faults.filter_map(|file| Some((&file.path, file.why.as_ref()?))).collect();
    for (path, reason) in faults {
        diagnosis.fault(format!("{path}: {reason}"), remedy(reason));
    }
    let warnings =
        files.iter().flat_map(|file| file.warnings.iter().map(|warning| format!("{}: {warning}", file.path)));
    warnings.collect::<BTreeSet<_>>().into_iter().for_each(|warning| diagnosis.note(warning.to_string()));
    let sound: HashSet<_> =
        files.iter().filter(|file| file.bytes > 0 && !file.is_fault).map(|file| &file.path).collect();
    diagnosis.ok(format!("files that can be sent: {}; `dsh-sidecar explain` lists them for one folder", sound.len()));
}

fn remedy(reason: &Reason) -> &'static str {
    match reason {
        Reason::Missing | Reason::NoMatch => {
            "correct the path, or create the file; a relative path was tried in --cwd and in every workspace"
        }
        Reason::TooLarge { .. } => "shorten or split the file, or raise maxFileBytes",
        Reason::OverTotal { .. } => "list fewer files in this mode, or raise maxTotalBytes",
        Reason::Undecodable => "save the file as UTF-8",
        Reason::Outside { .. } => "add the target's folder to allowedRoots, or copy the file into the project",
        Reason::Secret { .. } => "remove the link or import; only a path typed in full sends such a file",
        Reason::TooManyFiles { .. } | Reason::TooManyNames { .. } => "name a deeper folder or a narrower glob",
        Reason::TooDeep { .. } => "import the file from nearer the top",
        Reason::BadGlob { .. } => "correct the glob",
        Reason::BadHeader { .. } => "correct that line of the header",
        Reason::NotBareName => "give only the file's name, or choose another mode",
        _ => "make it a regular file that you may read",
    }
}
