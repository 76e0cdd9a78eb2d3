//! A look at the whole project, which only an explanation needs: its rule folders, and globs that match nothing.

use super::report::UnloadedFolder;
use crate::{
    files::{paths, spelling},
    git::walk,
    inject::{Decision, inputs::Inputs, triggers},
    message,
    message::Message,
    pattern::glob::Glob,
    rules::{RuleFolder, config::InjectMode, sources},
};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

#[derive(Default)]
pub struct Survey {
    root: PathBuf,
    /// From the root, sorted. `None` when they are not known.
    files: Option<Vec<String>>,
    /// The paths joined into one text, and the offset at which each ends, so that one search covers all.
    joined: (String, Vec<usize>),
    rule_folders: Vec<RuleFolder>,
    pub warning: Option<Message>,
}

impl Survey {
    pub fn new(inputs: &Inputs) -> Self {
        let Some(root) = inputs.boundary.project.clone() else { return Self::default() };
        let walked = walk::project_files(inputs.locator, &root);
        let warning = walked.as_ref().err().map(|_| {
            message!(
                "{root} is too large to search for nested rule folders and for globs that match nothing",
                "{root} 过大，未查找嵌套的规则文件夹和没有匹配的通配符",
                root = root.display()
            )
        });
        let files: Option<Vec<String>> = walked.ok();

        // The folders above the session are asked for by name, since one may be a link.
        let own = inputs.start.iter().flat_map(|start| inputs.chain_to(start));
        let own = own.flat_map(|holder| RuleFolder::places().map(|place| holder.join(place.path)));
        let own = own.filter(|folder| inputs.locator.locate(folder).is_ok());
        let hidden = files.iter().flatten().filter(|file| file.starts_with('.') || file.contains("/."));
        let mut seen = HashSet::new();
        let rule_folders = own.chain(hidden.map(|file| root.join(file))).filter_map(|path| RuleFolder::of(&path));
        let rule_folders =
            rule_folders.filter(|folder| folder.holder.starts_with(&root) && seen.insert(folder.path())).collect();
        let mut joined = (String::new(), Vec::new());
        for file in files.iter().flatten() {
            joined.0.extend([&*spelling::folded(file), "\0"]);
            joined.1.push(joined.0.len());
        }
        Self { root, files, joined, rule_folders, warning }
    }

    pub fn holders(&self) -> Vec<PathBuf> {
        self.rule_folders.iter().map(|folder| folder.holder.clone()).collect()
    }

    /// The rule folders that no entry names, not even one that is switched off. An entry for one rule does not count.
    pub fn unloaded_folders(&self, inputs: &Inputs) -> Vec<UnloadedFolder> {
        let config = &inputs.situation.config;
        let workspace = inputs.situation.session.workspace_id.as_deref();
        let entries =
            config.entries.iter().filter(|entry| entry.workspace().is_none_or(|wanted| Some(wanted) == workspace));
        let typed = entries.filter_map(|entry| entry.target()).filter(|(_, mode)| *mode != InjectMode::Agents);
        let named: Vec<_> = typed
            .filter_map(|(path, _)| whole_folder(&paths::tidy(&paths::expand_home(path, inputs.home()))))
            .collect();
        let is_named = |folder: &RuleFolder| {
            named.iter().filter(|named| named.dialect == folder.dialect).any(|named| {
                let spelled = named.holder.to_string_lossy();
                let holder = inputs.start.as_deref().unwrap_or(&self.root).join(&named.holder);
                spelled.is_empty()
                    || spelled.contains('*')
                    || inputs.locator.resolve(&paths::tidy(&holder)) == folder.holder
            })
        };
        let project = inputs.project();
        let is_loaded = |folder: &RuleFolder| sources::is_in_use(&project, config, folder.place);
        let unloaded = self.rule_folders.iter().filter(|folder| !is_loaded(folder) && !is_named(folder));
        let describe = |folder: &RuleFolder| {
            let entry = folder.place.path;
            UnloadedFolder { path: folder.holder.join(entry), entry, dialect: folder.dialect }
        };
        unloaded.map(describe).collect()
    }

    /// A warning for each glob that matches no file of the project.
    pub fn idle_globs(&self, decision: &Decision) -> Vec<Message> {
        let (mut warnings, mut verdicts, mut told) = (Vec::new(), HashMap::new(), HashSet::new());
        for source in decision.selection.choices.iter().map(|choice| choice.source) {
            for gate in triggers::gates(decision.inputs, source).filter(|_| source.refusal.is_none()) {
                let Some(base) = gate.base else { continue };
                let dialect = gate.is_header().then(|| source.scope.as_ref().map(|scope| scope.dialect));
                for glob in gate.globs.iter().filter(|glob| !glob.is_exclusion) {
                    let is_idle =
                        *verdicts.entry((base, &glob.typed, dialect)).or_insert_with(|| self.is_idle(base, glob));
                    let owner = match source.origin.entry.filter(|_| !gate.is_header()) {
                        _ if !is_idle => continue,
                        Some(index) => format!("entries[{index}].when.files"),
                        None => source.path.clone(),
                    };
                    let warning = message!(
                        "{owner}: the glob {glob} matches no file under {base}",
                        "{owner}：通配符 {glob} 在 {base} 下没有匹配的文件",
                        glob = glob.typed,
                        base = base.display()
                    );
                    if told.insert(warning.clone()) {
                        warnings.push(warning);
                    }
                }
            }
        }
        warnings
    }

    fn is_idle(&self, base: &Path, glob: &Glob) -> bool {
        let (Some(files), Ok(below)) = (&self.files, base.strip_prefix(&self.root)) else { return false };
        let prefix: String = below.iter().map(|name| format!("{}/", name.to_string_lossy())).collect();
        let reaches_outside = glob.typed.starts_with("~/") || Path::new(&glob.typed).is_absolute();
        let (text, ends) = &self.joined;
        let finder = memchr::memmem::Finder::new(&glob.literal);
        let mut next = files.partition_point(|file| *file < prefix);
        // Trying every glob on every file would take minutes in a large project.
        let mut candidates = std::iter::from_fn(|| {
            let start = next.checked_sub(1).map_or(0, |before| ends[before]);
            let hit = start + finder.find(&text.as_bytes()[start..])?;
            next = ends.partition_point(|&end| end <= hit) + 1;
            files.get(next - 1)?.strip_prefix(&prefix)
        });
        !reaches_outside && !candidates.any(|file| glob.matches(file))
    }
}

/// The rule folder that an entry's path stands for: the folder itself, or a glob for all in it, such as `rules/*.md`.
fn whole_folder(path: &Path) -> Option<RuleFolder> {
    let folder = RuleFolder::of(path)?;
    let mut below = path.components().skip(folder.path().components().count());
    below.all(|name| name.as_os_str().as_encoded_bytes().starts_with(b"*")).then_some(folder)
}
