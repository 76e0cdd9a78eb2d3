//! The files that well-known programs read and write.

use super::{Command, Write, WriteKind, options};
use std::path::Path;

/// Programs that never show what is in the files that they name.
const NAME_ONLY: [&str; 21] = [
    "echo", "printf", "ls", "test", "[", "[[", "stat", "touch", "mkdir", "rm", "rmdir", "unlink", "tee", "truncate",
    "chmod", "chown", "basename", "dirname", "realpath", "export", "find",
];
const GIT_NAME_ONLY: [&str; 7] = ["add", "rm", "status", "check-ignore", "ls-files", "commit", "restore"];
const SCRIPT_OPTIONS: [&str; 5] = ["-e", "-f", "--expression", "--file", "--regexp"];
const PATH_PARAMETERS: [&str; 3] = ["-Path", "-LiteralPath", "-FilePath"];

/// Fills in what `command`'s arguments say. `input` is its standard input, where that is known.
pub fn note_arguments(command: &mut Command, input: Option<&str>) {
    let words = command.words.clone();
    let mut program = command.program().unwrap_or_default().to_ascii_lowercase();
    let mut arguments = words.get(1..).unwrap_or_default();
    let mut is_name_only = NAME_ONLY.contains(&program.as_str());
    let is_git = program == "git";
    if is_git {
        let rest = options::git_subcommand(arguments);
        for pair in arguments[..arguments.len() - rest.len()].windows(2).filter(|pair| pair[0] == "-C") {
            command.folder = command.resolve(&pair[1]);
        }
        let Some((subcommand, rest)) = rest.split_first() else { return };
        is_name_only = GIT_NAME_ONLY.contains(&subcommand.as_str());
        let only_in_index = rest.iter().any(|word| word == "--cached");
        if matches!(subcommand.as_str(), "rm" | "mv" | "grep") && !only_in_index {
            program.clone_from(subcommand);
        }
        arguments = rest;
    }

    command.operands.extend(words.first().filter(|program| program.contains('/')).cloned());
    command.operands.extend(arguments.iter().filter_map(|word| operand(word, is_git)).map(str::to_owned));
    if !is_name_only {
        let reads = read_operands(&program, arguments).into_iter().filter_map(|word| operand(word, is_git));
        let reads: Vec<_> = reads.filter_map(|word| command.resolve(word)).collect();
        command.reads.extend(reads);
    }
    for (word, kind) in written(&program, arguments, input) {
        add_write(command, word, kind);
    }
    if matches!(program.as_str(), "cp" | "mv" | "install" | "copy-item" | "move-item") {
        note_copies(command, arguments, matches!(program.as_str(), "mv" | "move-item"));
    }
}

pub fn add_write(command: &mut Command, word: &str, kind: WriteKind) {
    // `{}` is the placeholder of `find` and `xargs`.
    match command.resolve(word).filter(|_| !word.contains("{}")) {
        Some(path) if is_device(&path) => {}
        Some(path) => command.writes.push(Write { path, kind }),
        None => command.has_unknown_write = true,
    }
}

fn is_device(path: &Path) -> bool {
    let path = crate::files::paths::tidy(path);
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

/// The path in `a.sql`, `--file=a.sql`, `if=a.sql` or git's `HEAD~1:a.sql`.
fn operand(word: &str, is_git: bool) -> Option<&str> {
    let keyed = word.split_once('=').filter(|(key, _)| !key.contains(['/', ' ']));
    let path = match (keyed, word.split_once(':')) {
        (Some((_, value)), _) => value,
        _ if word.starts_with('-') => return None,
        (_, Some((_, path)))
            if is_git && !word.contains(' ') && !path.starts_with("//") && !Path::new(word).is_absolute() =>
        {
            path
        }
        _ => word,
    };
    (!path.is_empty() && !path.contains('\n')).then_some(path)
}

fn read_operands<'w>(program: &str, arguments: &'w [String]) -> Vec<&'w str> {
    match program {
        "grep" | "egrep" | "fgrep" | "rg" | "sed" | "awk" | "jq" => after_script(arguments),
        "cp" | "mv" => {
            let mut sources = options::operands(arguments, &[]);
            sources.pop();
            sources
        }
        _ => arguments.iter().map(String::as_str).collect(),
    }
}

/// The files of a program whose first operand is a script or pattern, unless an option gave that.
fn after_script(arguments: &[String]) -> Vec<&str> {
    let mut operands = options::operands(arguments, &SCRIPT_OPTIONS);
    // BSD's `sed -i ''`.
    operands.retain(|word| !word.is_empty());
    if options::value(arguments, &SCRIPT_OPTIONS).is_none() && !operands.is_empty() {
        operands.remove(0);
    }
    operands
}

fn written<'w>(program: &str, arguments: &'w [String], input: Option<&str>) -> Vec<(&'w str, WriteKind)> {
    let has = |name: &str| arguments.iter().any(|word| word.to_ascii_lowercase().starts_with(name));
    let filled = |appends: bool, text: Option<&str>| {
        let text = text.map(str::to_owned);
        if appends { WriteKind::Append(text) } else { WriteKind::Replace(text) }
    };
    let (files, kind) = match program {
        "rm" | "unlink" | "remove-item" => (options::operands(arguments, &[]), WriteKind::Remove),
        "tee" => {
            (options::operands(arguments, &[]), filled(options::has_letter(arguments, 'a') || has("--append"), input))
        }
        "touch" => (options::operands(arguments, &["-d", "-r", "-t"]), filled(true, Some(""))),
        "truncate" => (options::operands(arguments, &["-s", "-r"]), WriteKind::Edit),
        "sed" if options::has_letter(arguments, 'i') || has("--in-place") => (after_script(arguments), WriteKind::Edit),
        "perl" if has("-i") || has("-pi") => (after_script(arguments), WriteKind::Edit),
        "dd" => (arguments.iter().filter_map(|word| word.strip_prefix("of=")).collect(), WriteKind::Edit),
        "set-content" | "add-content" | "out-file" => {
            let valued = [&PATH_PARAMETERS[..], &["-Value", "-Encoding"]].concat();
            let mut operands = options::operands(arguments, &valued).into_iter();
            let path = options::value(arguments, &PATH_PARAMETERS).or_else(|| operands.next());
            let text = options::value(arguments, &["-Value"]).or(operands.next()).or(input);
            (path.into_iter().collect(), filled(program == "add-content" || has("-append"), text))
        }
        _ => return Vec::new(),
    };
    // Of very many files only the first few get the text, so that memory stays in step with the script.
    const MAX_TEXT_COPIES: usize = 8;
    let kind_of = |index| if index < MAX_TEXT_COPIES || program != "tee" { kind.clone() } else { WriteKind::Edit };
    files.into_iter().enumerate().map(|(index, file)| (file, kind_of(index))).collect()
}

fn note_copies(command: &mut Command, arguments: &[String], removes_sources: bool) {
    const FOLDER_OPTIONS: [&str; 2] = ["-t", "--target-directory"];
    let mut sources = options::operands(arguments, &["-t", "--target-directory", "-m", "-o", "-g", "-S"]);
    let folder = options::value(arguments, &FOLDER_OPTIONS);
    let Some(destination) = folder.or_else(|| sources.pop()) else { return };
    let is_folder = folder.is_some() || sources.len() > 1 || destination.ends_with('/');
    for word in sources {
        match command.resolve(word).filter(|_| !word.contains("{}")) {
            Some(source) if is_folder => {
                let name = source.file_name().unwrap_or_default().to_string_lossy();
                add_write(command, &format!("{destination}/{name}"), WriteKind::CopyOf(source.clone()));
            }
            Some(source) => add_write(command, destination, WriteKind::CopyOf(source)),
            None => add_write(command, destination, WriteKind::Edit),
        }
        if removes_sources {
            add_write(command, word, WriteKind::Remove);
        }
    }
}
