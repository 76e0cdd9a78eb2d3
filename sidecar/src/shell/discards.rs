//! Commands that discard or delete files without naming each of them.

use super::{Arguments, Command, WriteKind, files::add_write, options, program_name};

const WHOLE_TREE: WriteKind = WriteKind::Restore { is_whole_tree: true };

/// Files that a git command takes from another commit than HEAD, as `git checkout v1 -- a.sql` does.
pub struct PickedFiles<'w> {
    pub pathspecs: Vec<&'w str>,
    /// The word for that commit, where it may also be one more path.
    pub unclear_source: Option<&'w str>,
    /// They reach the work tree only with a later restore.
    pub is_index_only: bool,
}

impl<'w> PickedFiles<'w> {
    pub fn of(command: &'w Command) -> Option<Self> {
        let (subcommand, given) = (command.git_subcommand()?, Arguments::of_git(command));
        let operands = given.operands.get(1..)?;
        let (source, pathspecs, is_index_only) = match subcommand {
            "restore" => {
                let is_index_only = given.has("-S|--staged") && !given.has("-W|--worktree");
                (given.values("-s|--source").last()?, operands, is_index_only)
            }
            "checkout" | "reset" if given.before_dashes != Some(1) => {
                (*operands.first()?, &operands[1..], subcommand == "reset")
            }
            "read-tree" => (*operands.last()?, &[":/"][..], !given.has("-u")),
            _ => return None,
        };
        let may_be_path = matches!(subcommand, "checkout" | "reset") && given.before_dashes.is_none();
        let is_other_commit = !matches!(source, "HEAD" | "@") && !source.starts_with('.') && !source.contains('*');
        (is_other_commit && (!pathspecs.is_empty() || given.has("-p|--patch"))).then(|| Self {
            pathspecs: pathspecs.to_vec(),
            unclear_source: may_be_path.then(|| operands[0]),
            is_index_only,
        })
    }
}

fn has(arguments: &[String], letter: char, name: &str) -> bool {
    let flags = options::before_dashes(arguments);
    options::has_letter(flags, letter) || flags.iter().any(|word| word == name)
}

/// `arguments` follow the subcommand.
pub fn note_git(command: &mut Command, subcommand: &str, arguments: &[String]) {
    let has = |letter, name| has(arguments, letter, name);
    let has_word = |name: &str| options::before_dashes(arguments).iter().any(|word| word == name);
    let untracked = |takes_ignored| WriteKind::Sweep { takes_ignored, spares_tracked: true, names: Vec::new() };
    match subcommand {
        "checkout" => match checked_out_paths(arguments) {
            paths if paths.is_empty() && !has('f', "--force") => {}
            paths => restore(command, &paths),
        },
        "switch" if has('f', "--force") || has_word("--discard-changes") => restore(command, &[]),
        "reset" if has_word("--hard") => restore(command, &[]),
        "restore" if has('W', "--worktree") || !has('S', "--staged") => {
            let paths = options::operands(arguments, &["-s", "--source"]);
            if !paths.is_empty() {
                restore(command, &paths);
            }
        }
        "stash" => {
            let paths = match arguments.first().map(String::as_str) {
                Some("save") => Vec::new(),
                Some("push") => stashed_paths(&arguments[1..]),
                Some(other) if !options::is_option(other) => return,
                _ => stashed_paths(arguments),
            };
            restore(command, &paths);
            if has('u', "--include-untracked") || has('a', "--all") {
                sweep(command, &paths, &untracked(has('a', "--all")));
            }
        }
        "clean" if has('f', "--force") && !has('n', "--dry-run") => {
            let takes_ignored = ['x', 'X'].iter().any(|letter| options::has_letter(arguments, *letter));
            sweep(command, &options::operands(arguments, &["-e", "--exclude"]), &untracked(takes_ignored));
        }
        _ => {}
    }
}

fn stashed_paths(arguments: &[String]) -> Vec<&str> {
    options::operands(arguments, &["-m", "--message", "-um", "-am"])
}

fn checked_out_paths(arguments: &[String]) -> Vec<&str> {
    if let Some(paths) = arguments.get(options::before_dashes(arguments).len() + 1..) {
        return paths.iter().map(String::as_str).collect();
    }
    if has(arguments, 'b', "--orphan") || has(arguments, 'B', "--detach") {
        return Vec::new();
    }
    // The first operand may be a revision. A bare word is taken for one, and so is any single word after `-f`.
    let mut paths = options::operands(arguments, &[]);
    let is_forced_switch = has(arguments, 'f', "--force") && paths.len() == 1 && !paths[0].starts_with('.');
    if is_forced_switch || paths.first().is_some_and(|first| !first.contains(['.', '/', '*'])) {
        paths.remove(0);
    }
    paths
}

/// No path stands for the whole work tree.
fn restore(command: &mut Command, paths: &[&str]) {
    if paths.is_empty() || paths.contains(&":/") {
        return add_write(command, ".", WHOLE_TREE);
    }
    // git's other `:` forms mostly exclude files.
    for path in paths.iter().filter(|path| !path.starts_with(':')) {
        add_write(command, path, WriteKind::Restore { is_whole_tree: false });
    }
}

/// No path stands for the command's folder.
fn sweep(command: &mut Command, paths: &[&str], kind: &WriteKind) {
    for path in if paths.is_empty() { &["."] } else { paths } {
        add_write(command, path, kind.clone());
    }
}

pub fn note_find(command: &mut Command, arguments: &[String]) {
    /// With more, the names narrow nothing, so that memory stays in step with the script.
    const MAX_NAME_BYTES: usize = 256;
    let (starts, expression) = super::find::split(arguments);
    let Some(last) = (0..expression.len()).rfind(|index| deletes(&expression[*index..])) else { return };
    let branches: Vec<_> = expression[..last].split(|word| word == "-o" || word == "-or" || word == ",").collect();
    // `-delete` takes a folder only when it is empty.
    if let [tests] = branches[..]
        && expression[last] == "-delete"
        && tested(tests, "-type") == Some("d")
    {
        return;
    }
    let is_pruned = |tests: &[String]| tests.last().is_some_and(|word| word == "-prune");
    let (last_branch, earlier) = (branches.last().copied(), &branches[..branches.len() - 1]);
    let deleting = earlier.iter().copied().filter(|tests| !is_pruned(tests)).chain(last_branch);
    let names: Option<Vec<String>> = deleting.map(|tests| tested(tests, "-name").map(str::to_owned)).collect();
    let negates_group = expression.windows(2).any(|pair| is_negation(&pair[0]) && pair[1] == "(");
    let names = names.filter(|names| !negates_group && names.concat().len().max(16 * names.len()) <= MAX_NAME_BYTES);
    let kind = WriteKind::Sweep { takes_ignored: true, spares_tracked: false, names: names.unwrap_or_default() };
    sweep(command, &starts.iter().map(String::as_str).collect::<Vec<_>>(), &kind);
}

/// `find … | xargs rm`, if the commands so far end with that.
pub fn note_piped_removal(commands: &mut [Command]) {
    if let [.., find, xargs, removal] = commands
        && [find.program(), xargs.program(), removal.program()] == [Some("find"), Some("xargs"), Some("rm")]
    {
        let arguments = [&find.words[1..], &["-exec".to_owned(), "rm".to_owned()]].concat();
        note_find(find, &arguments);
    }
}

fn deletes(expression: &[String]) -> bool {
    match expression {
        [action, ..] if action == "-delete" => true,
        [action, program, ..] => action.starts_with("-exec") && matches!(program_name(program), "rm" | "unlink"),
        _ => false,
    }
}

fn is_negation(word: &str) -> bool {
    word == "!" || word == "-not"
}

/// The value of a test that a file must pass before anything is deleted.
fn tested<'w>(tests: &'w [String], test: &str) -> Option<&'w str> {
    let mut before_deletion = (0..tests.len()).take_while(|index| !deletes(&tests[*index..]));
    let index =
        before_deletion.find(|&index| tests[index] == test && (index == 0 || !is_negation(&tests[index - 1])))?;
    tests.get(index + 1).map(String::as_str).filter(|value| !value.contains('$'))
}

pub fn note_rsync(command: &mut Command, arguments: &[String]) {
    if !arguments.iter().any(|word| word.starts_with("--del")) || has(arguments, 'n', "--dry-run") {
        return;
    }
    let operands = options::operands(arguments, &["-e", "-f", "--filter", "--exclude", "--include", "--exclude-from"]);
    let Some((destination, sources)) = operands.split_last() else { return };
    if destination.split('/').next().is_some_and(|host| host.len() > 2 && host.contains(':')) {
        return;
    }
    for source in sources {
        // A source without a closing slash becomes a folder in the destination.
        let name = source.rsplit(['/', ':']).next().unwrap_or_default();
        let kind = WriteKind::Sweep { takes_ignored: true, spares_tracked: false, names: Vec::new() };
        add_write(command, &format!("{destination}/{name}"), kind);
    }
}
