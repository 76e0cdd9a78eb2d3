//! Programs that run another command.

use super::{ShellSyntax, options};

pub enum Inner<'w> {
    /// With the folder that the wrapper changes to.
    Command(&'w [String], Option<&'w str>),
    Script(String, ShellSyntax),
}

struct Wrapper {
    names: &'static [&'static str],
    /// Options that take the next word.
    valued: &'static [&'static str],
    /// Operands of its own before the command, such as the duration of `timeout`.
    own_operands: usize,
}

const fn wrapper(names: &'static [&'static str], valued: &'static [&'static str], own_operands: usize) -> Wrapper {
    Wrapper { names, valued, own_operands }
}

const WRAPPERS: [Wrapper; 11] = [
    wrapper(
        &["sudo", "doas"],
        &["-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U", "--user", "--group", "--chdir"],
        0,
    ),
    wrapper(&["env"], &["-u", "-C", "--unset", "--chdir"], 0),
    wrapper(&["xargs"], &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--max-args", "--max-procs"], 0),
    wrapper(&["command", "builtin", "nohup", "setsid", "busybox"], &[], 0),
    wrapper(&["exec"], &["-a"], 0),
    wrapper(&["time"], &["-f", "-o"], 0),
    wrapper(&["nice", "ionice", "watch"], &["-n", "-c"], 0),
    wrapper(&["stdbuf"], &["-i", "-o", "-e"], 0),
    wrapper(&["timeout"], &["-k", "-s", "--kill-after", "--signal"], 1),
    wrapper(&["flock"], &["-w", "-E"], 1),
    wrapper(&["npx", "bunx", "uvx"], &["-p", "--package", "--from", "--with"], 0),
];

/// What `program` runs in turn. `input` is its standard input, where that is known.
pub fn inner<'w>(program: &str, arguments: &'w [String], input: Option<&str>) -> Vec<Inner<'w>> {
    match program {
        "sh" | "bash" | "dash" | "zsh" | "ksh" => {
            let rest = options::after_options(arguments, &["-o", "-O", "-eo", "-euo", "--rcfile"]);
            let flags = &arguments[..arguments.len() - rest.len()];
            let script = match rest.first() {
                Some(script) if options::has_letter(flags, 'c') => Some(script.as_str()),
                Some(_) => None,
                None => input,
            };
            script.map(|script| Inner::Script(script.to_owned(), ShellSyntax::Posix)).into_iter().collect()
        }
        "pwsh" | "powershell" => {
            let flag = arguments.iter().position(|word| word == "-c" || word.eq_ignore_ascii_case("-Command"));
            flag.map(|flag| Inner::Script(arguments[flag + 1..].join(" "), ShellSyntax::PowerShell))
                .into_iter()
                .collect()
        }
        // PowerShell's syntax is the nearer one, because a backslash escapes nothing in it.
        "cmd" if cfg!(windows) => {
            let flag =
                arguments.iter().position(|word| ["/c", "/k"].iter().any(|flag| word.eq_ignore_ascii_case(flag)));
            Vec::from_iter(flag.map(|flag| Inner::Script(arguments[flag + 1..].join(" "), ShellSyntax::PowerShell)))
        }
        "eval" => vec![Inner::Script(arguments.join(" "), ShellSyntax::Posix)],
        "find" => arguments
            .split(|word| word == ";" || word == "+")
            .filter_map(|clause| {
                let action = clause.iter().position(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok"))?;
                Some(Inner::Command(&clause[action + 1..], None))
            })
            .collect(),
        // These only look the command up.
        "command" if arguments.first().is_some_and(|flag| flag.eq_ignore_ascii_case("-v")) => Vec::new(),
        _ => wrapped(program, arguments).into_iter().collect(),
    }
}

fn wrapped<'w>(program: &str, arguments: &'w [String]) -> Option<Inner<'w>> {
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.names.contains(&program))?;
    let command = options::after_options(arguments, wrapper.valued).get(wrapper.own_operands..)?;
    let flags = &arguments[..arguments.len() - command.len()];
    let folder = match program {
        "env" => options::value(flags, &["-C", "--chdir"]),
        "sudo" => options::value(flags, &["-D", "--chdir"]),
        _ => None,
    };
    (!command.is_empty()).then_some(Inner::Command(command, folder))
}
