//! From the table's rows to the files that are there.

use super::{
    Kind, Loads, Obstacle, Origin, Place, Project, Root, Scope, Tool, plugin,
    table::{self, Shape},
};
use crate::{
    failure::{ErrorCode, Result},
    files::{
        disk::{Listing, Node, Text},
        locate::Located,
        text::Fault,
    },
    message,
    message::Message,
};
use std::{
    collections::{HashMap, HashSet, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

/// Files and subfolders together, in one place.
const MAX_NAMES: usize = 5_000;
const SKILL_FILE: &str = "SKILL.md";
/// `GROUP/GROUP/NAME/SKILL.md`.
const MAX_SKILL_DEPTH: usize = 3;

/// A row of the table, where something is at its path.
#[derive(Debug, Clone)]
pub struct FoundPlace {
    pub place: &'static Place,
    pub path: PathBuf,
    pub origin: Origin,
    pub obstacle: Option<Obstacle>,
}

#[derive(Debug, Clone)]
pub struct SetupFile {
    pub place: &'static Place,
    /// Absolute, with links left as they are.
    pub path: PathBuf,
    /// Below the place's folder, with `/`: `frontend/component.md`. Of a place that is a file, its name.
    pub relative: String,
    pub origin: Origin,
    pub id: String,
    pub obstacle: Option<Obstacle>,
}

impl SetupFile {
    /// Whether the user wants it to load, whatever else may be wrong with it.
    pub fn is_chosen(&self, project: &Project) -> bool {
        let is_in_use = project.loads(self.place) && !project.is_unused_plugin(&self.origin);
        self.place.loads == Loads::Always || (is_in_use && !project.is_switched_off(&self.id))
    }
}

impl Project<'_> {
    /// Every file of a kind, the one that wins first, each with what keeps it from loading.
    pub fn files(&self, kind: Kind) -> Vec<SetupFile> {
        self.files_in(self.places(kind, |_| true))
    }

    /// [`Self::files`] without a look at the places that the user has not said yes to. Some may still have an obstacle.
    pub fn chosen_files(&self, kind: Kind) -> Vec<SetupFile> {
        let mut places = self.places(kind, |place| self.loads(place));
        places.retain(|found| !self.is_unused_plugin(&found.origin));
        self.files_in(places)
    }

    /// The places that exist, for a feature that walks a folder itself.
    pub fn places(&self, kind: Kind, is_wanted: impl Fn(&Place) -> bool) -> Vec<FoundPlace> {
        let mut all = Vec::new();
        for place in table::places(kind).filter(|place| is_wanted(place)) {
            for origin in self.origins(place) {
                self.add_found(place, &origin, &mut all);
            }
        }
        all
    }

    /// The places that exist in a folder of the project other than [`Self::folders`].
    pub fn places_in(&self, kind: Kind, folder: &Path) -> Vec<FoundPlace> {
        let mut all = Vec::new();
        for place in table::places(kind).filter(|place| place.root == Root::Project) {
            let origin = Origin { tool: place.tool, scope: Scope::Project, folder: folder.to_owned() };
            self.add_found(place, &origin, &mut all);
        }
        all
    }

    /// dsh's own places at the project's root and in its home, where new files go. They need not exist.
    pub fn own_places(&self, kind: Kind) -> Vec<FoundPlace> {
        let mut own: Vec<FoundPlace> = Vec::new();
        for place in table::places(kind).filter(|place| place.tool == Tool::Dsh) {
            let Some(origin) = self.origins(place).pop() else { continue };
            let Some(path) = self.paths_of(place, &origin).unwrap_or_default().pop() else { continue };
            // A project that holds dsh's home has no folder of its own.
            own.retain(|earlier| self.locator.resolve(&earlier.path) != self.locator.resolve(&path));
            own.push(FoundPlace { place, path, origin, obstacle: None });
        }
        own
    }

    /// Every path that could hold a kind under the user's choices, whether or not something is there. For a kind that
    /// plugins bring, also the files that say which plugins are enabled.
    pub fn candidate_paths(&self, kind: Kind) -> Vec<PathBuf> {
        let mut paths = self.paths_of_chosen(table::places(kind));
        if table::places(kind).any(|place| place.root == Root::Plugin) {
            let settings = self.settings_paths().into_iter().filter(|path| !paths.contains(path));
            paths.extend(settings.collect::<Vec<_>>());
        }
        paths
    }

    pub(super) fn paths_of_chosen(&self, places: impl Iterator<Item = &'static Place>) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for place in places.filter(|place| self.loads(place)) {
            for origin in self.origins(place).into_iter().filter(|origin| !self.is_unused_plugin(origin)) {
                paths.extend(self.paths_of(place, &origin).unwrap_or_default());
            }
        }
        paths
    }

    fn origins(&self, place: &Place) -> Vec<Origin> {
        let (scope, folders): (_, Vec<&PathBuf>) = match place.root {
            Root::Project => (Scope::Project, self.folders.iter().collect()),
            Root::DshHome => (Scope::Personal, vec![&self.user.dsh_home]),
            Root::Home => (Scope::Personal, self.user.home.iter().collect()),
            Root::Plugin => (Scope::Plugin, self.plugin_folders()),
        };
        folders.into_iter().map(|folder| Origin { tool: place.tool, scope, folder: folder.clone() }).collect()
    }

    fn paths_of(&self, place: &Place, origin: &Origin) -> Result<Vec<PathBuf>> {
        match place.root {
            Root::Plugin => plugin::paths_of(self, &origin.folder, place),
            _ => Ok(vec![place.path.split('/').fold(origin.folder.clone(), |path, name| path.join(name))]),
        }
    }

    fn add_found(&self, place: &'static Place, origin: &Origin, all: &mut Vec<FoundPlace>) {
        let found = |path, obstacle| FoundPlace { place, path, origin: origin.clone(), obstacle };
        let paths = self.paths_of(place, origin).unwrap_or_else(|failure| {
            all.push(found(origin.folder.join(plugin::MANIFEST), Some(Obstacle::Broken(failure.message))));
            Vec::new()
        });
        for path in paths {
            match self.admit(origin, &path) {
                Err(failure) if failure.code == ErrorCode::Missing => {}
                Err(failure) => all.push(found(path, Some(Obstacle::Broken(failure.message)))),
                Ok(_) if place.loads == Loads::Never => {
                    all.push(found(path, Some(unsupported(place.kind, place.tool))))
                }
                Ok(_) if !self.loads(place) || self.is_unused_plugin(origin) => {
                    all.push(found(path, Some(Obstacle::Unused)))
                }
                Ok(_) => all.push(found(path, None)),
            }
        }
    }

    /// A file's text, if the project boundary allows it.
    pub fn read(&self, file: &SetupFile, cap: u64) -> Result<Arc<Text>> {
        let located = self.admit(&file.origin, &file.path)?;
        let Node::File(stamp) = located.node else { return Err(Fault::NotRegular.at(&file.path)) };
        self.locator.disk.read(&located.real, stamp, cap).map_err(|fault| fault.at(&file.path))
    }

    fn admit(&self, origin: &Origin, path: &Path) -> Result<Located> {
        let located = self.locator.folder(path).map_err(|fault| fault.at(path))?;
        let admitted = match origin.scope {
            Scope::Plugin if !located.links.is_empty() => self.boundary.check(&origin.folder, &located.real),
            _ => self.boundary.admit(&located),
        };
        admitted.map_err(|breach| breach.at(path))?;
        Ok(located)
    }

    /// The files of some of the [`Self::places`].
    pub fn files_in(&self, places: Vec<FoundPlace>) -> Vec<SetupFile> {
        let mut files = Vec::new();
        let mut first_by_real_path = HashMap::new();
        for found in places {
            for (path, relative, located) in self.walk(&found) {
                let id = self.id_of(found.place.kind, &path, None);
                let obstacle = match located {
                    Err(problem) => Some(Obstacle::Broken(problem)),
                    Ok(_) if found.obstacle.is_some() => found.obstacle.clone(),
                    Ok(_) if found.place.loads != Loads::Always && self.is_switched_off(&id) => {
                        Some(Obstacle::SwitchedOff)
                    }
                    Ok(located) => {
                        let first = first_by_real_path.entry(located.real).or_insert_with(|| path.clone());
                        if *first == path { None } else { Some(Obstacle::Duplicate(first.clone())) }
                    }
                };
                files.push(SetupFile {
                    place: found.place,
                    path,
                    relative,
                    origin: found.origin.clone(),
                    id,
                    obstacle,
                });
            }
        }
        files
    }

    /// Each file's path, its path below the place, and where it leads or why it cannot be used.
    fn walk(&self, found: &FoundPlace) -> Vec<(PathBuf, String, Result<Located, Message>)> {
        let name = found.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let top = match (&found.obstacle, self.admit(&found.origin, &found.path)) {
            (Some(Obstacle::Broken(problem)), _) => return vec![(found.path.clone(), name, Err(problem.clone()))],
            (_, Ok(top)) if top.is_folder() && found.place.shape != Shape::File => top,
            (_, other) => return vec![(found.path.clone(), name, other.map_err(|failure| failure.message))],
        };
        let mut files = Vec::new();
        let mut entered = HashSet::from([top.real.clone()]);
        let mut waiting = VecDeque::from([(found.path.clone(), String::new(), top)]);
        let mut names_seen = 0;
        while let Some((folder, prefix, located)) = waiting.pop_front() {
            let Node::Folder(stamp) = located.node else { continue };
            let listing = match self.locator.disk.list(&located.real, stamp) {
                Ok(listing) => listing,
                Err(fault) => {
                    files.push((folder.clone(), prefix, Err(fault.at(&folder).message)));
                    continue;
                }
            };
            names_seen += listing.count();
            if names_seen > MAX_NAMES {
                let problem = message!(
                    "holds more than {MAX_NAMES} files and folders, so none of them is used",
                    "包含超过 {MAX_NAMES} 个文件和文件夹，因此都不会被使用"
                );
                return vec![(found.path.clone(), name, Err(problem))];
            }
            let is_top = prefix.is_empty();
            let enters_subfolders = found.place.shape.enters_subfolders(&prefix, &listing);
            for name in listing.names().filter(|name| !name.starts_with('.')) {
                let (path, relative) = (folder.join(name), format!("{prefix}{name}"));
                match self.admit(&found.origin, &path) {
                    Ok(inner) if inner.is_folder() => {
                        let is_new = entered.insert(inner.real.clone());
                        if is_new && enters_subfolders {
                            waiting.push_back((path, format!("{relative}/"), inner));
                        }
                    }
                    // A link that is refused may be a folder of items, so its name says nothing.
                    Err(failure) if failure.code == ErrorCode::OutsideProject && is_top => {
                        files.push((path, relative, Err(failure.message)));
                    }
                    other if found.place.shape.takes(name, is_top) => {
                        files.push((path, relative, other.map_err(|failure| failure.message)));
                    }
                    _ => {}
                }
            }
        }
        files.sort_by(|one, other| one.1.cmp(&other.1));
        files
    }
}

impl Shape {
    /// A folder of skills may hold groups, which are folders without a skill's file. A skill's own are never entered.
    fn enters_subfolders(self, prefix: &str, listing: &Listing) -> bool {
        let is_group = || {
            prefix.matches('/').count() < MAX_SKILL_DEPTH
                && !prefix.ends_with("node_modules/")
                && !listing.names().any(|name| name.eq_ignore_ascii_case(SKILL_FILE))
        };
        matches!(self, Self::Tree(_)) || (self == Self::Skills && (prefix.is_empty() || is_group()))
    }

    fn takes(self, name: &str, is_top: bool) -> bool {
        let lower = name.to_lowercase();
        match self {
            Self::File => false,
            Self::Folder(endings) | Self::Tree(endings) => {
                endings.is_empty() || endings.iter().any(|ending| lower.ends_with(ending))
            }
            Self::Skills if is_top => lower.ends_with(".md") && lower != "readme.md",
            Self::Skills => name.eq_ignore_ascii_case(SKILL_FILE),
        }
    }
}

/// Why we do not read what a tool keeps of one kind.
pub fn unsupported(kind: Kind, tool: Tool) -> Obstacle {
    Obstacle::Unsupported(match kind {
        Kind::Hooks => message!(
            "{tool:?}'s hooks have other events and answers than Claude Code's, and are not run; rewrite them in .dsh/hooks.json",
            "{tool:?} 的钩子在事件和应答上与 Claude Code 的不同，不会运行；请在 .dsh/hooks.json 中改写"
        ),
        Kind::Agent => message!(
            "{tool:?}'s agents name tools that dsh does not have; only .claude/agents is read",
            "{tool:?} 的代理所用的工具在 dsh 中不存在；只会读取 .claude/agents"
        ),
        Kind::Mcp => message!(
            "{tool:?}'s settings are not read; list their servers in .mcp.json",
            "不会读取 {tool:?} 的设置；请把其中的服务器写入 .mcp.json"
        ),
        Kind::Permissions => message!(
            "{tool:?}'s list is not enforced; add its entries to \"deny\" in .claude/settings.json",
            "不会执行 {tool:?} 的这份列表；请把其中的条目加入 .claude/settings.json 的 \"deny\""
        ),
        _ => message!(
            "{tool:?}'s settings are not read; only .claude/settings.json is",
            "不会读取 {tool:?} 的设置；只会读取 .claude/settings.json"
        ),
    })
}
