//! The command folders with their files, and which file each name stands for.

use super::{
    file::{CommandFile, MAX_BYTES},
    inserts,
    template::Dialect,
};
use crate::{
    dsh,
    failure::{ErrorCode, Failure, Result},
    files::text,
    message,
    message::Message,
    project::{FoundPlace, Item, Kind, Obstacle, Origin, Place, Project, Scope, SetupFile, Tool},
    tokens,
};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub const MAX_FILES: usize = 1000;

pub struct FoundFolder {
    pub path: PathBuf,
    pub origin: Origin,
    place: &'static Place,
    /// The project's or the personal folder of this plugin, which the Commands tab edits.
    pub is_own: bool,
    /// Sorted by name.
    pub commands: Vec<SlashCommand>,
    /// Files in subfolders of our own folders that do not say `dialect: claude`, and so are no commands.
    pub unread: Vec<String>,
    /// Why the folder as a whole cannot be used.
    pub failure: Option<Failure>,
}

pub struct SlashCommand {
    pub name: String,
    /// As Claude Code calls it: `git:commit`, and a plugin's `PLUGIN:NAME`.
    pub claude_name: String,
    pub source: SetupFile,
    pub file: Result<CommandFile>,
    /// Its line in the project's list, with the reason if it cannot be sent.
    pub item: Item,
    pub claim: NameClaim,
}

/// What became of a file's claim to its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameClaim {
    /// A file that is broken or untrusted holds its name too, so that sending it says why and nothing else is sent.
    Holds,
    /// It is switched off or unused, or its name is not valid.
    None,
    LostToFile,
    LostToDsh,
}

impl FoundFolder {
    pub fn scope(&self) -> Scope {
        self.origin.scope
    }
}

/// In the order in which they win a name. Our own two folders come first, and are listed even if they do not exist.
pub fn read(project: &Project, taken: &[String]) -> Vec<FoundFolder> {
    let own = project.own_places(Kind::Command);
    let mut others = project.places(Kind::Command, |_| true);
    others.retain(|found| !own.iter().any(|own| own.path == found.path));
    let mut folders: Vec<_> = own.into_iter().map(|found| read_folder(project, found, true)).collect();
    folders.extend(others.into_iter().map(|found| read_folder(project, found, false)));

    let mut holders: HashMap<String, PathBuf> = HashMap::new();
    let mut by_real_path: HashMap<PathBuf, PathBuf> = HashMap::new();
    for command in folders.iter_mut().flat_map(|folder| &mut folder.commands) {
        if command.claim == NameClaim::None {
            continue;
        }
        let real = project.locator.resolve(&command.source.path);
        // In our own folders, a link under another name is an alias.
        let same_file = by_real_path.get(&real).filter(|_| command.source.origin.tool != Tool::Dsh);
        // Claude Code has a plugin's commands under the plugin's name, so there they clash with nothing.
        let is_held = taken.contains(&command.name) || holders.contains_key(&command.name);
        if is_held && command.source.origin.scope == Scope::Plugin && same_file.is_none() {
            command.name = to_dsh_name(&command.claude_name);
            command.item.name = Some(format!("/{}", command.name));
        }
        if taken.contains(&command.name) {
            command.lose(NameClaim::LostToDsh, Obstacle::Excluded(name_is_taken()));
        } else if let Some(holder) = holders.get(&command.name).or(same_file) {
            command.lose(NameClaim::LostToFile, Obstacle::Duplicate(holder.clone()));
        } else {
            holders.insert(command.name.clone(), command.source.path.clone());
            by_real_path.entry(real).or_insert_with(|| command.source.path.clone());
        }
    }
    folders
}

/// The commands' lines in the project's list.
pub fn survey(project: &Project) -> Vec<Item> {
    let built_in = dsh::commands::BUILT_IN.map(str::to_owned);
    let mut items = Vec::new();
    for folder in read(project, &built_in) {
        items.extend(folder.commands.into_iter().map(|command| command.item));
        if let Some(failure) = folder.failure {
            let FoundFolder { place, path, origin, .. } = folder;
            let (id, obstacle) = (project.id_of(Kind::Command, &path, None), Some(Obstacle::Broken(failure.message)));
            items.push(Item::of(&SetupFile { place, path, relative: String::new(), origin, id, obstacle }));
        }
    }
    items
}

fn name_is_taken() -> Message {
    message!("not offered, because dsh or another plugin has this name", "未提供，因为 dsh 或其他插件已有同名命令")
}

fn read_folder(project: &Project, found: FoundPlace, is_own: bool) -> FoundFolder {
    let (path, origin) = (found.path.clone(), found.origin.clone());
    let mut folder = FoundFolder {
        path,
        origin,
        place: found.place,
        is_own,
        commands: Vec::new(),
        unread: Vec::new(),
        failure: None,
    };
    if let Err(breach) = project.boundary.admit_path(&folder.path) {
        folder.failure = Some(breach.at(&folder.path));
        return folder;
    }
    if project.locator.folder(&folder.path).is_err_and(|fault| fault == text::Fault::Missing) {
        return folder;
    }
    let sources = project.files_in(vec![found]);
    if sources.iter().filter(|source| !is_own || !source.relative.contains('/')).count() > MAX_FILES {
        folder.failure = Some(too_many(&folder.path));
        return folder;
    }
    for source in sources {
        if let (Some(Obstacle::Broken(problem)), true) = (&source.obstacle, source.path == folder.path) {
            folder.failure = Some(Failure::new(ErrorCode::Unreadable, problem.clone()));
            continue;
        }
        let file = project.read(&source, MAX_BYTES).and_then(|text| CommandFile::usable(&text.content, &source));
        let has_our_syntax =
            source.origin.tool == Tool::Dsh && !file.as_ref().is_ok_and(|file| file.dialect != Dialect::Dsh);
        if has_our_syntax && source.relative.contains('/') {
            folder.unread.push(source.relative);
        } else {
            folder.commands.push(SlashCommand::new(project, source, file, has_our_syntax));
        }
    }
    folder.commands.sort_by(|one, other| one.name.cmp(&other.name));
    if is_own {
        refuse_equal_names(&mut folder);
    }
    folder
}

/// `Review.md` beside `review.md`: picking one would hide the other's edits.
fn refuse_equal_names(folder: &mut FoundFolder) {
    for same in folder.commands.chunk_by_mut(|one, other| one.name == other.name).filter(|same| same.len() > 1) {
        let (path, one, other) = (folder.path.display(), &same[0].source.relative, &same[1].source.relative);
        let problem = message!(
            "{path}: {one} and {other} are one command; rename one",
            "{path}：{one} 和 {other} 是同一个命令；请给其中一个改名"
        );
        for command in same {
            command.item.obstacle = Some(Obstacle::Broken(problem.clone()));
            command.file = Err(Failure::new(ErrorCode::Malformed, problem.clone()));
        }
    }
}

impl SlashCommand {
    fn new(project: &Project, source: SetupFile, file: Result<CommandFile>, has_our_syntax: bool) -> Self {
        let stem = stem_of(&source.relative);
        let plugin = project.plugin_name(&source.origin).map(|plugin| plugin + ":");
        let claude_name = plugin.unwrap_or_default() + &stem.replace('/', ":");
        let name = match file.as_ref().ok().and_then(|file| file.name.as_deref()) {
            Some(name) => to_dsh_name(name),
            None if has_our_syntax => stem,
            None => to_dsh_name(&stem),
        };
        let mut item = Item::of(&source);
        // Duplicates are settled once all folders are read.
        item.obstacle.take_if(|obstacle| matches!(obstacle, Obstacle::Duplicate(_)));
        item.name = Some(format!("/{name}"));
        let is_wanted = source.is_chosen(project) && file.as_ref().map_or(true, |file| file.enabled);
        let named = check_name(&name);
        let claim = if is_wanted && named.is_ok() { NameClaim::Holds } else { NameClaim::None };

        let file = named.and(file);
        match &file {
            Err(failure) => item.refuse(Obstacle::Broken(failure.message.clone())),
            Ok(file) if !file.enabled => {
                item.refuse(Obstacle::Excluded(message!("switched off in its header", "已在文件头中关闭")));
            }
            Ok(file) => {
                item.tokens_on_demand = tokens::estimate(&file.template);
                item.note = Message::join(&file.warnings);
                if let Some(program) = inserts::program(project, &item, file) {
                    item.runs(program);
                }
            }
        }
        let mut command = Self { name, claude_name, source, file, item, claim };
        if let Some(file) = command.file_for_model().filter(|file| file.conduct.paths.is_empty()) {
            command.item.tokens = catalog_tokens(&command.name, &file.catalog_text());
        }
        command
    }

    /// Only Claude Code lets the model call a command, so other tools' commands are not written for that.
    pub fn file_for_model(&self) -> Option<&CommandFile> {
        let is_claudes = self.source.origin.tool == Tool::Claude;
        self.file.as_ref().ok().filter(|file| is_claudes && !file.conduct.is_hidden_from_model)
    }

    /// Whether the user's `/name` stands for this file.
    pub fn is_in_menu(&self) -> bool {
        self.claim == NameClaim::Holds && !self.file.as_ref().is_ok_and(|file| file.conduct.is_hidden_from_user)
    }

    fn lose(&mut self, claim: NameClaim, obstacle: Obstacle) {
        self.claim = claim;
        if self.file.is_ok() {
            self.item.obstacle = Some(obstacle);
        }
    }
}

/// An estimate for a skill's or a command's line in the list that the model is given.
pub fn catalog_tokens(name: &str, description: &str) -> u64 {
    tokens::estimate(&format!("- `{name}`: {description}\n"))
}

/// `Git/Commit.prompt.md` gives `git/commit`.
pub fn stem_of(relative: &str) -> String {
    let lower = relative.to_lowercase();
    let stem = [".prompt.md", ".md", ".mdc", ".toml"].iter().find_map(|ending| lower.strip_suffix(ending));
    stem.unwrap_or(&lower).trim().to_owned()
}

/// Fits another tool's name to dsh's rule: `git:commit` becomes `git-commit`, and `01.plan` becomes `cmd-01-plan`.
pub fn to_dsh_name(name: &str) -> String {
    let lower = name.to_lowercase();
    // Leaving out letters would give unrelated commands one name, so such a name stays and is refused.
    if check_name(&lower).is_ok() || lower.chars().any(|c| c.is_alphabetic() && !c.is_ascii()) {
        return lower;
    }
    let slug = text::slug(&lower);
    if slug.starts_with(|c: char| c.is_ascii_lowercase()) || slug.is_empty() { slug } else { format!("cmd-{slug}") }
}

/// Applies dsh's rule for the names of commands.
pub fn check_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_lowercase());
    if starts_well && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-')) {
        return Ok(());
    }
    let problem = message!(
        "\"{name}\" cannot be a command: a name starts with a letter from a to z, and goes on with those, digits, - and _",
        "“{name}”不能作为命令：名称须以字母 a 到 z 开头，其后只能是这些字母、数字、- 和 _"
    );
    Err(Failure::new(ErrorCode::InvalidName, problem))
}

pub fn too_many(folder: &Path) -> Failure {
    let path = folder.display();
    let problem = message!("{path}: over the limit of {MAX_FILES} commands", "{path}：超过了 {MAX_FILES} 个命令的上限");
    Failure::new(ErrorCode::TooLarge, problem)
}
