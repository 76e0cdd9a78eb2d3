//! The paths that a Claude Code plugin's manifest puts beside, or in place of, the usual ones.

use super::{Kind, Origin, Place, Project, Scope};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::Node, json, paths, text::Fault},
    message,
};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// Where `plugin` keeps the files of one row. Hooks and servers that are written into the manifest give the manifest.
pub fn paths_of(project: &Project, plugin: &Path, place: &Place) -> Result<Vec<PathBuf>> {
    let (key, replaces_usual) = match place.kind {
        Kind::Command => ("commands", true),
        Kind::Agent => ("agents", true),
        Kind::Skill => ("skills", false),
        Kind::Hooks => ("hooks", false),
        _ => ("mcpServers", false),
    };
    let manifest = plugin.join(MANIFEST);
    let usual = paths::tidy(&plugin.join(place.path));
    let listed = match read(project, &manifest)?.remove(key) {
        None | Some(Value::Null) => return Ok(vec![usual]),
        Some(Value::Array(listed)) => listed,
        Some(one) => vec![one],
    };
    let mut found = if replaces_usual { Vec::new() } else { vec![usual] };
    for value in listed {
        let path = match value.as_str() {
            Some(relative) => paths::tidy(&plugin.join(relative.trim())),
            None => manifest.clone(),
        };
        if !path.starts_with(plugin) {
            let problem = message!("\"{key}\" leads out of the plugin's folder", "\"{key}\" 指向了插件文件夹之外");
            return Err(Failure::new(ErrorCode::OutsideProject, problem));
        }
        if !found.contains(&path) {
            found.push(path);
        }
    }
    Ok(found)
}

impl Project<'_> {
    /// What Claude Code puts before the names of a plugin's commands, skills and agents, as in `/PLUGIN:NAME`.
    pub fn plugin_name(&self, origin: &Origin) -> Option<String> {
        let folder = Some(&origin.folder).filter(|_| origin.scope == Scope::Plugin)?;
        let named = read(self, &folder.join(MANIFEST)).ok().and_then(|mut manifest| manifest.remove("name"));
        // An installed copy's folder is named after its version.
        let enabled = self.entry_that_enables(origin).and_then(|entry| entry.name.as_ref()?.split('@').next());
        Some(named.as_ref().and_then(Value::as_str).or(enabled).or(folder.file_name()?.to_str())?.to_owned())
    }
}

/// A file that is not there is an empty object.
pub(super) fn read(project: &Project, manifest: &Path) -> Result<json::Object> {
    let text = project.locator.folder(manifest).and_then(|file| match file.node {
        Node::File(stamp) => project.locator.disk.read(&file.real, stamp, MAX_MANIFEST_BYTES),
        _ => Err(Fault::NotRegular),
    });
    match text {
        Ok(text) => json::parse(&text.content, manifest.display()),
        Err(Fault::Missing) => Ok(json::Object::new()),
        Err(fault) => Err(fault.at(manifest)),
    }
}

pub fn is_plugin(folder: &Path) -> bool {
    let usual = super::table::PLACES.iter().filter(|place| place.root == super::Root::Plugin).map(|place| place.path);
    usual.chain([MANIFEST]).any(|path| folder.join(path).exists())
}
