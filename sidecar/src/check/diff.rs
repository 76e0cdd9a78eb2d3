//! Holds a diff to the guards, with the same counting as a live session.

use super::{
    finding::{Code, Finding, Findings, Severity},
    git::{Blob, Git, GitListing, Side},
    git_disk::GitDisk,
    parallel,
    rules::Rules,
    waivers::{self, History},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{locate::Locator, paths, text},
    guard::{
        FileChange, Guard, GuardAction, Guards, MAX_FILE_BYTES, Offence, Revision, Version, Violation, quoted,
        quoted_list,
    },
    permission::lists::ReadDenials,
    rules::sources::DiskView,
    syntax::PastLimit,
};
use sha2::{Digest, Sha256};
use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

pub enum Compare {
    /// The index against HEAD.
    Staged,
    /// The work tree against the commit where HEAD left this ref.
    Since(String),
}

/// Returns how many files the diff has.
pub fn check(rules: &Rules, compare: &Compare, findings: &mut Findings) -> Result<usize> {
    let git = Git::open(rules.root)?;
    let diff = Diff { git: &git, rules, staged_only: matches!(compare, Compare::Staged) };
    let base = match compare {
        Compare::Staged => git.commit_named("HEAD").map_or_else(|| git.empty_tree(), Ok)?,
        Compare::Since(name) => merge_base(&git, name)?,
    };
    let (count, mut found) = diff.against(&base, findings)?;
    // What a merge brings was checked where it was written. Only what is new to both sides counts.
    if let Some(merged) = git.commit_named("MERGE_HEAD") {
        let (_, also) = diff.against(&merged, findings)?;
        found.retain(|finding| also.contains(finding));
    }
    found.into_iter().for_each(|finding| findings.add(finding));
    Ok(count)
}

fn merge_base(git: &Git, name: &str) -> Result<String> {
    let refuse = |why: &str| {
        let advice = "A CI job needs the whole history, such as with `fetch-depth: 0`";
        Failure::new(ErrorCode::Git, format!("--since {name}: {why}. {advice}"))
    };
    let commit = git.commit_named(name).ok_or_else(|| refuse("git knows no such commit"))?;
    git.line(&["merge-base", &commit, "HEAD"]).map_err(|_| refuse("it shares no commit with HEAD"))
}

pub struct Diff<'a> {
    pub git: &'a Git,
    pub rules: &'a Rules<'a>,
    pub staged_only: bool,
}

impl Diff<'_> {
    fn against(&self, base: &str, findings: &Findings) -> Result<(usize, BTreeSet<Finding>)> {
        let root = self.rules.root;
        let mut found = BTreeSet::new();
        let guards = self.guards_in_force(base, findings, &mut found)?;
        let changed = self.git.changes(base, self.staged_only)?;

        let denials = ReadDenials::of(&self.rules.view.project().as_if_used(), root);
        let changes = self.versions(&changed, &guards, |path, old, new| {
            found.extend(waivers::in_file(&guards, path, old, new, denials.reason(path).is_none(), findings));
        })?;
        found.extend(changes.iter().filter_map(|change| not_checked(&guards, change, findings)));
        let mut violations = guards.check_changes(&changes);
        violations.retain(|violation| !violation.is_waiver());
        if !self.staged_only {
            let history = History { git: self.git, guards: &guards, base, findings };
            found.extend(history.honour_waivers(&changes, &mut violations)?);
        }
        violations.extend(self.unaccompanied(&guards, base, &changed)?);
        for of_file in violations.chunk_by(|one, other| one.offence.path() == other.offence.path()) {
            let path = of_file[0].offence.path().filter(|path| denials.reason(path).is_none());
            let text = path.and_then(|path| {
                let (_, after) = changed.get(&paths::with_slashes(path.strip_prefix(root).ok()?))?;
                Version::text_of(&self.read(path, after).ok()??.start)
            });
            let lines = text.as_deref().map(|text| text.split('\n').collect::<Vec<_>>()).unwrap_or_default();
            found.extend(of_file.iter().filter_map(|violation| describe(violation, &lines, findings)));
        }
        Ok((changed.len(), found))
    }

    /// What the guards see in each changed file that they watch. `inspect` is shown its old and its new bytes.
    fn versions<'c>(
        &self,
        changed: impl IntoIterator<Item = (&'c String, &'c (Side, Side))>,
        guards: &Guards,
        mut inspect: impl FnMut(&Path, &[u8], &[u8]),
    ) -> Result<Vec<FileChange>> {
        let paths = changed.into_iter().map(|(relative, sides)| (self.rules.root.join(relative), sides));
        let contents = paths.filter(|(path, _)| guards.watch(path)).map(|(path, (before, after))| {
            let read = |side| self.read(&path, side).map_err(Failure::io("read", &path));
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

    /// Today's guards, and those that the diff takes away: a change cannot lift the guard that it breaks.
    fn guards_in_force(&self, base: &str, findings: &Findings, found: &mut BTreeSet<Finding>) -> Result<Guards> {
        let mut guards = if self.staged_only { self.guards_of(self.git.staged_files()?)? } else { self.rules.guards() };
        let removed = not_kept(self.guards_of(self.git.files_of(base)?)?, &guards);
        for old in &removed {
            let what = match guards.iter().find(|new| new.rule() == old.rule()) {
                None => "removes",
                newer if old.revision_by(newer) == Revision::Weakened => "weakens",
                _ => "rewrites",
            };
            let message = format!("this change {what} the rule's guard ({})", keys_of(old));
            let remedy = "restore it, unless that is intended; the old guard still applies to this change";
            found.insert(findings.finding(Severity::Warning, Code::GuardRemoved, (old.rule(), 1), message, remedy));
        }
        guards.extend(removed);
        if self.staged_only {
            guards.extend(not_kept(self.rules.guards(), &guards));
        }
        Ok(Guards::new(guards))
    }

    fn guards_of(&self, files: GitListing) -> Result<Vec<Guard>> {
        let Rules { view, root, .. } = *self.rules;
        let disk = GitDisk::new(self.git, root, files);
        let paths: Vec<String> = disk.files.keys().cloned().collect();
        let locator = Locator::new(&disk);
        let stored = DiskView::new(&locator, view.places, view.config, Some(root));
        let guards = Rules::gather(&stored, root, &paths).guards();
        disk.failure.take().map_or(Ok(guards), |error| Err(Failure::io("read the earlier rules of", root)(error)))
    }

    /// Line ends do not count.
    pub fn differs(&self, path: &Path, before: &Side, after: &Side) -> Result<bool> {
        let read = |side| self.read(path, side).map_err(Failure::io("read", path));
        let digest = |content: &HashedContent| content.version(&Guards::default(), path).digest;
        Ok(match (read(before)?, read(after)?) {
            (Some(before), Some(after)) => !before.is_same_as(&after) && digest(&before) != digest(&after),
            (before, after) => before.is_some() || after.is_some(),
        })
    }

    fn read(&self, path: &Path, side: &Side) -> io::Result<Option<HashedContent>> {
        match side {
            Side::Absent => Ok(None),
            Side::Stored(blob) => self.git.read(&blob.id, |_, content| HashedContent::read(content)).map(Some),
            Side::WorkTree => HashedContent::of_file(path),
        }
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

/// Present where a limit kept a guard from searching the file.
pub fn not_checked(guards: &Guards, change: &FileChange, findings: &Findings) -> Option<Finding> {
    let has_patterns = || guards.list.iter().any(|guard| guard.searches_in(&change.path));
    let message = if change.after.is_some() && change.is_unread() && has_patterns() {
        format!("it is over {} MiB, so its lines were not checked", MAX_FILE_BYTES >> 20)
    } else {
        guards.list.iter().find(|guard| change.is_unparsed_for(guard))?;
        format!("its code was not checked: {}", PastLimit::message().english())
    };
    let remedy = format!("split it, or leave it out of the rule's files with `!{}`", findings.relative(&change.path));
    Some(findings.finding(Severity::Error, Code::NotChecked, (&change.path, 1), message, remedy))
}

/// `lines` are those of the file, or none if it may not be quoted.
pub fn describe(violation: &Violation, lines: &[&str], findings: &Findings) -> Option<Finding> {
    let rule = findings.relative(violation.guard.rule());
    let (code, at, message, remedy) = match &violation.offence {
        Offence::Text { path, mark, more } => (
            Code::ForbiddenLine,
            (path.as_path(), mark.span.line as usize),
            format!(
                "{} matches the forbidden pattern {}{}",
                lines
                    .get(mark.span.line as usize - 1)
                    .and_then(|line| violation.quote(line))
                    .unwrap_or("the line".into()),
                quoted(&violation.restriction.text),
                if *more > 0 { format!(", as do {more} more places in the file") } else { String::new() },
            ),
            format!("change the line as {rule} says"),
        ),
        Offence::ReadOnly { path, is_new } => (
            Code::ReadOnly,
            (path.as_path(), 1),
            if *is_new { "no file may be added in this read-only place" } else { "this file is read-only" }.into(),
            format!("undo the change; {rule} says why"),
        ),
        Offence::Unaccompanied { path } => (
            Code::MissingChange,
            (path.as_path(), 1),
            format!(
                "this file changed, and no file that matches {} did",
                quoted_list(violation.restriction.text.lines())
            ),
            format!("make that change too, as {rule} says"),
        ),
        _ => return None,
    };
    // `ask` leaves the decision to a person, and a person already reviews this diff.
    let severity = if violation.action() == GuardAction::Block { Severity::Error } else { Severity::Warning };
    Some(Finding { rule: Some(rule), ..findings.finding(severity, code, at, message, remedy) })
}

pub fn stored_version(git: &Git, guards: &Guards, path: &Path, blob: &Blob) -> Result<Version> {
    let content = git.read(&blob.id, |_, content| HashedContent::read(content));
    Ok(content.map_err(Failure::io("read", path))?.version(guards, path))
}

/// As much of a file as the guards read, and a hash of all of it.
pub struct HashedContent {
    pub start: Vec<u8>,
    sha256: String,
}

impl HashedContent {
    /// Of a link, its target, as git stores it. `None` for anything else that is no file.
    pub fn of_file(path: &Path) -> io::Result<Option<Self>> {
        match fs::symlink_metadata(path)?.file_type() {
            kind if kind.is_file() => Self::read(&mut File::open(path)?).map(Some),
            kind if kind.is_symlink() => Self::read(&mut fs::read_link(path)?.as_os_str().as_encoded_bytes()).map(Some),
            _ => Ok(None),
        }
    }

    pub fn read(reader: &mut dyn Read) -> io::Result<Self> {
        let mut start = Vec::new();
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut start)?;
        let (mut hash, mut buffer) = (Sha256::new_with_prefix(&start), [0; 16 << 10]);
        while let count @ 1.. = reader.read(&mut buffer)? {
            hash.update(&buffer[..count]);
        }
        Ok(Self { start, sha256: hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    /// Git LFS stores only the file's hash, and its filter is not run.
    fn is_same_as(&self, newer: &Self) -> bool {
        let names_newer = || String::from_utf8_lossy(&self.start).contains(&format!("oid sha256:{}", newer.sha256));
        self.sha256 == newer.sha256 || (self.start.starts_with(b"version https://git-lfs") && names_newer())
    }

    pub fn version(&self, guards: &Guards, path: &Path) -> Version {
        let mut version = guards.version(path, &self.start);
        if self.start.len() as u64 > MAX_FILE_BYTES {
            version.digest = text::digest(&self.sha256);
        }
        version
    }
}
