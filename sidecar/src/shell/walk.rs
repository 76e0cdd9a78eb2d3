//! Follows a parsed script, keeping track of its folder, its plain variables and what it pipes.

use super::{
    Command, MAX_COMMANDS, MAX_DEPTH, MAX_SCRIPT_BYTES, Script, ShellSyntax, WriteKind, files, options, output,
    resolve,
    syntax::{Parser, Pipeline, Redirect, Stage},
    word::{self, Part, Word},
    wrappers::{self, Inner},
};
use crate::files::{paths, spelling};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

/// Variables and pipes can multiply a script's text. This bounds all that one walk copies.
const MAX_EXPANDED_BYTES: usize = 8 * MAX_SCRIPT_BYTES;
/// Every subshell copies the variables and the folders of `pushd`.
const MAX_REMEMBERED: usize = 64;

/// What a subshell inherits, and cannot change for its parent.
#[derive(Clone, Default)]
struct Shell {
    folder: Option<PathBuf>,
    previous_folder: Option<PathBuf>,
    pushed_folders: Vec<Option<Rc<Path>>>,
    variables: BTreeMap<Rc<str>, Rc<str>>,
}

struct Walk<'a> {
    home: Option<&'a Path>,
    script: Script,
    depth: usize,
    expanded_bytes: usize,
}

pub fn run(text: &str, syntax: ShellSyntax, folder: Option<&Path>, home: Option<&Path>) -> Script {
    let mut walk = Walk { home, script: Script::default(), depth: 0, expanded_bytes: 0 };
    let mut shell = Shell { folder: folder.map(Path::to_owned), ..Shell::default() };
    walk.text(text, syntax, &mut shell);
    Script { end_folder: shell.folder, ..walk.script }
}

/// Each step returns what it prints, where that is known.
impl Walk<'_> {
    fn can_afford(&mut self, bytes: usize) -> bool {
        self.expanded_bytes += bytes;
        let can = self.expanded_bytes <= MAX_EXPANDED_BYTES
            && self.script.commands.len() < MAX_COMMANDS
            && self.depth <= MAX_DEPTH;
        self.script.is_cut_short |= !can;
        can
    }

    fn text(&mut self, text: &str, syntax: ShellSyntax, shell: &mut Shell) -> Option<String> {
        if text.len() > MAX_SCRIPT_BYTES {
            self.script.is_cut_short = true;
            return None;
        }
        let mut parser = Parser::new(text, syntax, self.depth);
        let list = parser.list(false);
        self.script.is_cut_short |= parser.is_cut_short;
        self.list(&list, shell)
    }

    fn list(&mut self, list: &[Pipeline], shell: &mut Shell) -> Option<String> {
        self.depth += 1;
        let mut printed = Some(String::new());
        for pipeline in list {
            self.script.leaves_background_work |= pipeline.is_background;
            let piped = match pipeline.stages.as_slice() {
                [stage] if !pipeline.is_background => self.stage(stage, None, shell),
                stages => stages.iter().fold(None, |input, stage| self.stage(stage, input, &mut shell.clone())),
            };
            printed = printed.zip(piped).map(|(printed, piped)| printed + &piped);
        }
        self.depth -= 1;
        printed
    }

    fn stage(&mut self, stage: &Stage, mut input: Option<String>, shell: &mut Shell) -> Option<String> {
        if !self.can_afford(input.as_ref().map_or(0, String::len)) {
            return None;
        }
        let mut words = Vec::new();
        for word in &stage.words {
            let value = self.value(word, shell);
            match word.parts.as_slice() {
                [Part::Variable { .. }] if !word.is_quoted => words.extend(value.split_whitespace().map(str::to_owned)),
                _ => words.push(value),
            }
        }

        // The shell opens these before the command can change its folder.
        let mut opened = Command { folder: shell.folder.clone(), ..Command::default() };
        let mut targets = Vec::new();
        for redirect in &stage.redirects {
            match redirect {
                Redirect::Text(word) => input = Some(self.value(word, shell) + "\n"),
                Redirect::Document(body) => input = body.get().map(|body| self.value(body, shell)),
                Redirect::Read(word) => {
                    let path = self.value(word, shell);
                    opened.reads.extend(opened.resolve(&path));
                    opened.operands.push(path);
                    input = None;
                }
                Redirect::Write { target, appends, is_stdout } => {
                    targets.push((self.value(target, shell), *appends, *is_stdout));
                }
            }
        }

        let in_subshell = stage.subshell.as_ref().map(|list| self.list(list, &mut shell.clone()));
        let index = self.script.commands.len();
        let mut printed = in_subshell.unwrap_or(None);
        if !words.is_empty() {
            printed = self.command(&words, input.as_deref(), shell);
        }
        for (path, appends, is_stdout) in targets {
            let text = if is_stdout { printed.take() } else { None };
            files::add_write(
                &mut opened,
                &path,
                if appends { WriteKind::Append(text) } else { WriteKind::Replace(text) },
            );
            opened.operands.push(path);
        }
        match self.script.commands.get_mut(index) {
            Some(command) if command.folder == opened.folder => {
                command.operands.append(&mut opened.operands);
                command.reads.append(&mut opened.reads);
                command.writes.append(&mut opened.writes);
                command.has_unknown_write |= opened.has_unknown_write;
            }
            _ if opened.operands.is_empty() => {}
            _ => self.script.commands.push(opened),
        }
        printed
    }

    fn command(&mut self, words: &[String], input: Option<&str>, shell: &mut Shell) -> Option<String> {
        // Each word may become a path below the folder.
        let folder_bytes = shell.folder.as_ref().map_or(0, |folder| folder.as_os_str().len());
        if !self.can_afford(words.iter().map(|word| word.len() + folder_bytes).sum()) {
            return None;
        }
        let (assignments, words) = words.split_at(words.iter().take_while(|word| assignment(word).is_some()).count());
        let mut command = Command {
            assignments: assignments.to_vec(),
            words: words.to_vec(),
            folder: shell.folder.clone(),
            input: input.map(Rc::from),
            ..Command::default()
        };
        command.operands.extend(assignments.iter().filter_map(|word| Some(assignment(word)?.1.to_owned())));
        let program = spelling::folded(command.program().unwrap_or_default()).into_owned();
        let arguments = words.get(1..).unwrap_or_default();

        self.script.leaves_background_work |= matches!(program.as_str(), "nohup" | "setsid");
        let inner = wrappers::inner(&program, arguments, input);
        match program.to_ascii_lowercase().as_str() {
            "" => shell.assign(assignments),
            "for" | "select" => {
                command.words.clear();
                command.operands.extend(arguments.iter().skip(2).cloned());
                arguments.first().and_then(|name| shell.variables.remove(name.as_str()));
            }
            name @ ("cd" | "pushd" | "popd" | "set-location" | "push-location" | "pop-location") => {
                command.operands.extend(options::operands(arguments, &[]).into_iter().map(str::to_owned));
                shell.change_folder(name, command.operands.last().map(String::as_str), self.home);
            }
            "export" | "local" | "declare" | "readonly" => shell.assign(arguments),
            "read" | "unset" => shell.variables.retain(|name, _| !arguments.iter().any(|word| **word == **name)),
            name if inner.is_empty() || name == "find" => files::note_arguments(&mut command, input),
            _ => {}
        }
        self.script.commands.push(command);

        let mut printed = output::printed(&program, arguments, input);
        for inner in inner {
            printed = self.inner(&program, inner, input, shell);
        }
        printed.filter(|text| !matches!(program.as_str(), "xargs" | "find") && self.can_afford(text.len()))
    }

    fn inner(&mut self, wrapper: &str, inner: Inner, input: Option<&str>, shell: &mut Shell) -> Option<String> {
        let mut child = shell.clone();
        let shell = if matches!(wrapper, "eval" | "command" | "builtin" | "time") { shell } else { &mut child };
        match inner {
            Inner::Script(text, syntax) => self.text(&text, syntax, shell),
            Inner::Command(words, folder) => {
                if let Some(folder) = folder {
                    shell.folder = resolve(shell.folder.as_deref(), folder);
                }
                self.depth += 1;
                let printed = self.command(words, input.filter(|_| wrapper != "xargs"), shell);
                self.depth -= 1;
                printed
            }
        }
    }

    fn value(&mut self, word: &Word, shell: &Shell) -> String {
        let mut value = String::new();
        for part in &word.parts {
            let spelled = |path: Option<&Path>| path.map(|path| path.to_string_lossy().into_owned());
            let known = match part {
                Part::Text(_) => None,
                Part::Home => spelled(self.home),
                Part::Variable { name, .. } => match (shell.variables.get(name.as_str()), name.as_str()) {
                    (Some(value), _) => Some(value.to_string()),
                    (None, "HOME") => spelled(self.home),
                    (None, "PWD") => spelled(shell.folder.as_deref()),
                    (None, _) => None,
                },
                Part::Output { commands, typed } => match self.list(commands, &mut shell.clone()) {
                    _ if typed == "$(pwd)" => spelled(shell.folder.as_deref()),
                    printed => printed.map(|text| text.trim_end_matches('\n').to_owned()),
                },
                Part::Unknown { inner, .. } => {
                    self.value(inner, shell);
                    None
                }
            };
            let text = known.as_deref().unwrap_or(part.typed());
            if !self.can_afford(text.len()) {
                break;
            }
            value.push_str(text);
        }
        value
    }
}

impl Shell {
    fn assign(&mut self, words: &[String]) {
        for (name, value) in words.iter().filter_map(|word| assignment(word)) {
            self.variables.remove(name);
            if self.variables.len() < MAX_REMEMBERED {
                self.variables.insert(name.into(), value.into());
            }
        }
    }

    /// Assumes that the change succeeds.
    fn change_folder(&mut self, program: &str, target: Option<&str>, home: Option<&Path>) {
        let next = match target {
            _ if program.starts_with("pop") => self.pushed_folders.pop().flatten().map(|folder| folder.to_path_buf()),
            Some("-") => self.previous_folder.clone(),
            Some(target) if target.contains(['$', '`']) => None,
            // `cd ..` goes back the way that it came, also through a link.
            Some(target) => resolve(self.folder.as_deref(), target).map(|folder| paths::tidy(&folder)),
            None => home.map(Path::to_owned),
        };
        if program.starts_with("push") && self.pushed_folders.len() < MAX_REMEMBERED {
            self.pushed_folders.push(self.folder.as_deref().map(Rc::from));
        }
        self.previous_folder = std::mem::replace(&mut self.folder, next);
    }
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| word::is_name(name))
}
