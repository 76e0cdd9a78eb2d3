//! The commands that change no file but those that the parser sees. A wrong yes hides a change, so doubt means no.

use super::{Command, files, options, reads::SCRIPT_OPTIONS};
use regex::Regex;
use std::sync::LazyLock;

/// No argument makes them write a file or start a program.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "sleep", "wait", "true", "false", ":", "test", "[", "[[", "cd", "pushd", "popd", "pwd", "date", "echo", "printf",
    "break", "continue", "exit", "set", "read", "cat", "ls", "head", "tail", "wc", "grep", "egrep", "fgrep", "diff", "cmp",
    "comm", "jq", "cut", "tr", "nl", "tac", "paste", "column", "seq", "od", "stat", "du", "df", "which", "type",
    "basename", "dirname", "realpath", "readlink", "whoami", "id", "uname", "printenv", "ps", "md5sum", "sha256sum",
    "mkdir", "get-content", "get-childitem", "get-location", "select-string", "test-path", "write-output", "write-host",
];
/// They do nothing but run a command, which is judged by itself.
const WRAPPERS: [&str; 10] = ["env", "timeout", "command", "builtin", "nice", "stdbuf", "sudo", "time", "sh", "bash"];
#[rustfmt::skip]
pub const INERT_GIT: &[&str] = &[
    "diff", "log", "status", "show", "blame", "rev-parse", "rev-list", "add", "ls-files", "ls-tree", "grep", "cat-file",
    "describe", "shortlog", "merge-base", "check-ignore", "show-ref", "for-each-ref", "branch", "tag", "fetch", "remote",
    "ls-remote",
];
/// Any other variable, such as `PATH` or `GIT_EXTERNAL_DIFF`, may choose what runs.
const INERT_VARIABLES: [&str; 5] = ["LC_", "LANG=", "TZ=", "NO_COLOR=", "IFS="];

pub fn writes_only_what_it_names(command: &Command) -> bool {
    let hides_target = command.has_unknown_write
        || (!command.writes.is_empty() && (command.has_expansion || command.follows_cd))
        || command.writes.iter().any(|write| write.path.to_string_lossy().contains(['$', '`', '{', '(', ',']));
    let is_inert = |assignment: &String| INERT_VARIABLES.iter().any(|start| assignment.starts_with(start));
    let Some((first, arguments)) = command.words.split_first() else {
        return !hides_target && !command.assignments.iter().any(|assignment| assignment.starts_with("PATH"));
    };
    // A program in any other folder is someone's own, whatever it is called.
    let program = first.trim_start_matches("/usr").trim_start_matches("/bin/").to_ascii_lowercase();
    !hides_target
        && command.assignments.iter().all(is_inert)
        && (INERT.contains(&program.as_str())
            || (!command.has_expansion && has_plain_arguments(command, &program, arguments)))
}

fn has_plain_arguments(command: &Command, program: &str, arguments: &[String]) -> bool {
    let has = |starts: &[&str]| arguments.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));
    match program {
        "rm" | "unlink" | "touch" | "tee" => true,
        "cp" | "mv" => {
            has_only_letters(arguments, "rRfapvniu") && !arguments.iter().any(|word| word.ends_with('.') && word != ".")
        }
        "rg" => !has(&["--pre", "--hostname-bin"]),
        "sort" => !options::has_letter(arguments, 'o') && !has(&["--o", "--co"]),
        "uniq" => options::operands(arguments, &[]).len() < 2,
        "find" => !has(&["-exec", "-ok", "-delete", "-fprint", "-fls"]),
        "sed" => is_plain_sed(arguments),
        "git" => !has(&["--out", "--ext-diff", "-O", "--open"]) && is_inert_git(command),
        // The words that it adds could be any file or option.
        "xargs" => options::after_options(arguments, &["-n", "-I", "-P"])
            .first()
            .is_some_and(|inner| INERT.contains(&inner.as_str())),
        "time" if has(&["-o", "--o", "-a"]) => false,
        _ => command.runs_others && WRAPPERS.contains(&program),
    }
}

fn has_only_letters(arguments: &[String], letters: &str) -> bool {
    let mut flags = options::before_dashes(arguments).iter().filter(|word| options::is_option(word));
    flags.all(|flag| flag[1..].chars().all(|letter| letters.contains(letter)))
}

fn is_inert_git(command: &Command) -> bool {
    let Some((subcommand, arguments)) = command.git_arguments().split_first() else { return false };
    let own = &command.words[..command.words.len() - arguments.len()];
    !own.iter().any(|word| word == "-c" || word.starts_with("--config") || word.starts_with("--exec"))
        && !arguments.iter().any(|word| word.starts_with("--upload-pack"))
        && INERT_GIT.contains(&subcommand.as_str())
}

/// sed's `w` writes any file, `e` runs a command, and `-i.bak` leaves a copy. Only common scripts are known to be free of them.
fn is_plain_sed(arguments: &[String]) -> bool {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("^-[nErsz]*[ie]?$").expect("a valid pattern"));
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        let text = |end: char| format!(r"(?:[^\\\n{end}]|\\.)*[{end}]");
        let address = format!(r"(?:[0-9]+|\$|/{})", text('/'));
        let substitutions = ['/', '|', '#'].map(|end| format!("s[{end}]{0}{0}[gIip0-9]*", text(end))).join("|");
        let one = format!(r" *(?:{address}(?:,\+?{address})?)?!? *(?:[pdq=]|{substitutions}) *");
        Regex::new(&format!("^{one}(?:;{one})*;?$")).expect("a valid pattern")
    });
    let mut scripts: Vec<&str> = options::values(arguments, &["-e", "-ne", "-Ee"]).collect();
    if scripts.is_empty() {
        scripts.extend(options::operands(arguments, &SCRIPT_OPTIONS).into_iter().find(|word| !word.is_empty()));
    }
    let flags = || arguments.iter().filter(|word| options::is_option(word));
    flags().all(|flag| FLAG.is_match(flag))
        && flags().filter(|flag| flag.ends_with('e')).count() <= scripts.len()
        && scripts.iter().all(|script| SCRIPT.is_match(script))
}

/// Its input is text to store, search or show, and no order to it.
pub fn only_passes_text(command: &Command) -> bool {
    const TEXT_TOOLS: [&str; 9] = ["tee", "rg", "sed", "awk", "sort", "uniq", "git", "gh", "set-content"];
    command.runs_others
        || command.program().is_some_and(files::is_patcher)
        || command
            .program()
            .map(str::to_ascii_lowercase)
            .is_none_or(|name| TEXT_TOOLS.iter().chain(INERT).any(|known| *known == name))
}
