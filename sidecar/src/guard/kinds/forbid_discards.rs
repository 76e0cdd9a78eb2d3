//! `forbidDiscards`: no command may discard work that git has only one copy of.
//!
//! A command's words say what is at stake. Whether there is such work is for the gate to ask git.

use super::GuardKind;
use crate::shell::{Arguments, Command, WriteKind};

#[derive(Debug)]
pub struct ForbidDiscards;

impl GuardKind for ForbidDiscards {
    fn forbids_discards(&self) -> bool {
        true
    }
}

#[derive(Debug)]
pub enum Stake {
    /// No pathspec stands for the whole checkout.
    Edits { pathspecs: Vec<String>, kinds: Edits },
    /// Untracked files go where the revision has a file of the same name.
    Overwritten { revision: String, pathspecs: Vec<String> },
    /// The operands of a `git checkout` without `--`, of which the first may be a revision or a path.
    CheckedOut(Vec<String>),
    /// The arguments of a `git clean`.
    Untracked { flags: Vec<String>, pathspecs: Vec<String> },
    /// A branch is deleted, or set to the revision `keeper`. `None` is the current branch.
    Commits { branch: Option<String>, keeper: Option<String> },
    /// A worktree is removed, named by its path or by the end of that.
    Worktree(String),
    /// The words do not say what goes, as behind `xargs`.
    Unknown,
}

/// Which uncommitted changes go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    /// Taking one side of a conflict discards nothing.
    UnstagedOutsideConflicts,
    Unstaged,
    Tracked,
    All,
}

impl Stake {
    /// Whether the words alone show that the command is there to discard.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Edits { kinds, .. } => *kinds != Edits::UnstagedOutsideConflicts,
            Self::CheckedOut(operands) => operands.len() > 1 || operands[0].starts_with('.'),
            Self::Overwritten { .. } => false,
            _ => true,
        }
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().copied().map(str::to_owned).collect()
}

fn edits(pathspecs: &[&str], kinds: Edits) -> Stake {
    Stake::Edits { pathspecs: owned(pathspecs), kinds }
}

fn commits(branch: Option<&str>, keeper: Option<&str>) -> Stake {
    Stake::Commits { branch: branch.map(str::to_owned), keeper: keeper.map(str::to_owned) }
}

/// `previous` is the command before it in the script.
pub fn stakes(command: &Command, previous: Option<&Command>) -> Vec<Stake> {
    let Some(subcommand) = command.git_subcommand() else { return Vec::new() };
    let given = Arguments::of_git(command);
    let Some(operands) = given.operands.get(1..).filter(|_| !given.has("-h|--help|--dry-run")) else {
        return Vec::new();
    };
    let (is_forced, first) = (given.has("-f|--force"), operands.first().copied());
    let unstaged = if given.has("--ours|--theirs") { Edits::UnstagedOutsideConflicts } else { Edits::Unstaged };
    let replaced = |flags| given.values(flags).next().map(|name| commits(Some(name), first.or(Some("HEAD"))));
    let whole = |is_discarded: bool| is_discarded.then(|| edits(&[], Edits::Tracked));
    let overwritten = |revision: Option<&str>, paths: &[&str]| {
        Some(Stake::Overwritten { revision: revision?.to_owned(), pathspecs: owned(paths) })
    };
    let is_fed = previous.is_some_and(|wrapper| wrapper.program() == Some("xargs"));
    let stakes = match subcommand {
        "reset" if given.has("--hard|--merge|--keep") => {
            let moved = first.map(|_| commits(None, first));
            vec![whole(!given.has("--keep")), moved, overwritten(first.filter(|_| given.has("--hard")), &[])]
        }
        "restore" if given.has("-S|--staged") && !given.has("-W|--worktree") => Vec::new(),
        "restore" => vec![
            Some(edits(operands, if given.has("-S|--staged") { Edits::Tracked } else { unstaged })),
            overwritten(given.values("-s|--source").next(), operands),
        ],
        "switch" if is_forced || given.has("--discard-changes") => {
            vec![whole(true), overwritten(first, &[]), replaced("-C|--force-create")]
        }
        "switch" => vec![replaced("-C|--force-create")],
        "checkout" if given.has("-b|-B|--orphan|--detach|-t|--track") => vec![whole(is_forced), replaced("-B")],
        "checkout" if is_fed => vec![whole(true)],
        "checkout" => {
            let names_revision = given.before_dashes != Some(1) && (is_forced || operands.len() > 1);
            let paths = operands.get(1..).unwrap_or_default();
            vec![checked_out(&given, operands, unstaged), overwritten(first.filter(|_| names_revision), paths)]
        }
        "clean" if is_forced && !given.has("-n") => {
            let letters = ["-d", "-x", "-X", "-ff"].into_iter().filter(|flag| given.has(flag)).map(str::to_owned);
            let flags = letters.chain(given.values("-e|--exclude").map(|pattern| format!("--exclude={pattern}")));
            vec![Some(Stake::Untracked { flags: flags.collect(), pathspecs: owned(operands) })]
        }
        "rm" if is_forced && !given.has("-n|--cached") => vec![Some(edits(operands, Edits::Tracked))],
        "mv" if is_forced && !given.has("-n") => vec![operands.last().map(|target| edits(&[target], Edits::All))],
        "checkout-index" if is_forced => vec![Some(edits(operands, Edits::Unstaged))],
        "read-tree" => vec![whole(given.has("--reset") && given.has("-u"))],
        "apply" if given.has("-R|--reverse") && operands.is_empty() && !given.has("--check|--cached") => {
            vec![whole(previous.is_some_and(|piped| piped.is_git("diff") && piped.writes.is_empty()))]
        }
        "show" | "cat-file" => return written_back(command, operands),
        "worktree" if is_forced && first == Some("remove") => {
            vec![Some(operands.get(1).map_or(Stake::Unknown, |path| Stake::Worktree((*path).to_owned())))]
        }
        "branch" if !given.has("-r|--remotes") => return of_branch(&given, operands),
        "fetch" => {
            let forced = operands.iter().skip(1).filter(|refspec| is_forced || refspec.starts_with('+'));
            let targets =
                forced.filter_map(|refspec| Some(refspec.split_once(':')?.1.trim_start_matches("refs/heads/")));
            return targets.filter(|name| !name.starts_with("refs/")).map(|name| commits(Some(name), None)).collect();
        }
        _ => return Vec::new(),
    };
    stakes.into_iter().flatten().collect()
}

fn checked_out(given: &Arguments, operands: &[&str], unstaged: Edits) -> Option<Stake> {
    // The count includes the subcommand.
    match given.before_dashes.map(|count| operands.split_at(count.saturating_sub(1))) {
        Some((_, [])) if !given.has("-f|--force") => None,
        Some(([], paths)) => Some(edits(paths, unstaged)),
        Some((_, paths)) => Some(edits(paths, Edits::Tracked)),
        None if given.has("--ours|--theirs") => Some(edits(operands, unstaged)),
        None if operands.iter().any(|word| word.contains("--name-only") || word.contains("ls-files")) => {
            Some(edits(&[], Edits::Unstaged))
        }
        None if operands.len() < 2 && given.has("-f|--force|-p|--patch") => Some(edits(&[], Edits::Tracked)),
        None => (!matches!(operands, [] | ["-"])).then(|| Stake::CheckedOut(owned(operands))),
    }
}

/// `git show HEAD:a > a`
fn written_back(command: &Command, operands: &[&str]) -> Vec<Stake> {
    let shown = Vec::from_iter(operands.iter().filter_map(|operand| Some(operand.split_once(':')?.1)));
    let replaced = command.writes.iter().filter(|write| matches!(write.kind, WriteKind::Replace(_)));
    let own = replaced.filter(|write| shown.iter().any(|name| write.path.ends_with(name.trim_start_matches("./"))));
    own.map(|write| edits(&[&write.path.to_string_lossy()], Edits::Unstaged)).collect()
}

fn of_branch(given: &Arguments, operands: &[&str]) -> Vec<Stake> {
    let (deletes, renames) = (given.has("-d|-D|--delete"), given.has("-m|-M|-c|-C|--move|--copy"));
    match operands {
        _ if !given.has("-D|-M|-C|-f|--force") => Vec::new(),
        [] => vec![Stake::Unknown],
        _ if deletes => operands.iter().map(|name| commits(Some(name), None)).collect(),
        [old, new, ..] if renames => vec![commits(Some(new), Some(old))],
        [name, rest @ ..] => vec![commits(Some(name), rest.first().copied().or(Some("HEAD")))],
    }
}
