//! Holds a diff to the guards, with the same counting as a live session.

use super::{
    Options, breach,
    content::HashedContent,
    finding::{Code, Finding, Findings, Severity},
    git::{Changes, Git, SUBMODULE_FILE, Side},
    git_disk::GitDisk,
    lint::Lints,
    moves, parallel,
    rules::Rules,
    waivers::{self, History},
};
use crate::{
    failure::{Failure, Result},
    files::paths,
    guard::{FileChange, Guard, Guards, Offence, Revision, Version, Violation, kinds::Lock, quoted},
    permission::lists::ReadDenials,
    rules::RuleFolder,
};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

#[derive(Clone)]
pub enum Compare {
    /// The index against HEAD.
    Staged,
    /// The work tree against the commit where HEAD left this ref.
    Since(String),
}

pub struct Verdict {
    pub changed_files: usize,
    /// What the change brings, its lints included.
    pub found: BTreeSet<Finding>,
    /// Of the setup as the change leaves it.
    pub lints: Lints,
    pub guards: Guards,
    /// The changed files of the rules with `verify`, if those are to run.
    pub to_verify: Vec<PathBuf>,
}

pub fn check(rules: &Rules, compare: &Compare, options: &Options, findings: &Findings) -> Result<Verdict> {
    let git = Git::open(rules.root)?;
    let diff = Diff { git: &git, rules, staged_only: matches!(compare, Compare::Staged) };
    let base = match compare {
        Compare::Staged => git.head_or_empty_tree()?,
        Compare::Since(name) => git.merge_base(name)?,
    };
    let mut verdict = diff.against(&base, options, findings)?;
    // What a merge brings was checked where it was written. Only what is new to both sides counts.
    if let Some(merged) = git.commit_named("MERGE_HEAD") {
        let also = diff.against(&merged, options, findings)?.found;
        verdict.found.retain(|finding| also.contains(finding));
    }
    Ok(verdict)
}

pub struct Diff<'a> {
    pub git: &'a Git,
    pub rules: &'a Rules<'a>,
    pub staged_only: bool,
}

impl Diff<'_> {
    fn against(&self, base: &str, options: &Options, findings: &Findings) -> Result<Verdict> {
        let Rules { view, root, .. } = *self.rules;
        let (listing, changed) = (self.git.files_of(base)?, self.git.changes(base, self.staged_only)?);
        let paths = Vec::from_iter(changed.keys().map(|name| root.join(name)));

        // Both sides are read as git has them, so that nothing differs by being ignored, unstaged or not checked out.
        let after = GitDisk::new(self.git, root, &listing, &changed);
        let (newer, lints, mut found) = after.with_rules(view, |rules, files| {
            let (guards, unjudged) = rules.guards_for(&paths, options.verify, findings);
            (guards, Lints::of(rules, Some(files), options), BTreeSet::from_iter(unjudged))
        });
        let before = GitDisk::new(self.git, root, &listing, &Changes::new());
        let older = before.with_rules(view, |rules, files| {
            if !lints.findings.is_empty() {
                let older = Lints::of(rules, Some(files), options);
                let earlier_paths = moves::earlier_paths((&before, &older.findings), (&after, &lints.findings));
                found.extend(lints.new_since(&older, &earlier_paths));
            }
            Guards::new(rules.guards())
        });
        found.extend(unread_rules(before.unread.take(), &paths, findings));

        let was_locked = |path: &PathBuf| older.list.iter().any(|old| matches!(old.locks(path), Some((_, Lock::All))));
        let locked_before: HashSet<PathBuf> =
            changed.keys().filter_map(|name| watched(&older, root, name)).filter(was_locked).collect();
        let guards = self.guards_in_force(older.list, newer, findings, &mut found);

        let denials = ReadDenials::of(&view.project().as_if_used(), root);
        let changes = self.versions(&changed, &guards, |path, old, new| {
            found.extend(waivers::in_file(&guards, path, old, new, || denials.reason(path).is_none(), findings));
        })?;
        found.extend(changes.iter().filter_map(|change| breach::not_checked(&guards, change, findings)));
        let mut violations = guards.check_changes(&changes);
        violations.retain(|violation| !violation.is_waiver());
        let sides_of = |path: &Path| changed.get(&paths::with_slashes(path.strip_prefix(root).ok()?));
        // A change may bring a rule together with the files that it locks.
        let comes_with_its_lock = |Violation { guard, offence, .. }: &Violation| {
            let rule_files = [Some(guard.rule()), guard.source.target.as_deref()];
            matches!(offence, Offence::ReadOnly { path, is_new: true } if !locked_before.contains(path))
                && rule_files.into_iter().flatten().any(|file| sides_of(file).is_some())
        };
        if !self.staged_only {
            let history = History { git: self.git, guards: &guards, base, findings };
            found.extend(history.honour_waivers(&changes, &mut violations)?);
        }
        violations.retain(|violation| !comes_with_its_lock(violation));
        violations.extend(self.unaccompanied(&guards, base, &changed)?);
        for of_file in violations.chunk_by(|one, other| one.offence.path() == other.offence.path()) {
            let has_lines = of_file.iter().any(|one| matches!(one.offence, Offence::Text { .. }));
            let path = of_file[0].offence.path().filter(|path| has_lines && denials.reason(path).is_none());
            let content = path.and_then(|path| HashedContent::of_side(self.git, &sides_of(path)?.1).ok()?);
            let text = content.and_then(|content| Version::text_of(&content.start));
            found.extend(breach::describe_all(of_file, text.as_deref(), findings));
        }

        let mut to_verify = Vec::new();
        for (path, (before, after)) in paths.iter().zip(changed.values()).filter(|_| options.verify) {
            let is_verified = guards.list.iter().any(|guard| guard.verification().is_some() && guard.covers(path));
            if is_verified && self.differs(path, before, after)? {
                to_verify.push(path.clone());
            }
        }
        Ok(Verdict { changed_files: changed.len(), found, lints, guards, to_verify })
    }

    /// What the guards see in each changed file that they watch. `inspect` is shown its old and its new bytes.
    fn versions(
        &self,
        changed: &Changes,
        guards: &Guards,
        mut inspect: impl FnMut(&Path, &[u8], &[u8]),
    ) -> Result<Vec<FileChange>> {
        let files = changed.iter().filter_map(|(name, sides)| Some((watched(guards, self.rules.root, name)?, sides)));
        let contents = files.map(|(path, (before, after))| {
            let read = |side| HashedContent::of_side(self.git, side).map_err(Failure::io("read", &path));
            let (before, after) = (read(before)?, read(after)?);
            if before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| before.is_same_as(after)) {
                return Ok(None);
            }
            let [old, new] = [&before, &after].map(|side| side.as_ref().map_or(&[][..], |content| &content.start));
            inspect(&path, old, new);
            Ok(Some((before, after, path)))
        });
        parallel::map(contents.filter_map(Result::transpose), |(before, after, path)| {
            let version = |content: Option<HashedContent>| content.map(|content| content.version(guards, &path));
            FileChange { is_committed: before.is_some(), before: version(before), after: version(after), path }
        })
    }

    /// The guards after the change and on disk, and those that it takes away: it cannot lift the guard that it breaks.
    fn guards_in_force(
        &self,
        older: Vec<Guard>,
        mut guards: Vec<Guard>,
        findings: &Findings,
        found: &mut BTreeSet<Finding>,
    ) -> Guards {
        let removed = not_kept(older, &guards);
        for old in &removed {
            let what = match guards.iter().find(|new| new.rule() == old.rule()) {
                None => "removes",
                newer if old.revision_by(newer) == Revision::Weakened => "weakens",
                _ => "rewrites",
            };
            let message = format!("this change {what} the rule's guard ({})", keys_of(old));
            let remedy = "restore it, unless that is intended; the old guard still applies to this change";
            let finding = findings.finding(Severity::Warning, Code::GuardRemoved, (old.rule(), 1), message, remedy);
            found.insert(finding.about(old));
        }
        guards.extend(removed);
        guards.extend(not_kept(self.rules.guards(), &guards));
        Guards::new(guards)
    }

    /// Line ends do not count.
    pub fn differs(&self, path: &Path, before: &Side, after: &Side) -> Result<bool> {
        let read = |side| HashedContent::of_side(self.git, side).map_err(Failure::io("read", path));
        let digest = |content: &HashedContent| content.version(&Guards::default(), path).digest;
        Ok(match (read(before)?, read(after)?) {
            (Some(before), Some(after)) => !before.is_same_as(&after) && digest(&before) != digest(&after),
            (before, after) => before.is_some() || after.is_some(),
        })
    }
}

/// The path under which the guards know a listed file, if they watch it. A glob may name a submodule or its files.
pub fn watched(guards: &Guards, root: &Path, name: &str) -> Option<PathBuf> {
    let path = root.join(name);
    let is_locked = |submodule: &&Path| guards.list.iter().any(|guard| guard.locks(submodule).is_some());
    match path.parent().filter(|_| path.ends_with(SUBMODULE_FILE)).filter(is_locked) {
        Some(submodule) => Some(submodule.to_owned()),
        None => guards.watch(&path).then_some(path),
    }
}

/// The guards in `old` that refuse something which no guard in `new` refuses. A rule may have been renamed.
fn not_kept(mut old: Vec<Guard>, new: &[Guard]) -> Vec<Guard> {
    let by_rule: HashMap<&Path, &Guard> = new.iter().map(|guard| (guard.rule(), guard)).collect();
    old.retain(|old| {
        let mut candidates = by_rule.get(old.rule()).copied().into_iter().chain(new);
        !candidates.any(|new| new.source.base == old.source.base && old.revision_by(Some(new)) == Revision::Upheld)
    });
    old
}

fn keys_of(guard: &Guard) -> String {
    let words: Vec<_> =
        guard.header.clauses.iter().map(|one| format!("{} {}", one.key.name, quoted(&one.text))).collect();
    words.join(", ")
}

/// A partial clone lacks the files that it has not checked out. A rule among them matters if a file below it changed.
fn unread_rules(names: BTreeSet<String>, changed: &[PathBuf], findings: &Findings) -> Vec<Finding> {
    let unread = names.into_iter().map(|name| findings.root.join(name)).filter(|file| {
        RuleFolder::of(file).is_some_and(|folder| changed.iter().any(|path| path.starts_with(&folder.holder)))
    });
    let message = "git does not have this rule's committed text, so the change was not held to it";
    let remedy = "check its folder out, or use a clone without --filter";
    unread.map(|file| findings.finding(Severity::Warning, Code::NotChecked, (&file, 1), message, remedy)).collect()
}
