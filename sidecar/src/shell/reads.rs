//! Which of a command's words are files that it reads. `build` is one in `cat build`, and none in `npm run build`.

use super::{Command, options, programs};
use std::path::Path;

/// They never show what is in the files that they name.
#[rustfmt::skip]
const NAME_ONLY: &[&str] = &[
    "echo", "printf", "ls", "test", "[", "[[", "stat", "touch", "mkdir", "rm", "rmdir", "unlink", "tee", "truncate",
    "chmod", "chown", "basename", "dirname", "realpath", "readlink", "export", "find", "du", "tree", "which",
    "write-output", "write-host", "test-path", "get-childitem", "new-item", "remove-item", "set-content", "add-content",
    "out-file",
];
/// Each of their operands is a file or a folder that they read.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "cat", "tac", "nl", "head", "tail", "less", "more", "bat", "wc", "sort", "uniq", "cut", "paste", "diff", "cmp",
    "base64", "xxd", "od", "hexdump", "strings", "zcat", "tar", "zip", "source", ".", "get-content", "gc", "type",
];
/// A bare word is a subcommand, or the name of a task, a package or a container.
#[rustfmt::skip]
const WITH_SUBCOMMANDS: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "uv", "pip", "pip3", "poetry", "docker", "docker-compose",
    "podman", "kubectl", "helm", "terraform", "dotnet", "mvn", "gradle", "gradlew", "systemctl",
];
/// Even an operand that looks like a path is something to make.
const MAKERS: [&str; 5] = ["make", "just", "task", "ninja", "rake"];
/// Their operands are addresses, and a file is written `@name`.
const SENDERS: [&str; 5] = ["curl", "wget", "http", "https", "gh"];
/// The subcommands of git that show files.
const GIT_READERS: [&str; 8] = ["show", "diff", "log", "blame", "annotate", "cat-file", "archive", "difftool"];

/// Their value is written, left out, or loaded without being shown.
#[rustfmt::skip]
const NOT_READ: &[&str] = &[
    "-o", "--output", "--out", "--outfile", "--outdir", "--out-dir", "--output-dir", "--target-dir", "--exclude",
    "--exclude-dir", "--ignore", "--ignore-pattern", "--env-file", "--grep", "--author", "-B", "--build",
];
pub const SCRIPT_OPTIONS: [&str; 5] = ["-e", "-f", "--expression", "--file", "--regexp"];
const GREP_OPTIONS: &[&str] = &["-A", "-B", "-C", "-m", "--include", "--exclude", "--exclude-dir"];
const RG_OPTIONS: &[&str] = &["-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type", "-T", "-r", "--max-depth"];

/// For git, `program` is the subcommand, and `arguments` follow that.
pub fn note(command: &mut Command, program: &str, arguments: &[String], is_git: bool) {
    // In `go run .` the dot is a folder, and not `source`.
    let program = if program == "." && command.is_behind_runner { "" } else { program };
    let named = || {
        let is_value = |index: usize| index > 0 && options::is_among(NOT_READ, &arguments[index - 1]);
        let is_read = move |(index, word): &(usize, &String)| {
            !is_value(*index)
                && word.split_once('=').is_none_or(|(key, _)| key != "of" && !options::is_among(NOT_READ, key))
        };
        arguments.iter().enumerate().filter(is_read).filter_map(move |(_, word)| operand(word, is_git))
    };
    let (mut read, mut perhaps) = (Vec::new(), Vec::new());
    match program {
        "grep" | "egrep" | "fgrep" | "rg" | "sed" | "awk" | "gawk" | "jq" | "select-string" => {
            read = after_script(program, arguments);
            read.extend(options::values(arguments, &["-f", "--file", "-Path"]));
        }
        "cp" | "mv" | "rsync" | "scp" | "copy-item" => {
            const DESTINATION: [&str; 3] = ["-t", "--target-directory", "-Destination"];
            read = options::operands(arguments, &[&DESTINATION[..], &["--exclude"]].concat());
            if program == "rsync" || options::value(arguments, &DESTINATION).is_none() {
                read.pop();
            }
        }
        _ if is_git => read.extend(named().filter(|_| GIT_READERS.contains(&program))),
        _ if NAME_ONLY.contains(&program) => {}
        _ if READERS.contains(&program) => read.extend(named()),
        _ if MAKERS.contains(&program) => read.extend(options::values(arguments, &["-f", "--file"])),
        _ if SENDERS.contains(&program) => {
            read.extend(arguments.iter().filter_map(|word| sent_file(word)));
            read.extend(options::values(arguments, &["-T", "--upload-file", "--post-file", "--body-file", "--input"]));
            perhaps.extend(named().filter(|word| looks_like_path(word)));
        }
        _ => {
            (read, perhaps) = named().partition(|word| looks_like_path(word));
            perhaps.retain(|_| !WITH_SUBCOMMANDS.contains(&program));
        }
    }
    let executed = programs::executed_words(command);
    let is_script = |word: &&String| match Some(*word) == command.words.first() {
        true => command.is_behind_runner && looks_like_path(word),
        false => programs::is_interpreter(program) && !WITH_SUBCOMMANDS.contains(&program),
    };
    read.extend(executed.iter().filter(is_script).map(String::as_str));
    let resolve = |words: Vec<&str>| {
        let mut paths: Vec<_> = words.into_iter().filter_map(|word| command.resolve(word)).collect();
        paths.dedup();
        paths
    };
    let (read, perhaps) = (resolve(read), resolve(perhaps));
    command.reads.extend(read);
    command.reads_if_files = perhaps;
}

/// An address, a sentence or a line of code is no path, though it has a dot or a slash.
fn looks_like_path(word: &str) -> bool {
    let is_prose = word.contains([' ', '(']) || word.get(2..).is_some_and(|after_drive| after_drive.contains(':'));
    word.contains(['/', '\\', '.', '*']) && (!is_prose || Path::new(word).is_absolute())
}

/// The file in `@f`, `-d@f` or `name=@f;type=text/plain`.
fn sent_file(word: &str) -> Option<&str> {
    let (before, file) = word.split_once('@')?;
    (before.is_empty() || before.ends_with('=') || options::is_option(before)).then(|| file.split(';').next())?
}

/// The path in `a.sql`, `--file=a.sql`, `if=a.sql` or git's `HEAD~1:a.sql`.
pub fn operand(word: &str, is_git: bool) -> Option<&str> {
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

/// The files of a program whose first operand is a script or pattern, unless an option gave that.
pub fn after_script<'w>(program: &str, arguments: &'w [String]) -> Vec<&'w str> {
    let (giving_script, valued): (&[&str], &[&str]) = match program {
        "grep" | "egrep" | "fgrep" => (&SCRIPT_OPTIONS, GREP_OPTIONS),
        "rg" => (&SCRIPT_OPTIONS, RG_OPTIONS),
        "awk" | "gawk" => (&SCRIPT_OPTIONS, &["-F", "-v"]),
        "jq" => (&["-f"], &[]),
        "select-string" => (&["-Pattern"], &["-Path"]),
        _ => (&SCRIPT_OPTIONS, &[]),
    };
    let mut operands = options::operands(arguments, &[giving_script, valued].concat());
    // BSD's `sed -i ''`. To the others an empty word is a pattern.
    operands.retain(|word| program != "sed" || !word.is_empty());
    if options::value(arguments, giving_script).is_none() && !operands.is_empty() {
        operands.remove(0);
    }
    operands
}
