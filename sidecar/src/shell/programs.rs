//! The one table of programs that run other programs, and what each of them runs.

use super::{Command, ShellSyntax, options, program_name};

type Words = &'static [&'static str];

#[derive(Clone, Copy, PartialEq)]
enum Runs {
    /// The command after so many operands of its own, such as the duration of `timeout`.
    Command(usize),
    /// A command or a file, in an environment that it sets up. With subcommands, only after one of them.
    Runner(Words),
    /// A runner whose subcommand may be left out, as in `yarn jest`.
    PackageManager,
    Shell,
    PowerShell,
    /// The script that is its first operand, or the module after `-m`.
    Script,
    /// The script after `-f`.
    Filter,
}

struct Program {
    /// Without a version, so `python` stands for `python3.12`.
    names: Words,
    runs: Runs,
    /// Options that take the next word.
    valued: Words,
}

const fn program(names: Words, runs: Runs, valued: Words) -> Program {
    Program { names, runs, valued }
}

/// Their value is loaded as code before the script.
const LOADING_OPTIONS: [&str; 5] = ["-r", "--require", "--import", "--loader", "--preload"];
/// A package manager's own subcommands that have the name of a program.
const MANAGING: [&str; 7] = ["install", "rm", "unlink", "test", "env", "patch", "add"];

#[rustfmt::skip]
const PROGRAMS: &[Program] = &[
    program(&["sudo", "doas"], Runs::Command(0),
        &["-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "--user", "--group", "--chdir"]),
    program(&["env"], Runs::Command(0), &["-u", "-C", "--unset", "--chdir"]),
    program(&["xargs"], Runs::Command(0), &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--max-args", "--max-procs"]),
    program(&["command", "builtin", "nohup", "setsid", "busybox", "cross-env"], Runs::Command(0), &[]),
    program(&["exec"], Runs::Command(0), &["-a"]),
    program(&["time"], Runs::Command(0), &["-f", "-o"]),
    program(&["nice", "ionice", "watch"], Runs::Command(0), &["-n", "-c"]),
    program(&["stdbuf"], Runs::Command(0), &["-i", "-o", "-e"]),
    program(&["timeout"], Runs::Command(1), &["-k", "-s", "--kill-after", "--signal"]),
    program(&["flock"], Runs::Command(1), &["-w", "-E"]),
    program(&["npx", "pnpx", "bunx"], Runs::Runner(&[]), &["-p", "--package", "-w", "--workspace"]),
    program(&["uvx"], Runs::Runner(&[]), UV_OPTIONS),
    program(&["uv"], Runs::Runner(&["run", "tool run"]), UV_OPTIONS),
    program(&["poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi"], Runs::Runner(&["run"]),
        &["-C", "--directory", "-P", "-p", "--project", "-e", "--environment", "--spec", "--python"]),
    program(&["conda", "mamba", "micromamba"], Runs::Runner(&["run"]), &["-n", "--name", "-p", "--prefix", "--cwd"]),
    program(&["bundle"], Runs::Runner(&["exec"]), &[]),
    program(&["npm"], Runs::Runner(&["exec", "x"]), &["--package", "-w", "--workspace", "--prefix"]),
    program(&["go"], Runs::Runner(&["run"]), &["-C", "-tags", "-ldflags"]),
    program(&["pnpm", "yarn", "bun", "deno"], Runs::PackageManager,
        &["-C", "--dir", "--cwd", "-F", "--filter", "--package", "--config", "--preload", "--require", "--import"]),
    program(&["sh", "bash", "dash", "zsh", "ksh"], Runs::Shell, &["-o", "-O", "--rcfile", "--init-file"]),
    program(&["pwsh", "powershell"], Runs::PowerShell,
        &["-ExecutionPolicy", "-ep", "-WorkingDirectory", "-wd", "-WindowStyle", "-InputFormat", "-OutputFormat"]),
    program(&["python", "py", "pypy"], Runs::Script, &["-W", "-X"]),
    program(&["node", "tsx", "ts-node", "ruby", "perl", "php", "lua", "rscript", "julia", "java", "osascript", "dotnet",
        "fish", "source", "."], Runs::Script,
        &["-r", "--require", "--import", "--loader", "--preload", "-cp", "--project", "--env-file"]),
    program(&["awk", "gawk", "sed", "jq", "make"], Runs::Filter, &[]),
];

#[rustfmt::skip]
const UV_OPTIONS: Words = &[
    "-p", "--python", "-w", "--with", "--with-requirements", "--with-editable", "--from", "--package", "--project",
    "--directory", "--env-file", "--extra", "--group", "--only-group", "--no-group", "--index", "--cache-dir",
];

pub enum Inner<'w> {
    Command {
        words: &'w [String],
        /// The folder that the wrapper changes to.
        folder: Option<&'w str>,
        is_behind_runner: bool,
    },
    Script(String, ShellSyntax),
}

fn find(name: &str) -> Option<&'static Program> {
    let name = name.to_ascii_lowercase();
    let name = if name == "." { &name } else { name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') };
    PROGRAMS.iter().find(|program| program.names.contains(&name))
}

/// Its options that take the next word.
pub fn valued_options(name: &str) -> Words {
    find(name).map_or(&[], |program| program.valued)
}

/// What the program `name` runs in turn. `input` is its standard input, where that is known.
pub fn inner<'w>(name: &str, arguments: &'w [String], input: Option<&str>) -> Vec<Inner<'w>> {
    let after = |flags: &[&str]| {
        let flag = arguments.iter().position(|word| flags.iter().any(|flag| word.eq_ignore_ascii_case(flag)))?;
        Some(Inner::Script(arguments[flag + 1..].join(" "), ShellSyntax::PowerShell))
    };
    let inner = match (name, find(name)) {
        // PowerShell's syntax is the nearer one, because a backslash escapes nothing in it.
        ("cmd", _) if cfg!(windows) => after(&["/c", "/k"]),
        ("eval", _) => Some(Inner::Script(arguments.join(" "), ShellSyntax::Posix)),
        ("trap", _) => match options::after_options(arguments, &[]) {
            [script, _, ..] if script != "-" => Some(Inner::Script(script.clone(), ShellSyntax::Posix)),
            _ => None,
        },
        ("find", _) => {
            let command = |clause: &'w [String]| {
                let action = clause.iter().position(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok"))?;
                Some(Inner::Command { words: &clause[action + 1..], folder: None, is_behind_runner: false })
            };
            return arguments.split(|word| word == ";" || word == "+").filter_map(command).collect();
        }
        // These only look the command up.
        ("command", _) if arguments.first().is_some_and(|flag| flag.eq_ignore_ascii_case("-v")) => None,
        (_, Some(program)) if program.runs == Runs::PowerShell => after(&["-c", "-Command"]),
        (_, Some(program)) if program.runs == Runs::Shell => {
            let (flags, rest) = program.split(arguments);
            let script = match rest.first().map(String::as_str) {
                script if options::has_letter(flags, 'c') => script,
                None | Some("-" | "/dev/stdin") => input,
                Some(_) => input.filter(|_| options::has_letter(flags, 's')),
            };
            script.map(|script| Inner::Script(script.to_owned(), ShellSyntax::Posix))
        }
        (_, Some(program)) => program.command(name, arguments),
        (_, None) => None,
    };
    inner.into_iter().collect()
}

impl Program {
    /// Its own options, and the words from its first operand on.
    fn split<'w>(&self, arguments: &'w [String]) -> (&'w [String], &'w [String]) {
        let mut rest = options::after_options(arguments, self.valued);
        // A shell switches an option off with `+x` or `+o name`.
        while let Some(flag) = rest.first().filter(|word| self.runs == Runs::Shell && word.starts_with('+')) {
            let taken = if flag.ends_with(['o', 'O']) { 2 } else { 1 };
            rest = options::after_options(rest.get(taken..).unwrap_or_default(), self.valued);
        }
        arguments.split_at(arguments.len() - rest.len())
    }

    fn command<'w>(&self, name: &str, arguments: &'w [String]) -> Option<Inner<'w>> {
        let (flags, rest) = self.split(arguments);
        let after = |subcommands: Words| {
            let words = subcommands.iter().find_map(|subcommand| {
                subcommand.split(' ').try_fold(rest, |rest, word| Some(rest.split_first().filter(|it| it.0 == word)?.1))
            });
            words.map(|words| self.split(words).1)
        };
        let words = match self.runs {
            Runs::Command(own_operands) => rest.get(own_operands..)?,
            Runs::Runner([]) => rest,
            Runs::Runner(subcommands) => after(subcommands)?,
            Runs::PackageManager => match after(&["exec", "dlx", "x"]) {
                Some(words) => words,
                None => Some(after(&["run"]).unwrap_or(rest))
                    .filter(|words| words.first().is_some_and(|word| !MANAGING.contains(&word.as_str())))?,
            },
            Runs::Script if self.names[0] == "python" && flags.last().is_some_and(|flag| is_module_flag(flag)) => rest,
            _ => return None,
        };
        let own = &arguments[..arguments.len() - words.len()];
        let folder = match name {
            "sudo" => options::value(own, &["-D", "--chdir"]),
            "env" => options::value(own, &["-C", "--chdir"]),
            _ if matches!(self.runs, Runs::Command(_)) => None,
            _ => options::value(own, &["-C", "--directory", "--dir", "--cwd"]),
        };
        let is_behind_runner = !matches!(self.runs, Runs::Command(_));
        (!words.is_empty()).then_some(Inner::Command { words, folder, is_behind_runner })
    }
}

/// `-m`, also at the end of a group such as `-um`.
fn is_module_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| letters.ends_with('m') && letters.chars().all(char::is_alphabetic))
}

/// Whether its first operand is a script, whatever that is called.
pub fn is_interpreter(name: &str) -> bool {
    find(name).is_some_and(|program| matches!(program.runs, Runs::Shell | Runs::PowerShell | Runs::Script))
}

/// The words that may name a file which the command itself executes. Its data arguments are not among them.
pub fn executed_words(command: &Command) -> Vec<String> {
    let Some((first, arguments)) = command.words.split_first() else { return Vec::new() };
    // A shell looks a bare name up on PATH, but `uv run check.py` takes it from the folder.
    let mut executed = Vec::from_iter((command.is_behind_runner || first.contains(['/', '\\'])).then(|| first.clone()));
    let name = program_name(first);
    let Some(program) = find(name) else { return executed };
    let (flags, rest) = match (program.runs, program.command(name, arguments)) {
        (Runs::Command(_), _) => return executed,
        (Runs::Filter, _) => {
            executed.extend(options::values(arguments, &["-f"]).map(str::to_owned));
            return executed;
        }
        (_, Some(Inner::Command { words, .. })) => arguments.split_at(arguments.len() - words.len()),
        _ => program.split(arguments),
    };
    executed.extend(options::values(flags, &LOADING_OPTIONS).map(str::to_owned));
    match rest.first() {
        Some(module) if flags.last().is_some_and(|flag| is_module_flag(flag)) && program.runs != Runs::PowerShell => {
            let path = module.replace('.', "/");
            executed.extend([format!("{path}.py"), format!("{path}/__main__.py")]);
        }
        Some(script) if is_interpreter(name) && !flags.iter().any(|flag| flag == "-c" || flag == "--eval") => {
            executed.push(script.clone());
        }
        _ => {}
    }
    executed
}
