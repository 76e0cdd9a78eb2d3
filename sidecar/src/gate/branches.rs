//! The branch on which each command of a script will run.

use crate::{
    files::disk,
    git::{self, Checkout},
    rules::sources::DiskView,
    shell::{Arguments, Command},
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Head {
    Branch(String),
    /// Also outside a repository.
    Detached,
    /// The script goes to a branch or a folder that its text does not name.
    Unknown,
}

/// Give it each command with `follow`, in running order. Every command is taken to succeed.
pub struct Branches<'a> {
    view: &'a DiskView<'a>,
    /// For each checkout that the script has switched or made: its head, and the one before.
    moved: BTreeMap<PathBuf, (Head, Head)>,
}

impl Head {
    fn named(word: &str) -> Self {
        if word.contains(['$', '`', '@']) { Self::Unknown } else { Self::Branch(word.to_owned()) }
    }

    pub fn branch(self) -> Option<String> {
        if let Self::Branch(name) = self { Some(name) } else { None }
    }
}

impl<'a> Branches<'a> {
    pub fn new(view: &'a DiskView<'a>) -> Self {
        Self { view, moved: BTreeMap::new() }
    }

    pub fn head_at(&self, path: Option<&Path>) -> Head {
        path.map_or(Head::Unknown, |path| self.checkout_at(path).map_or(Head::Detached, |(_, head)| head))
    }

    fn checkout_at(&self, path: &Path) -> Option<(PathBuf, Head)> {
        let (locator, path) = (self.view.locator, self.view.locator.resolve(path));
        let on_disk = Checkout::around(locator, &path, self.view.home());
        let is_inner = |folder: &&Path| on_disk.as_ref().is_none_or(|checkout| folder.starts_with(&checkout.root));
        if let Some((root, (head, _))) =
            path.ancestors().take_while(is_inner).find_map(|at| self.moved.get_key_value(at))
        {
            return Some((root.clone(), head.clone()));
        }
        on_disk.map(|checkout| (checkout.root.clone(), checkout.branch(locator).map_or(Head::Detached, Head::Branch)))
    }

    /// git takes the word for a branch if there is one, and else for a file, even a deleted one.
    pub fn is_path(&self, command: &Command, root: &Path, word: &str) -> bool {
        let Some(path) = command.resolve(word) else { return false };
        let locator = self.view.locator;
        let (is_branch, is_committed) = disk::consult(locator.disk, &format!("{word} in {}", root.display()), || {
            let branch = git::objects(root, [format!("refs/heads/{word}")]);
            let blob = git::files_at(root, "HEAD", [path.as_path()].into_iter());
            let is_found =
                |objects: Option<Vec<Option<Vec<u8>>>>| objects.into_iter().flatten().any(|one| one.is_some());
            (is_found(branch), is_found(blob))
        });
        !is_branch && (is_committed || locator.folder(&path).is_ok())
    }

    pub fn follow(&mut self, command: &Command) {
        let is_pull_request = command.program() == Some("gh") && command.words.iter().any(|word| word == "checkout");
        let in_passing = switched_to(command);
        let is_about_branches = ["switch", "checkout", "worktree", "branch"].iter().any(|name| command.is_git(name));
        if !is_pull_request && !is_about_branches && in_passing.is_none() {
            return;
        }
        let Some((root, head)) = command.folder.as_deref().and_then(|folder| self.checkout_at(folder)) else { return };
        if let Some(next) = in_passing {
            self.moved.insert(root, (next, head));
            return;
        }
        let words: Vec<&str> = command.git_arguments().iter().map(String::as_str).collect();
        let has = |flags: &[&str]| words.iter().any(|word| flags.contains(word));
        let created = words.windows(2).find(|pair| is_creating(pair[0])).map(|pair| pair[1]);
        let created = created.or_else(|| {
            words
                .iter()
                .find_map(|word| word.split_once('=').filter(|(flag, _)| is_creating(flag)).map(|(_, name)| name))
        });
        let is_operand = |word: &&str| (!word.starts_with('-') || *word == "-") && Some(*word) != created;
        let operands: Vec<&str> = words.iter().copied().filter(is_operand).collect();

        let next = match (operands.as_slice(), created) {
            _ if is_pull_request => Head::Detached,
            (["worktree", "add", folder, rest @ ..], _) => {
                let Some(folder) = command.resolve(folder).map(|folder| self.view.locator.resolve(&folder)) else {
                    return;
                };
                let own_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let head = Head::named(created.or(rest.first().copied()).unwrap_or(&own_name));
                self.moved
                    .insert(folder, (if has(&["-d", "--detach"]) { Head::Detached } else { head }, Head::Unknown));
                return;
            }
            (["branch", name], _) if has(&["-m", "-M", "--move"]) => Head::named(name),
            (["worktree" | "branch", ..], _) => return,
            // Enough of `fix/$(date +%s)` is known to tell it from `main`.
            (_, Some(name)) if !name.starts_with(['$', '`']) => Head::Branch(name.to_owned()),
            (_, Some(_)) => Head::Unknown,
            _ if has(&["-d", "--detach"]) => Head::Detached,
            ([_, "-"], _) => self.moved.get(&root).map_or(Head::Unknown, |(_, previous)| previous.clone()),
            (["checkout", name], _)
                if has(&["--", "-p", "--patch"]) || *name == "HEAD" || self.is_path(command, &root, name) =>
            {
                return;
            }
            ([_, name], _) if has(&["-t", "--track"]) => Head::named(name.split_once('/').map_or(name, |(_, own)| own)),
            ([_, name], _) => Head::named(name),
            _ => return,
        };
        self.moved.insert(root, (next, head));
    }
}

/// The branch that a command with another purpose leaves checked out, as `git rebase main topic` does.
pub fn switched_to(command: &Command) -> Option<Head> {
    command.git_subcommand()?;
    match Arguments::of_git(command).operands[..] {
        ["rebase", _, name] | ["stash", "branch", name, ..] if name != "HEAD" => Some(Head::named(name)),
        _ => None,
    }
}

/// A flag whose value is a new branch, also at the end of a cluster such as `-qb`.
fn is_creating(word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(name) => ["create", "force-create", "orphan"].contains(&name),
        None => word.starts_with('-') && word.ends_with(['b', 'B', 'c', 'C']),
    }
}
