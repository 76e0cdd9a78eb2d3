//! Follows a parsed script, keeping track of its folder, its plain variables and what it pipes.

use super::{
    Command, GitFacts, MAX_COMMANDS, MAX_DEPTH, MAX_SCRIPT_BYTES, Script, ShellSyntax, WriteKind,
    aliases::Aliases,
    discards, files, options, output,
    programs::{self, Inner},
    resolve,
    state::{State, assignment, is_temporary},
    syntax::{Parser, Pipeline, Redirect, Stage},
    word::{Part, Word},
};
use crate::files::spelling;
use std::{path::Path, rc::Rc};

/// Variables and pipes can multiply a script's text. This bounds all that one walk copies.
const MAX_EXPANDED_BYTES: usize = 8 * MAX_SCRIPT_BYTES;
/// What a word costs beside its text, as an argument, an operand and a path.
const WORD_BYTES: usize = 128;
/// A loop is followed item by item only while the walk has copied less than this.
const MAX_UNROLLED_BYTES: usize = 256 << 10;

struct Walk<'a> {
    home: Option<&'a Path>,
    git: &'a GitFacts<'a>,
    aliases: Aliases,
    script: Script,
    depth: usize,
    expanded_bytes: usize,
    words: usize,
    /// The variable and the items of a `for` whose body comes next.
    open_loop: Option<(String, Vec<String>)>,
}

pub fn run(text: &str, syntax: ShellSyntax, folder: Option<&Path>, home: Option<&Path>, git: &GitFacts) -> Script {
    let (aliases, script) = Default::default();
    let mut walk = Walk { home, git, aliases, script, depth: 0, expanded_bytes: 0, words: 0, open_loop: None };
    let mut shell = State::at(folder);
    walk.text(text, syntax, &mut shell);
    walk.script.is_cut_short |= walk.aliases.is_cut_short;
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

    fn text(&mut self, text: &str, syntax: ShellSyntax, shell: &mut State) -> Option<String> {
        if text.len() > MAX_SCRIPT_BYTES {
            self.script.is_cut_short = true;
            return None;
        }
        let mut parser = Parser::new(text, syntax, self.depth, self.words);
        let list = parser.list(false);
        self.words = parser.words;
        self.script.is_cut_short |= parser.is_cut_short;
        self.script.leaves_background_work |= parser.has_background_work;
        self.list(&list, shell)
    }

    fn list(&mut self, mut list: &[Pipeline], shell: &mut State) -> Option<String> {
        self.depth += 1;
        let mut printed = Some(String::new());
        while let Some(pipeline) = list.split_off_first() {
            let piped = match pipeline.stages.as_slice() {
                [stage] if !pipeline.is_background => self.stage(stage, None, shell),
                stages => stages.iter().fold(None, |input, stage| self.stage(stage, input, &mut shell.clone())),
            };
            printed = printed.zip(piped).map(|(printed, piped)| printed + &piped);
            if let Some((name, items)) = self.open_loop.take() {
                let body;
                (body, list) = list.split_at(list.iter().take_while(|later| later.loops > pipeline.loops).count());
                self.repeat(&name, &items, body, shell);
            }
        }
        self.depth -= 1;
        printed
    }

    /// Follows the body of a `for` once for each item. Past the limit, the items left are taken to be read.
    fn repeat(&mut self, name: &str, mut items: &[String], body: &[Pipeline], shell: &mut State) {
        while self.expanded_bytes < MAX_UNROLLED_BYTES
            && let Some(item) = items.split_off_first()
        {
            shell.set(name, item);
            self.list(body, shell);
        }
        if !items.is_empty() {
            let reads = items.iter().filter_map(|item| resolve(shell.folder.as_deref(), item)).collect();
            self.script.commands.push(Command { folder: shell.folder.clone(), reads, ..Command::default() });
            shell.variables.remove(name);
            self.list(body, shell);
        }
    }

    fn stage(&mut self, stage: &Stage, mut input: Option<String>, shell: &mut State) -> Option<String> {
        if !self.can_afford(input.as_ref().map_or(0, String::len)) {
            return None;
        }
        let mut words = Vec::new();
        for word in &stage.words {
            let value = self.value(word, shell);
            let is_split = match word.parts.as_slice() {
                // An unknown value stays as it was typed, and the words of that text are no arguments.
                [Part::Variable { .. }] => !value.contains(['$', '`']),
                [output @ Part::Output { .. }] => value != output.typed(),
                _ => false,
            };
            if let Some(arguments) = shell.alias_arguments.as_deref().filter(|_| value == "$@" || value == "$*") {
                let given = arguments.iter().take_while(|word| self.can_afford(word.len() + WORD_BYTES)).cloned();
                match value == "$*" && word.is_quoted {
                    true => words.push(Vec::from_iter(given).join(" ")),
                    false => words.extend(given),
                }
            } else if is_split && !word.is_quoted {
                words.extend(value.split_whitespace().take_while(|_| self.can_afford(WORD_BYTES)).map(str::to_owned));
            } else {
                words.push(value);
            }
        }

        // The shell opens these before the command can change its folder.
        let mut opened = Command { folder: shell.folder.clone(), follows_cd: shell.has_moved, ..Command::default() };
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
                    opened.has_expansion |= target.has_expansion();
                    targets.push((self.value(target, shell), *appends, *is_stdout));
                }
            }
        }

        let in_subshell = stage.subshell.as_ref().map(|list| self.list(list, &mut shell.clone()));
        let index = self.script.commands.len();
        let mut printed = in_subshell.unwrap_or(None);
        if !words.is_empty() {
            printed = self.command(&words, input.map(Rc::from).as_ref(), shell);
            if stage.words.iter().any(Word::has_expansion) {
                self.script.commands[index..].iter_mut().for_each(|command| command.has_expansion = true);
            }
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
                command.has_expansion |= opened.has_expansion;
                command.has_unknown_write |= opened.has_unknown_write;
            }
            _ if opened.operands.is_empty() => {}
            _ => self.script.commands.push(opened),
        }
        printed
    }

    fn command(&mut self, words: &[String], input: Option<&Rc<str>>, shell: &mut State) -> Option<String> {
        // Each word may become a path below the folder.
        let folder_bytes = shell.folder.as_ref().map_or(0, |folder| folder.as_os_str().len());
        if !self.can_afford(words.iter().map(|word| word.len() + folder_bytes + WORD_BYTES).sum()) {
            return None;
        }
        let (assignments, words) = words.split_at(words.iter().take_while(|word| assignment(word).is_some()).count());
        let mut command = Command {
            assignments: assignments.to_vec(),
            exported: shell.exported().collect(),
            words: words.to_vec(),
            folder: shell.folder.clone(),
            input: input.cloned(),
            is_behind_runner: shell.is_behind_runner,
            follows_cd: shell.has_moved,
            is_in_temporary_folder: shell.is_in_temporary_folder,
            ..Command::default()
        };
        command.operands.extend(assignments.iter().filter_map(|word| Some(assignment(word)?.1.to_owned())));
        let program = spelling::folded(command.program().unwrap_or_default()).into_owned();
        let arguments = words.get(1..).unwrap_or_default();
        let text = input.map(|input| &**input);

        self.script.leaves_background_work |= matches!(program.as_str(), "nohup" | "setsid" | "disown")
            || ["start-job", "start-process"].iter().any(|name| program.eq_ignore_ascii_case(name));
        let inner = programs::inner(&program, arguments, text);
        command.runs_others = !inner.is_empty();
        match program.to_ascii_lowercase().as_str() {
            "" => shell.assign(assignments),
            "for" | "select" => {
                command.words.clear();
                command.operands.extend(arguments.iter().skip(2).cloned());
                arguments.first().and_then(|name| shell.variables.remove(name.as_str()));
                if let [name, _, items @ ..] = arguments {
                    self.open_loop = (!items.is_empty()).then(|| (name.clone(), items.to_vec()));
                }
            }
            name @ ("cd" | "pushd" | "popd" | "set-location" | "push-location" | "pop-location") => {
                command.operands.extend(options::operands(arguments, &[]).into_iter().map(str::to_owned));
                shell.change_folder(name, command.operands.last().map(String::as_str), self.home);
            }
            "export" => shell.export(arguments),
            "local" | "declare" | "readonly" => shell.assign(arguments),
            "read" | "unset" => shell.variables.retain(|name, _| !arguments.iter().any(|word| **word == **name)),
            name if inner.is_empty() || name == "find" => files::note_arguments(&mut command, text),
            _ => {
                if let [Inner::Command { words, is_behind_runner: true, .. }] = inner[..] {
                    files::note_operands(&mut command, &arguments[..arguments.len() - words.len()], false);
                }
            }
        }
        let asks_for_top = command.is_git("rev-parse") && command.git_arguments()[1..] == ["--show-toplevel"];
        let top = command.folder.as_deref().filter(|_| asks_for_top).and_then(self.git.top_of);
        if let Some((name, value)) = self.aliases.run_by(&command, self.git) {
            self.aliases.open.push(name);
            let printed = self.alias(command, &value, shell.clone());
            self.aliases.open.pop();
            return printed;
        }
        self.script.commands.push(command);
        discards::note_piped_removal(&mut self.script.commands);

        let mut printed =
            top.map(|top| format!("{}\n", top.display())).or_else(|| output::printed(&program, arguments, text));
        for inner in inner {
            printed = self.inner(&program, inner, input, shell);
        }
        printed.filter(|text| !matches!(program.as_str(), "xargs" | "find" | "trap") && self.can_afford(text.len()))
    }

    /// Adds a git command that is an alias, and then what its `value` runs.
    fn alias(&mut self, command: Command, value: &str, mut shell: State) -> Option<String> {
        let Command { assignments, words, folder, input, .. } = &command;
        let (assignments, words, folder, input) = (assignments.clone(), words.clone(), folder.clone(), input.clone());
        let (own, rest) = words.split_at(words.len() - command.git_arguments().len());
        self.script.commands.push(command);
        let first = self.script.commands.len();
        let printed = match value.strip_prefix('!') {
            Some(script) => {
                // git runs it at the top of the checkout.
                shell.folder = folder.as_deref().and_then(self.git.top_of).or(folder);
                shell.export(&assignments);
                shell.enter_alias(&rest[1..]);
                self.text(&format!("{} \"$@\"", script.trim_end()), ShellSyntax::Posix, &mut shell)
            }
            // git splits it into words, and no shell sees it.
            None => {
                let words = [&assignments, own, &shlex::split(value).unwrap_or_default(), &rest[1..]].concat();
                self.depth += 1;
                let printed = self.command(&words, input.as_ref(), &mut shell);
                self.depth -= 1;
                printed
            }
        };
        let (before, run) = self.script.commands.split_at_mut(first);
        before[first - 1].runs_others = !run.is_empty();
        run.iter_mut().for_each(|command| command.is_from_alias = true);
        printed
    }

    fn inner(&mut self, wrapper: &str, inner: Inner, input: Option<&Rc<str>>, shell: &mut State) -> Option<String> {
        let mut child = shell.clone();
        let shell = if matches!(wrapper, "eval" | "command" | "builtin" | "time") { shell } else { &mut child };
        match inner {
            Inner::Script(text, syntax) => self.text(&text, syntax, shell),
            Inner::Command { words, folder, is_behind_runner } => {
                shell.is_behind_runner |= is_behind_runner;
                if let Some(folder) = folder {
                    shell.folder = resolve(shell.folder.as_deref(), folder);
                    shell.is_in_temporary_folder = is_temporary(folder, shell.is_in_temporary_folder);
                }
                self.depth += 1;
                let printed = self.command(words, input.filter(|_| wrapper != "xargs"), shell);
                self.depth -= 1;
                printed
            }
        }
    }

    fn value(&mut self, word: &Word, shell: &State) -> String {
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
