//! The paths that a Claude Code plugin's manifest puts beside, or in place of, the usual ones.

use super::{Kind, Place, Project};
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
