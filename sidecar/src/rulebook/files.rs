//! Every file that is or could be a rule here, with its state. `twins` then joins the files into rows.

use super::{
    RulePlace,
    guards::ListedGuard,
    member::{ListedRuleFile, Member, RuleKind, RuleStatus},
    when,
};
use crate::{
    dsh,
    files::paths,
    guard::{Guard, GuardAction, GuardSource},
    inject::{
        explain::{FileStatus, InjectFile, InjectReport},
        frame, instructions,
        setup_items::folders_with_setup,
    },
    message,
    message::Message,
    permission::lists,
    project::{Kind, Obstacle, Project, table},
    replay,
    rules::{
        self, GuardHeader, RuleFolder, WarningKind,
        reason::Reason,
        sources::{self, DiskView, Source},
    },
    tokens,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

/// What a new chat gets, and what it would get if everything were on.
struct Lister<'a> {
    view: &'a DiskView<'a>,
    project: &'a Project<'a>,
    /// By path. Of a file that is listed twice, the row that gets furthest.
    verdicts: HashMap<&'a str, &'a InjectFile>,
    /// The tokens of each file in the first request, by path.
    first_request: HashMap<String, u64>,
}

pub fn all(place: &RulePlace, view: &DiskView, report: &InjectReport) -> Vec<Member> {
    let project = view.project();
    let holders = folders_with_setup(&project);
    let now = place.sources(view, &project, &holders);
    let possible = place.sources(view, &view.project().with_everything_on(), &holders);

    let mut lister = Lister { view, project: &project, verdicts: HashMap::new(), first_request: HashMap::new() };
    for status in [FileStatus::Skipped, FileStatus::Waiting, FileStatus::Injected] {
        let rows = report.files.iter().filter(|file| file.status == status && file.why != Some(Reason::GuardOnly));
        let rows = rows.filter(|file| file.why != Some(Reason::ListedByEntry));
        lister.verdicts.extend(rows.map(|file| (file.path.as_str(), file)));
    }
    for (path, framed) in report.system.iter().chain(&report.append).flat_map(|text| replay::framed_files(text)) {
        *lister.first_request.entry(path).or_default() += tokens::estimate(framed);
    }
    let mut by_path: BTreeMap<&str, Vec<Occurrence>> = BTreeMap::new();
    for (list, is_loaded) in [(&now, true), (&possible, false)] {
        for source in list.iter().filter(|source| is_worth_a_row(source)) {
            let importer = source.importer.map(|index| &list[index]);
            by_path.entry(&source.path).or_default().push(Occurrence { source, importer, is_loaded });
        }
    }
    let mut members = lister.sent_by_dsh(place, &holders);
    members.extend(by_path.values().map(|occurrences| lister.rule(occurrences)));
    members.extend(lister.permissions());
    members
}

/// One way in which the settings or the project lead to a file.
struct Occurrence<'s> {
    source: &'s Source,
    importer: Option<&'s Source>,
    /// Under the user's choices as they are.
    is_loaded: bool,
}

/// An entry that is off, or for another workspace, is the settings page's to explain.
fn is_worth_a_row(source: &Source) -> bool {
    match &source.refusal {
        _ if source.guard().is_some() => true,
        Some(Reason::ListedByEntry | Reason::LoadedByDsh { .. } | Reason::Readme | Reason::OtherKind { .. }) => false,
        Some(reason) if source.origin.entry.is_some() && source.content.is_none() => reason.is_fault(),
        _ => true,
    }
}

impl Lister<'_> {
    fn short(&self, path: &Path) -> String {
        paths::shortened(path, self.view.root(), self.view.home())
    }

    fn file_at(&self, path: &Path) -> ListedRuleFile {
        let is_personal = !self.project.root().is_some_and(|root| path.starts_with(root));
        ListedRuleFile { path: self.short(path), is_personal, ..ListedRuleFile::default() }
    }

    fn rule(&self, occurrences: &[Occurrence]) -> Member {
        let has_text = |one: &&Occurrence| one.source.refusal != Some(Reason::GuardOnly);
        let with_content = occurrences.iter().filter(has_text).find(|one| one.source.content.is_some());
        let Occurrence { source, importer, .. } = with_content.unwrap_or(&occurrences[0]);
        let guarded = occurrences.iter().find_map(|one| Some((one, self.guard_of(one.source)?)));
        let guard = guarded.map(|(one, header)| {
            ListedGuard::of_rule(self.project, one.source, &header, one.is_loaded && one.source.guard().is_some())
        });
        let switch_ids = self.switch_ids(occurrences);
        let is_off = switch_ids.iter().any(|id| self.project.is_switched_off(id));
        let (status, reason) = match occurrences.iter().find(|one| one.is_loaded) {
            _ if is_off => (RuleStatus::Off, Some(Obstacle::SwitchedOff.reason())),
            None if self.project.is_used() => {
                (RuleStatus::Skipped, Some(message!("the file that brings it is switched off", "引入它的文件已关闭")))
            }
            None => (RuleStatus::Unused, Some(Obstacle::Unused.reason())),
            Some(loaded) => self.status_of(loaded.source, guard.as_ref()),
        };

        let (path, scope) = (source.file(), source.scope.as_deref());
        let content = source.content.as_deref().filter(|_| with_content.is_some());
        let tokens = self.first_request.get(&source.path).copied().unwrap_or_default();
        let tags = tokens::estimate(&(frame::file_open(&source.path) + frame::FILE_CLOSE));
        let may_be_sent = tokens == 0 && status == RuleStatus::Active && reason.is_none();
        let is_unsendable = source.refusal.as_ref().is_some_and(Reason::is_fault);
        let nested_in = scope.filter(|scope| scope.is_nested).map(|scope| self.short(&scope.holder));
        let warnings = source.content.iter().flat_map(|content| &content.warnings);
        let warnings = warnings.filter(|warning| warning.kind != WarningKind::BadGuard);
        let rule_folder = RuleFolder::of(path).map(|folder| folder.path());
        Member {
            kind: RuleKind::Rule,
            name: match source.heading() {
                Some(heading) => format!("{}#{heading}", source.name()),
                None if source.name().is_empty() => self.short(path),
                None => source.name().to_owned(),
            },
            sent: content.filter(|content| content.bytes > 0 && !is_unsendable).map(|_| match importer {
                Some(importer) => message!("with {name}", "随 {name} 一起发送", name = self.short(importer.file())),
                None => when::of_source(source, nested_in),
            }),
            tokens,
            tokens_on_demand: content.filter(|_| may_be_sent).map_or(0, |content| content.tokens() + tags),
            switch_ids,
            body: content.map(|content| content.body.clone()),
            base: scope.map(|scope| scope.base.as_path()).or(self.view.root()).unwrap_or(path).to_owned(),
            file: ListedRuleFile {
                tool: scope.filter(|_| importer.is_none()).map(|scope| scope.dialect),
                status,
                reason,
                is_editable: super::edit::dialect_at(self.view, path).is_some()
                    && self.view.locator.folder(path).is_ok_and(|found| !found.is_folder())
                    && source.heading().is_none(),
                guards: Vec::from_iter(guard),
                warnings: warnings.map(|warning| warning.message()).collect(),
                ..self.file_at(source.path.as_ref())
            },
            rule_folder,
        }
    }

    /// Also that of a rule which is for other sessions, such as subagents.
    fn guard_of(&self, source: &Source) -> Option<GuardHeader> {
        source.guard().cloned().or_else(|| {
            let is_for_others = |reason: &&Reason| {
                matches!(reason, Reason::Audience { .. } | Reason::UnknownFact { .. } | Reason::Filtered { .. })
            };
            source.refusal.as_ref().filter(is_for_others)?;
            let (_, header) = sources::guard_header(self.view.locator, &self.view.boundary, source.file())?;
            rules::read_guard(&header.content, source.scope.as_ref()?.dialect)
        })
    }

    /// The text of a file such as `GEMINI.md` and the guard in its header have an id each.
    fn switch_ids(&self, occurrences: &[Occurrence]) -> BTreeSet<String> {
        if self.project.root().is_none() || occurrences.iter().any(|one| one.source.is_named) {
            return BTreeSet::new();
        }
        let id = |kind| self.project.id_of(kind, occurrences[0].source.file(), None);
        let kind_of = |source: &Source| match source.origin.place {
            Some(place) if source.refusal != Some(Reason::GuardOnly) => place.kind,
            _ => Kind::Rule,
        };
        let mut ids = BTreeSet::from_iter(occurrences.iter().map(|one| id(kind_of(one.source))));
        ids.extend([Kind::Rule, Kind::Instructions].map(id).into_iter().filter(|id| self.project.is_switched_off(id)));
        // A row that stands for a missing file has nothing to switch off.
        ids.retain(|id| occurrences.iter().any(|one| one.source.content.is_some()) || self.project.is_switched_off(id));
        ids
    }

    fn status_of(&self, source: &Source, guard: Option<&ListedGuard>) -> (RuleStatus, Option<Message>) {
        let why = self.verdicts.get(source.path.as_str()).map_or(source.refusal.as_ref(), |file| file.why.as_ref());
        let why = why.filter(|why| !why.is_waiting() && **why != Reason::GuardOnly);
        let guard = guard.filter(|guard| guard.holds);
        let status = match why {
            _ if why.is_some_and(Reason::is_fault) || guard.is_some_and(|guard| !guard.problems.is_empty()) => {
                RuleStatus::Broken
            }
            Some(_) if guard.is_none() => RuleStatus::Skipped,
            _ => RuleStatus::Active,
        };
        let root = self.view.root().map(|root| format!("{}{MAIN_SEPARATOR}", root.display()));
        let without_root = |reason: Message| match &root {
            Some(root) => Message::compose(|| reason.to_string().replace(root, "")),
            None => reason,
        };
        (status, why.map(Reason::message).map(without_root))
    }

    /// Those of the session's start, and those that a file in their folder brings.
    fn sent_by_dsh(&self, place: &RulePlace, holders: &[PathBuf]) -> Vec<Member> {
        let (view, session) = (self.view, &place.session);
        let at_start = instructions::loaded_by_dsh(view, session).into_iter().map(|file| (file, true));
        let names = instructions::names(view, session);
        let is_below = |folder: &&PathBuf| view.start.as_ref().is_some_and(|start| !start.starts_with(folder));
        let nested = holders.iter().filter(is_below).flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let nested = nested.filter_map(|path| Some((instructions::read(view, &path)?, false)));

        let (mut seen, excludes) = (HashSet::new(), self.project.claude_excludes());
        let member = |(instruction, is_at_start): (instructions::Instruction, bool)| {
            let (path, text) = (instruction.path, instruction.text);
            let (mut file, folder) = (self.file_at(&path), path.parent().unwrap_or(&path).to_owned());
            if let Some(glob) = excludes.pattern_for(&path).filter(|_| sources::is_claudes_file(&path)) {
                (file.status, file.reason) =
                    (RuleStatus::Skipped, Some(Reason::ExcludedForClaude { glob: glob.into() }.message()));
            }
            // dsh drops a copy in the same folder, which `CLAUDE.md` often is.
            let is_sent = file.reason.is_none() && seen.insert((folder.clone(), text.digest.clone()));
            let cost =
                if is_sent { tokens::estimate(&dsh::instructions::section(&file.path, &text.content)) } else { 0 };
            Member {
                kind: RuleKind::Instructions,
                name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                sent: Some(match is_at_start {
                    true => message!("always, by dsh", "始终由 dsh 发送"),
                    false => when::under(self.short(&folder)),
                }),
                tokens: if is_at_start { cost } else { 0 },
                tokens_on_demand: if is_at_start { 0 } else { cost },
                body: Some(text),
                base: folder,
                file,
                ..Member::default()
            }
        };
        at_start.chain(nested).map(member).collect()
    }

    fn permissions(&self) -> Vec<Member> {
        let load = |project| self.view.start.as_ref().map(|cwd| lists::load(project, cwd)).unwrap_or_default();
        let in_force: HashSet<PathBuf> = load(self.project).into_iter().map(|listed| listed.file).collect();
        let used = self.view.project().after_use();
        let listed = load(&used).into_iter();
        let mut guards = Vec::from_iter(listed.filter_map(|one| Guard::new(GuardSource::from(one), self.view.home())));
        guards.sort_by_key(|guard| (guard.rule().to_owned(), guard.header.action != GuardAction::Block));
        let member = |of_file: &[Guard]| {
            let by_action = of_file.chunk_by(|one, other| one.header.action == other.header.action);
            let path = of_file[0].rule();
            let holds = in_force.contains(path);
            let guards = Vec::from_iter(by_action.map(|guards| ListedGuard::of_permissions(guards, holds)));
            let (status, reason) = match guards.iter().any(|guard| !guard.problems.is_empty()) {
                _ if !holds => (RuleStatus::Unused, Some(Obstacle::Unused.reason())),
                true => (RuleStatus::Broken, None),
                false => (RuleStatus::Active, None),
            };
            let tool =
                table::places(Kind::Permissions).find(|place| path.ends_with(place.path)).map(|place| place.tool);
            Member {
                kind: RuleKind::Permissions,
                name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                file: ListedRuleFile { tool, status, reason, guards, ..self.file_at(path) },
                ..Member::default()
            }
        };
        guards.chunk_by(|one, other| one.rule() == other.rule()).map(member).collect()
    }
}
