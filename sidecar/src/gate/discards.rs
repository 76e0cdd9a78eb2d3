//! `forbidDiscards`: asks git whether a script's commands would discard any work.
//!
//! git is asked about the state before the call. Work that the call itself makes is nobody's only copy.

use super::{
    branches::{self, Branches, Head},
    predict::Prediction,
};
use crate::{
    files::{disk, paths},
    git::{
        Checkout,
        unsaved::{self, Uncommitted},
    },
    guard::kinds::forbid_discards::{self, Edits, Stake},
    rules::sources::DiskView,
    shell::{Arguments, Command, WriteKind},
};
use std::path::{Path, PathBuf};

/// git's subcommands that can move work between the files, the index and a stash, or out of a commit.
const MOVING_EDITS: [&str; 7] = ["add", "reset", "restore", "rm", "mv", "stash", "apply"];
/// Those that can give the current branch other commits.
const MOVING_HEAD: [&str; 7] = ["commit", "reset", "merge", "rebase", "cherry-pick", "revert", "am"];
/// Where an unfinished merge or rebase keeps the edits that it will put back.
const AUTOSTASHES: [&str; 3] = ["MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"];
const MAX_NAMED: usize = 3;
/// Each costs a run of git or two. Further stakes are taken to be lost.
const MAX_QUESTIONS: usize = 100;

/// Give it each command with `lost_by`, in running order.
pub struct Discards<'a> {
    view: &'a DiskView<'a>,
    prediction: &'a Prediction<'a>,
    /// An earlier command may have moved work to where `git status` does not show it yet.
    has_moved_edits: bool,
    /// The branches to which earlier commands may have given other commits.
    moved_heads: Vec<Head>,
    /// The checkouts whose edits an earlier command has stashed, each with whether its untracked files went too.
    stashed: Vec<(PathBuf, bool)>,
    /// The checkout at whose HEAD an earlier command has made a branch or a tag.
    backed_up: Option<PathBuf>,
    /// The branches that earlier commands delete or move.
    dropped: Vec<String>,
    questions: usize,
}

impl<'a> Discards<'a> {
    pub fn new(view: &'a DiskView<'a>, prediction: &'a Prediction<'a>) -> Self {
        Self {
            view,
            prediction,
            has_moved_edits: false,
            moved_heads: Vec::new(),
            stashed: Vec::new(),
            backed_up: None,
            dropped: Vec::new(),
            questions: 0,
        }
    }

    /// Some names of the work that the command discards, or no name if git cannot say. `None` if it discards nothing.
    pub fn lost_by(&mut self, command: &Command, previous: Option<&Command>, heads: &Branches) -> Option<Vec<String>> {
        let mut stakes = forbid_discards::stakes(command, previous);
        stakes.extend(self.removed_worktrees(command));
        let mut lost = stakes.iter().find_map(|stake| match self.ask(command, stake, heads) {
            Some(lost) => Some(lost).filter(|lost| !lost.is_empty()),
            None => stake.is_plain().then(Vec::new),
        });
        lost.iter_mut().for_each(|names| names.truncate(MAX_NAMED));
        self.backed_up.take_if(|_| matches!(command.git_subcommand(), Some("switch" | "checkout")));
        if stakes.is_empty() {
            self.follow(command, heads);
        }
        lost
    }

    fn checkout_of(&self, command: &Command) -> Option<Checkout> {
        Checkout::around(self.view.locator, command.folder.as_deref()?, self.view.home())
    }

    fn worktrees(&self, command: &Command) -> Vec<PathBuf> {
        self.checkout_of(command).map(|checkout| checkout.linked_worktrees(self.view.locator)).unwrap_or_default()
    }

    fn removed_worktrees(&self, command: &Command) -> Vec<Stake> {
        let is_moved = command.writes.iter().any(|write| matches!(write.kind, WriteKind::CopyOf(_)));
        let removals = Vec::from_iter(command.writes.iter().filter(|write| write.kind == WriteKind::Remove));
        let mut worktrees = if is_moved || removals.is_empty() { Vec::new() } else { self.worktrees(command) };
        let locator = self.view.locator;
        let removed = || removals.iter().flat_map(|write| self.prediction.expand(&write.path));
        worktrees.retain(|root| {
            locator.folder(root).is_ok() && removed().any(|path| root.starts_with(locator.resolve(&path)))
        });
        worktrees.iter().map(|root| Stake::Worktree(root.to_string_lossy().into_owned())).collect()
    }

    fn follow(&mut self, command: &Command, heads: &Branches) {
        let Some(subcommand) = command.git_subcommand() else { return };
        let given = Arguments::of_git(command);
        match (subcommand, given.operands.get(1..).unwrap_or_default()) {
            ("stash", [] | ["push"] | ["save", ..]) if !given.has("-k|--keep-index|-p|--patch|-S|--staged") => {
                let takes_untracked = given.has("-u|--include-untracked|-a|--all");
                self.stashed.extend(self.checkout_of(command).map(|checkout| (checkout.root, takes_untracked)));
            }
            ("branch" | "tag", [_]) if command.git_arguments().len() == 2 => {
                self.backed_up = self.checkout_of(command).map(|checkout| checkout.root);
            }
            ("stash", ["list" | "show", ..]) => {}
            // Commits that git does not know of yet may get any name.
            ("branch", _) if given.has("-m|--move") && !self.moved_heads.is_empty() => {
                self.moved_heads.push(Head::Unknown)
            }
            _ => {
                let moves_head = MOVING_HEAD.contains(&subcommand);
                if MOVING_EDITS.contains(&subcommand) || (moves_head && self.has_autostash(command)) {
                    self.has_moved_edits = true;
                    self.stashed.clear();
                }
                let head = moves_head.then(|| {
                    branches::switched_to(command).unwrap_or_else(|| heads.head_at(command.folder.as_deref()))
                });
                // A rebase may drop commits, so its branch no longer vouches for those of another.
                self.dropped.extend(head.clone().filter(|_| subcommand == "rebase").and_then(Head::branch));
                // Only a rebase, during which no branch is checked out, is left for other commits by `--abort`.
                self.moved_heads.extend(head.filter(|head| !(given.has("--abort") && matches!(head, Head::Branch(_)))));
            }
        }
    }

    fn has_autostash(&self, command: &Command) -> bool {
        let has = |checkout: &Checkout, name| self.view.locator.folder(&checkout.git_folder.join(name)).is_ok();
        self.checkout_of(command).is_some_and(|checkout| AUTOSTASHES.iter().any(|name| has(&checkout, name)))
    }

    /// Whether git's answer from before the call may no longer hold when the command runs.
    fn is_outdated(&self, command: &Command, stake: &Stake, heads: &Branches) -> bool {
        let Stake::Commits { branch, keeper } = stake else { return self.has_moved_edits };
        let current = heads.head_at(command.folder.as_deref());
        let head = branch.clone().map_or(current.clone(), Head::Branch);
        let stays = head == current && keeper.as_deref() == Some("HEAD");
        !stays && self.moved_heads.iter().any(|moved| *moved == head || *moved == Head::Unknown)
    }

    /// The names of the work at stake. `None` where that cannot be known.
    fn ask(&mut self, command: &Command, stake: &Stake, heads: &Branches) -> Option<Vec<String>> {
        self.questions += 1;
        let names_repository = |word: &String| {
            ["--git-dir", "--work-tree", "GIT_DIR=", "GIT_WORK_TREE="].iter().any(|start| word.starts_with(start))
        };
        // The shell expands a list in braces, and `xargs` and `find` fill in `{}`.
        let is_unclear = |word: &String| word.replace("@{", "").contains(['$', '`', '{']) || names_repository(word);
        let is_git = command.git_subcommand().is_some();
        if self.questions > MAX_QUESTIONS
            || (is_git && command.words.iter().any(is_unclear))
            || command.assignments.iter().chain(&command.exported).any(names_repository)
        {
            return None;
        }
        if stake.is_plain() && self.is_outdated(command, stake, heads) {
            return None;
        }
        let (folder, disk) = (command.folder.as_deref()?, self.view.locator.disk);
        let question = format!("{stake:?} in {} after {}", folder.display(), self.questions);
        let root = self.checkout_of(command)?.root;
        let stash = self.stashed.iter().rfind(|(stashed, _)| *stashed == root).map(|(_, has_untracked)| *has_untracked);
        match stake {
            Stake::Unknown => None,
            Stake::Edits { kinds: Edits::Unstaged | Edits::Tracked, .. } | Stake::CheckedOut(_) if stash.is_some() => {
                Some(Vec::new())
            }
            Stake::Untracked { flags, .. } if stash == Some(true) && flags.iter().all(|flag| flag == "-d") => {
                Some(Vec::new())
            }
            Stake::Overwritten { .. } if stash == Some(true) => Some(Vec::new()),
            Stake::Commits { branch: None, .. } if self.backed_up.as_ref() == Some(&root) => Some(Vec::new()),
            Stake::Overwritten { revision, pathspecs } => {
                disk::consult(disk, &question, || unsaved::overwritten(folder, revision, pathspecs))
            }
            Stake::Edits { pathspecs, kinds } => {
                disk::consult(disk, &question, || edited(&root, folder, pathspecs, *kinds))
            }
            Stake::CheckedOut(operands) => disk::consult(disk, &question, || match &operands[1..] {
                _ if !unsaved::is_commit(folder, &operands[0]) => edited(&root, folder, operands, Edits::Unstaged),
                [] => Some(Vec::new()),
                paths => edited(&root, folder, paths, Edits::Tracked),
            }),
            Stake::Untracked { flags, pathspecs } => {
                disk::consult(disk, &question, || unsaved::cleaned(folder, flags, pathspecs))
            }
            Stake::Worktree(name) => {
                let named = self.view.locator.resolve(&paths::tidy(&command.resolve(name)?));
                let root = self.worktrees(command).into_iter().find(|root| *root == named || root.ends_with(name))?;
                disk::consult(disk, &question, || {
                    let mut lost = edited(&root, &root, &[], Edits::All)?;
                    lost.extend(unsaved::has_lone_work(&root, "HEAD", None, &[])?.then(|| "HEAD".to_owned()));
                    Some(lost)
                })
            }
            Stake::Commits { branch, keeper } => {
                let head = Some(heads.head_at(Some(folder))).filter(|head| *head != Head::Unknown)?.branch();
                let branch = branch.clone().or(head.clone());
                let full_name = |branch: &Option<String>| {
                    branch.as_ref().map_or("HEAD".into(), |name| format!("refs/heads/{name}"))
                };
                // An earlier command may have switched to another branch.
                let keeper = keeper.as_ref().map(|revision| match revision.strip_prefix("HEAD") {
                    Some(steps) if !steps.starts_with('@') => full_name(&head) + steps,
                    _ => revision.clone(),
                });
                self.dropped.extend(branch.clone());
                let ask = || unsaved::has_lone_work(&root, &full_name(&branch), keeper.as_deref(), &self.dropped);
                let is_lost = disk::consult(disk, &question, ask)?;
                Some(Vec::from_iter(is_lost.then(|| branch.unwrap_or("HEAD".into()))))
            }
        }
    }
}

/// Bringing back a deleted file discards nothing.
fn edited(root: &Path, folder: &Path, pathspecs: &[String], kinds: Edits) -> Option<Vec<String>> {
    let holds_work = |letter: char| !matches!(letter, ' ' | 'D');
    let goes = |file: &Uncommitted| match kinds {
        Edits::UnstagedOutsideConflicts => holds_work(file.in_work_tree) && !file.is_conflict(),
        Edits::Unstaged => holds_work(file.in_work_tree),
        Edits::Tracked | Edits::All => holds_work(file.in_work_tree) || holds_work(file.in_index),
    };
    let mut files = unsaved::files(folder, pathspecs, kinds == Edits::All)?;
    unsaved::clear_touched(root, &mut files);
    Some(files.into_iter().filter(goes).take(MAX_NAMED).map(|file| file.name).collect())
}
