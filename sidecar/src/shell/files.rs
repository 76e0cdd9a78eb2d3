//! The files that well-known programs name and write.

use super::{Command, Write, WriteKind, absolute, discards, options, reads};
use crate::files::paths;
use std::path::Path;

const PATH_PARAMETERS: [&str; 3] = ["-Path", "-LiteralPath", "-FilePath"];

/// Fills in what `command`'s arguments say. `input` is its standard input, where that is known.
pub fn note_arguments(command: &mut Command, input: Option<&str>) {
    let words = command.words.clone();
    let mut program = command.program().unwrap_or_default().to_ascii_lowercase();
    let mut arguments = words.get(1..).unwrap_or_default();
    if is_patcher(&program) {
        let patch = arguments.first().map(String::as_str).or(input);
        match patch.and_then(|patch| Write::of_patch(patch, |path| absolute(command.folder.as_deref(), path))) {
            Some(writes) => command.writes.extend(writes),
            None => command.has_unknown_write = true,
        }
        return;
    }
    let is_git = program == "git";
    if is_git {
        let rest = options::git_subcommand(arguments);
        for pair in arguments[..arguments.len() - rest.len()].windows(2).filter(|pair| pair[0] == "-C") {
            command.folder = command.resolve(&pair[1]);
        }
        let Some((subcommand, rest)) = rest.split_first() else { return };
        (program, arguments) = (subcommand.clone(), rest);
    }

    let is_file = |first: &&String| first.contains('/') || (command.is_behind_runner && first.contains('.'));
    command.operands.extend(words.first().filter(is_file).cloned());
    note_operands(command, arguments, is_git);
    reads::note(command, &program, arguments, is_git);
    match program.as_str() {
        "rm" | "mv" if is_git && !arguments.iter().any(|word| word == "--cached") => {}
        subcommand if is_git => return discards::note_git(command, subcommand, arguments),
        "find" => discards::note_find(command, arguments),
        "rsync" => discards::note_rsync(command, arguments),
        _ => {}
    }
    let suffix = backup_suffix(&program, arguments);
    for (word, kind) in written(&program, arguments, input) {
        if let Some((suffix, source)) = suffix.filter(|_| !word.contains(['*', '?', '['])).zip(command.resolve(word)) {
            add_write(command, &format!("{word}{suffix}"), WriteKind::CopyOf(source));
        }
        add_write(command, word, kind);
    }
    if matches!(program.as_str(), "cp" | "mv" | "install" | "copy-item" | "move-item") {
        note_copies(command, arguments, matches!(program.as_str(), "mv" | "move-item"));
    }
}

/// Codex and Copilot provide this program in their shells.
pub fn is_patcher(program: &str) -> bool {
    matches!(program, "apply_patch" | "applypatch")
}

pub fn note_operands(command: &mut Command, arguments: &[String], is_git: bool) {
    command.operands.extend(arguments.iter().filter_map(|word| reads::operand(word, is_git)).map(str::to_owned));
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
    let path = paths::tidy(path);
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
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
        "sed" if options::has_letter(arguments, 'i') || has("--in-place") => {
            (reads::after_script(program, arguments), WriteKind::Edit)
        }
        "perl" if has("-i") || has("-pi") => (reads::after_script(program, arguments), WriteKind::Edit),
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

/// `.bak` for `sed -i.bak`, the one spelling that works with both GNU's sed and that of macOS.
fn backup_suffix<'w>(program: &str, arguments: &'w [String]) -> Option<&'w str> {
    let suffix_of =
        |word: &'w String| ["--in-place=", "-i", "-Ei", "-pi"].iter().find_map(|flag| word.strip_prefix(flag));
    let mut suffixes = arguments.iter().filter(|_| matches!(program, "sed" | "perl")).filter_map(suffix_of);
    suffixes.find(|suffix| !suffix.is_empty() && !suffix.contains(['*', '/']))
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
