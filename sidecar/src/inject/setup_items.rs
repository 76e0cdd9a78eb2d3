//! A project's rules and instruction files, as items of its setup list.

use super::applies;
use crate::{
    files::text,
    git::{
        ignore::IgnoreRules,
        walk::{Folder, Walk},
    },
    message,
    message::Message,
    project::{Item, Kind, Loads, Obstacle, Origin, Place, Project, Root, Scope, table},
    rules::escape,
    rules::{
        Activation, GuardHeader,
        config::{InjectConfig, MAX_CAP_BYTES},
        reason::Reason,
        sources::{self, DiskView, Source},
    },
    tokens,
};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

/// An item, with what is needed to tell whether another holds the same.
struct ComparableItem {
    item: Item,
    digest: Option<String>,
    scope: Option<String>,
    /// A guard holds even where another file's text is sent, so the item stays in use.
    guard: Option<GuardHeader>,
}

/// Every rule and instruction file, in use or not, also in folders below the session's. With them, the guards by item id.
pub fn survey(project: &Project, config: &InjectConfig) -> (Vec<Item>, HashMap<String, GuardHeader>) {
    let view = DiskView::new(project.locator, project.user, config, project.folders.first().map(PathBuf::as_path));
    let holders = folders_with_setup(project);
    let sources = sources::gather_unused_too(&view, project, holders.iter().map(PathBuf::as_path));

    let mut listed = files_not_sent_by_us(project, &holders);
    let mut paths: HashSet<PathBuf> = listed.iter().map(|listed| listed.item.path.clone()).collect();
    let by_entries: HashMap<&Path, usize> = (sources.iter().enumerate().rev())
        .filter(|(_, source)| source.origin.entry.is_some())
        .map(|(index, source)| (source.file(), index))
        .collect();
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.importer.is_none()) {
        let Some(place) = source.origin.place else { continue };
        if let (Some(Reason::BadSettings { problem }), Some(settings)) =
            (&source.refusal, listed.iter_mut().find(|listed| listed.item.path == source.file()))
        {
            settings.item.refuse(Obstacle::Broken(problem.clone()));
        }
        // Cline's workflows are listed as commands, and dsh's own files are listed already.
        let is_listed_elsewhere = matches!(source.refusal, Some(Reason::LoadedByDsh { .. }))
            || matches!(source.refusal, Some(Reason::OtherKind { .. }) if source.content.is_none());
        let is_guard_only = source.refusal == Some(Reason::GuardOnly);
        if is_listed_elsewhere || !(is_guard_only || paths.insert(source.path.clone().into())) {
            continue;
        }
        let mut item = item_of(project, config, source, place);
        let mut deciding = index;
        if let Some(&entry) = by_entries.get(source.file()).filter(|_| source.refusal == Some(Reason::ListedByEntry)) {
            (deciding, item.is_fixed, item.obstacle) = (entry, true, None);
        }
        listed.push(describe(&view, item, &sources, deciding));
    }
    refuse_copies(&mut listed);
    let guards = listed.iter_mut().filter_map(|listed| Some((listed.item.id.clone(), listed.guard.take()?))).collect();
    let mut items: Vec<Item> = listed.into_iter().map(|listed| listed.item).collect();
    items.sort_by_key(|item| item.kind);
    (items, guards)
}

/// The folders of the project that have a rule folder or an instruction file. Ignored folders are not entered.
pub fn folders_with_setup(project: &Project) -> Vec<PathBuf> {
    let places = table::places(Kind::Rule).chain(table::places(Kind::Instructions));
    let names: HashSet<&str> =
        places.filter(|place| place.root == Root::Project).filter_map(|place| place.path.split('/').next()).collect();
    let root = project.root().and_then(|root| project.locator.folder(root).ok());
    let walked = root.and_then(|root| Walk::new(project.locator).run_to_limit(&root, IgnoreRules::default()).ok());
    let has_setup = |folder: &Folder| names.iter().any(|name| folder.listing.contains(name));
    let folders = walked.into_iter().flat_map(|(tree, _)| tree.folders);
    // A worktree is the same project again.
    let folders = folders.filter(|folder| has_setup(folder) && !folder.listing.files.iter().any(|name| name == ".git"));
    folders.map(|folder| folder.located.real).collect()
}

/// The instruction files that dsh loads itself, also from the other `holders`, and the project's settings file.
fn files_not_sent_by_us(project: &Project, holders: &[PathBuf]) -> Vec<ComparableItem> {
    let mut places = project.places(Kind::Instructions, |_| true);
    for folder in holders.iter().filter(|folder| !project.folders.contains(folder)) {
        let nested = project.places_in(Kind::Instructions, folder).into_iter();
        places.extend(nested.filter(|found| found.place.loads == Loads::Always));
    }
    let (mut listed, excludes) = (Vec::new(), project.claude_excludes());
    for file in project.files_in(places) {
        let mut item = Item::of(&file);
        if file.place.loads == Loads::Always {
            let text = project.read(&file, MAX_CAP_BYTES).ok();
            let cost = text.as_ref().map_or(0, |text| tokens::estimate(&text.content));
            let is_nested = file.origin.scope == Scope::Project && !project.folders.contains(&file.origin.folder);
            if is_nested {
                item.tokens_on_demand = cost;
                item.note = Some(message!("sent for files under its folder", "涉及其所在文件夹中的文件时发送"));
            } else {
                (item.tokens, item.note) = (cost, Some(message!("loaded by dsh", "由 dsh 加载")));
            }
            if let Some(glob) = excludes.pattern_for(&file.path).filter(|_| sources::is_claudes_file(&file.path)) {
                item.refuse(Obstacle::Excluded(Reason::ExcludedForClaude { glob: glob.into() }.message()));
            }
            let digest = text.filter(|_| !is_nested).map(|text| text::digest(escape(&text.content).as_bytes()));
            listed.push(ComparableItem { item, digest, scope: None, guard: None });
        } else if sources::is_settings_file(file.place) && Some(file.origin.folder.as_path()) == project.root() {
            listed.push(ComparableItem { item, digest: None, scope: None, guard: None });
        }
    }
    listed
}

fn item_of(project: &Project, config: &InjectConfig, source: &Source, place: &'static Place) -> Item {
    let (scope, folder) = match place.root {
        Root::Project => (Scope::Project, source.scope.as_ref().map(|scope| scope.holder.as_path()).or(project.root())),
        Root::DshHome => (Scope::Personal, Some(project.user.dsh_home.as_path())),
        Root::Home | Root::Plugin => (Scope::Personal, project.user.home.as_deref()),
    };
    // The guard in an instruction file's header is listed, switched and trusted as a rule.
    let (kind, is_in_use) = match source.refusal {
        Some(Reason::GuardOnly) => (Kind::Rule, sources::holds_guards(project, config, place)),
        _ => (place.kind, sources::is_in_use(project, config, place)),
    };
    let id = project.id_of(kind, source.file(), None);
    let obstacle =
        if !is_in_use { Some(Obstacle::Unused) } else { project.is_switched_off(&id).then_some(Obstacle::SwitchedOff) };
    Item {
        id,
        kind,
        path: source.file().to_owned(),
        line: None,
        name: source.heading().map(str::to_owned),
        origin: Origin { tool: place.tool, scope, folder: folder.unwrap_or(source.file()).to_owned() },
        is_fixed: false,
        is_restriction: false,
        obstacle,
        note: None,
        tokens: 0,
        tokens_on_demand: 0,
        programs: Vec::new(),
    }
}

/// Adds the cost and the state of `sources[index]`.
fn describe(view: &DiskView, mut item: Item, sources: &[Source], index: usize) -> ComparableItem {
    let source = &sources[index];
    let imports = sources[index + 1..].iter().take_while(|later| later.importer.is_some_and(|at| at >= index));
    let cost = [source].into_iter().chain(imports).filter_map(|file| Some(file.content.as_ref()?.tokens())).sum();
    let scope = applies::own_scope(view, source);
    match &source.refusal {
        Some(reason) => note_refusal(&mut item, source, reason),
        None if source.is_triggered() => (item.tokens_on_demand, item.note) = (cost, Some(when_sent(source))),
        None => item.tokens = cost,
    }
    let digest =
        source.content.as_ref().filter(|_| source.refusal.is_none()).map(|content| content.body.digest.clone());
    // A rule that waits for its name has no scope, and yet does not stand in for one that is always on.
    let scope = scope.or_else(|| source.is_triggered().then(|| source.name().to_owned()));
    ComparableItem { item, digest, scope, guard: source.guard().cloned() }
}

fn note_refusal(item: &mut Item, source: &Source, reason: &Reason) {
    if let Reason::BadHeader { line, .. } = reason {
        item.line = Some(*line);
    }
    match reason {
        // These reasons depend on the session, so other sessions may get the file.
        Reason::Audience { .. } | Reason::UnknownFact { .. } | Reason::Filtered { .. } => {
            item.note = Some(reason.message())
        }
        Reason::GuardOnly => item.note = Some(reason.message()),
        Reason::ExcludedForClaude { .. } if source.guard().is_some() => {
            item.note = Some(message!("{reason}, but its guard holds", "{reason}，但其守卫仍然生效"))
        }
        Reason::Empty if source.guard().is_some() => {
            item.note = Some(message!("a guard, with no text", "只有守卫，没有正文"))
        }
        Reason::NotARule { .. } | Reason::Readme | Reason::OtherKind { .. } => {
            item.refuse(Obstacle::Unsupported(reason.message()))
        }
        _ if reason.is_fault() => item.refuse(Obstacle::Broken(reason.message())),
        _ => item.refuse(Obstacle::Excluded(reason.message())),
    }
}

fn when_sent(source: &Source) -> Message {
    let name = source.name();
    let globs = source.rule().into_iter().flat_map(|rule| &rule.globs).chain(&source.origin.globs);
    let globs = globs.map(|glob| glob.typed.as_str()).collect::<Vec<_>>().join(", ");
    match source.activation() {
        Activation::Manual => message!("sent when a prompt says @{name}", "消息中写 @{name} 时发送"),
        Activation::WhenBroken => Reason::GuardUnbroken.message(),
        Activation::Described => Reason::Indexed { name: name.into() }.message(),
        _ if !globs.is_empty() => message!("sent for files matching {globs}", "涉及匹配 {globs} 的文件时发送"),
        Activation::Always if !source.origin.has_triggers() => {
            message!("sent for files under its folder", "涉及其所在文件夹中的文件时发送")
        }
        _ => message!("sent when its trigger fires", "触发条件满足时发送"),
    }
}

/// Of several files with one text and one scope, the first that loads is used, or else the first that would.
fn refuse_copies(listed: &mut [ComparableItem]) {
    let mut winners: HashMap<(String, Option<String>), PathBuf> = HashMap::new();
    for obstacle in [None, Some(Obstacle::Unused)] {
        for ComparableItem { item, digest, scope, guard } in
            listed.iter_mut().filter(|listed| listed.item.obstacle == obstacle)
        {
            let Some(digest) = digest.clone() else { continue };
            let (everywhere, here) = ((digest.clone(), None), (digest, scope.clone()));
            match winners.get(&everywhere).or(winners.get(&here)) {
                Some(winner) if !item.is_fixed && guard.is_none() => item.refuse(Obstacle::Duplicate(winner.clone())),
                Some(_) => {}
                None => drop(winners.insert(here, item.path.clone())),
            }
        }
    }
}
