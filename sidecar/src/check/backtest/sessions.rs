//! The tool calls in the project's dsh logs, judged as far as a log shows what each did.

use super::{Example, MAX_EXAMPLES, Refusals, Trial, by_rule, locked::LockedFiles};
use crate::{
    call::{Action, Call, Change},
    dsh::events,
    failure::Result,
    files::{boundary::Boundary, disk::LiveDisk, locate::Locator, paths::UserFolders},
    gate,
    guard::{FileChange, Guard, Guards, Offence, Violation, kinds::Lock, shown},
    message,
    message::Message,
    project::Project,
    replay::{self, Input},
    rules::sources::DiskView,
    shell::{Write, WriteKind},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

/// Of a folder's or a glob's files, a guard is tried on this many, since each may take a run of git.
const MAX_TRIED_FILES: usize = 20;

/// Most of a log's bytes are the model's answers, whose `data` need not be parsed.
#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    #[serde(default)]
    time: u64,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

/// One log, up to the line that is being read.
struct Session<'s, 'a> {
    trial: &'s Trial<'a>,
    guards: &'s [&'a Guard],
    locator: &'s Locator<'s>,
    home: Option<&'s Path>,
    id: &'s str,
    /// The root of the worktree that it ran in.
    checkout: &'s Path,
    folder: PathBuf,
    /// The calls that have no result yet, by id.
    running: HashMap<String, Value>,
    /// Of the call that is being judged, in milliseconds since 1970.
    time: u64,
    locked_files: &'s LockedFiles<'s>,
    calls: usize,
    refusals: BTreeMap<&'a Path, Refusals>,
}

/// What a call does to one file. The texts may be only the parts that differ.
struct Edit<'c> {
    path: PathBuf,
    /// `None` for a file tool's.
    write: Option<&'c Write>,
    is_new: bool,
    texts: Option<(String, String)>,
}

/// One tool call, as a session's log has it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LoggedCall {
    pub tool: String,
    pub arguments: Value,
    /// That of its result.
    #[serde(default)]
    pub meta: Value,
    /// Where the session was.
    pub folder: PathBuf,
}

/// For each call of one session, why a guard would have refused it, on any branch.
pub fn judge_calls(view: &DiskView, root: &Path, guards: &Guards, calls: &[LoggedCall]) -> Vec<Option<Message>> {
    let (trial, all) = (Trial::new(view, root, guards, &|_, _, _| {}), Vec::from_iter(&guards.list));
    let locked_files = LockedFiles::new(root, &all, view.locator);
    let mut session = Session {
        trial: &trial,
        guards: &all,
        locator: view.locator,
        home: view.home(),
        id: "",
        checkout: root,
        folder: PathBuf::new(),
        running: HashMap::new(),
        time: u64::MAX,
        locked_files: &locked_files,
        calls: 0,
        refusals: BTreeMap::new(),
    };
    let judge = |call: &LoggedCall| {
        session.folder = view.locator.resolve(&call.folder);
        session.judge(&call.tool.as_str().into(), &call.arguments, &call.meta);
        let refusals = std::mem::take(&mut session.refusals).into_values();
        refusals.flat_map(|found| found.examples).next().map(|example| example.text)
    };
    calls.iter().map(judge).collect()
}

impl Trial<'_> {
    pub fn judge_sessions(&mut self) -> Result<()> {
        // A log does not say on which branch a call ran.
        let guards = Vec::from_iter(
            self.guards.list.iter().filter(|guard| guard.header.branches.is_empty() && guard.judges_calls()),
        );
        let (disk, user) = (LiveDisk::default(), UserFolders::of_this_user());
        let locator = Locator::new(&disk);
        let boundary = Boundary::of_this_user(&locator, Some(self.root), &[]);
        let project = Project::open(&locator, &boundary, &user, Some(self.root));
        let (mut warnings, locked_files) = (Vec::new(), LockedFiles::new(self.root, &guards, &locator));
        let logs = if guards.is_empty() { Vec::new() } else { replay::logs_of(&project, self.root, &mut warnings) };
        for (index, (log, checkout)) in logs.iter().enumerate() {
            self.check_not_cancelled()?;
            let mut session = Session {
                trial: self,
                guards: &guards,
                locator: &locator,
                home: user.home.as_deref(),
                id: log.header["id"].as_str().unwrap_or_default(),
                checkout,
                folder: locator.resolve(log.header["cwd"].as_str().unwrap_or_default().as_ref()),
                running: HashMap::new(),
                time: 0,
                locked_files: &locked_files,
                calls: 0,
                refusals: BTreeMap::new(),
            };
            session.read(log, &mut warnings);
            let Session { calls, mut refusals, .. } = session;
            for guard in &guards {
                let found = refusals.remove(guard.rule()).unwrap_or_default();
                let Some(record) = self.records.get_mut(guard.rule()) else { continue };
                record.sessions.checked += calls;
                record.sessions.refused += found.refused;
                record.sessions.examples.extend(found.examples);
                record.sessions.examples.truncate(MAX_EXAMPLES);
            }
            (self.show_progress)("logs", index + 1, logs.len());
        }
        self.warnings.append(&mut warnings);
        Ok(())
    }
}

impl<'a> Session<'_, 'a> {
    fn read(&mut self, log: &Input, warnings: &mut Vec<Message>) {
        let take = |_, line: &[u8]| {
            serde_json::from_slice(line).and_then(|event| self.take(&event)).map_err(|error| error.to_string())
        };
        if let Err(failure) = log.each_line(warnings, take) {
            warnings.push(message!("passed over {failure}", "已跳过 {failure}"));
        }
    }

    fn take(&mut self, event: &Event) -> serde_json::Result<()> {
        let data = || serde_json::from_str::<Value>(event.data.map_or("{}", RawValue::get));
        self.time = event.time;
        match event.r#type {
            events::TOOL_CALL => {
                let call = data()?;
                self.running.insert(call["callId"].to_string(), call);
            }
            events::TOOL_RESULT => {
                let result = data()?;
                let Some(call) = self.running.remove(&result["message"]["toolCallId"].to_string()) else {
                    return Ok(());
                };
                let arguments = call["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
                self.judge(&call["name"], &arguments.unwrap_or_default(), &result["meta"]);
            }
            events::NESTED_TOOL_CALL => {
                let call = data()?;
                self.judge(&call["name"], &call["arguments"], &call["meta"]);
            }
            events::FOLDER_CHANGE => {
                self.folder = self.locator.resolve(data()?["cwd"].as_str().unwrap_or_default().as_ref())
            }
            // What came before is the parent's, and counts there.
            events::END_OF_SEED if data()?["inherited"] == true => (self.calls, self.refusals) = Default::default(),
            _ => {}
        }
        Ok(())
    }

    /// `meta` is that of the call's result.
    fn judge(&mut self, tool: &Value, arguments: &Value, meta: &Value) {
        self.calls += 1;
        let call = Call::new(tool.as_str().unwrap_or_default(), arguments, Some(&self.folder), self.home, self.locator);
        let (mut violations, mut changes, mut texts) = (Vec::new(), Vec::new(), HashMap::new());
        for command in &call.script.commands {
            let folder = command.folder.as_deref().map(|folder| self.in_project(folder));
            let holding = self.guards.iter().filter(|guard| guard.holds_in(folder.as_deref()));
            let holding = holding.filter(|guard| !guard.is_out_of_reach(command, |path| self.in_project(path)));
            violations.extend(holding.filter_map(|guard| guard.judge_command(command)));
        }
        for Edit { path, write, is_new, texts: parts } in edits_of(&call, meta) {
            let (path, all) = (self.in_project(&path), self.trial.guards);
            let locked = self.guards.iter().filter_map(|guard| self.locked(guard, &path, is_new));
            violations.extend(locked.filter(|one| write.is_none_or(|write| is_by_hand(one.guard, &call, write))));
            let Some((before, after)) = parts.filter(|_| all.watch(&path)) else { continue };
            let [old, new] = [&before, &after].map(|text| Some(all.version(&path, text.as_bytes())));
            changes.push(FileChange { path: path.clone(), before: old, after: new, is_committed: false });
            texts.insert(path, after);
        }
        violations.extend(self.locked_in_bulk(&call));
        let in_texts = self.trial.guards.check_changes(&changes).into_iter();
        violations.extend(in_texts.filter(|violation| matches!(violation.offence, Offence::Text { .. })));
        violations.retain(|violation| !violation.is_waiver());

        for (rule, of_rule) in by_rule(&violations) {
            let text = self.describe(of_rule[0], &texts);
            let found = self.refusals.entry(rule).or_default();
            found.refused += 1;
            found
                .examples
                .extend((found.refused <= MAX_EXAMPLES).then(|| Example { at: Some(self.id.to_owned()), text }));
        }
    }

    /// For the folders that the call removes, and for its globs.
    fn locked_in_bulk(&self, call: &Call) -> Vec<Violation<'a>> {
        let mut violations = Vec::new();
        for write in call.writes() {
            let goes_below = match write.kind {
                WriteKind::Remove => true,
                WriteKind::Edit | WriteKind::Replace(_) | WriteKind::Append(_) => false,
                _ => continue,
            };
            let files = gate::files_named(&self.in_project(&write.path), self.locked_files.all(), goes_below);
            violations.extend(self.guards.iter().filter_map(|guard| {
                let mut own = files.iter().filter(|file| guard.locks(file).is_some()).take(MAX_TRIED_FILES);
                own.find_map(|file| self.locked(guard, file, false)).filter(|_| is_by_hand(guard, call, write))
            }));
        }
        violations
    }

    fn locked(&self, guard: &'a Guard, path: &Path, is_new: bool) -> Option<Violation<'a>> {
        let (restriction, lock) = guard.locks(path)?;
        let is_free = lock == Lock::Committed && !self.locked_files.was_committed_before(path, self.time);
        (!is_free).then(|| Violation {
            guard,
            restriction,
            offence: Offence::ReadOnly { path: path.to_owned(), is_new: is_new && lock == Lock::All },
        })
    }

    /// A line's number would be that in the changed part, so it is left out.
    fn describe(&self, violation: &Violation, texts: &HashMap<PathBuf, String>) -> Message {
        let Offence::Text { path, mark, .. } = &violation.offence else { return self.trial.describe(violation, None) };
        let text = texts.get(path).filter(|_| self.trial.may_quote(violation));
        let quote = text.and_then(|text| violation.quote(text.split('\n').nth(mark.span.line as usize - 1)?));
        let path = shown(self.trial.root, path);
        match quote {
            Some(quote) => message!("{path}: it wrote {quote}", "{path}：写入了 {quote}"),
            None => message!("{path}: it wrote a forbidden line", "{path}：写入了被禁止的行"),
        }
    }

    fn in_project(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.checkout).map_or_else(|_| path.to_owned(), |inside| self.trial.root.join(inside))
    }
}

fn is_by_hand(guard: &Guard, call: &Call, write: &Write) -> bool {
    guard.exemptions.writes_by_hand(&call.script).any(|own| std::ptr::eq(own, write))
}

fn edits_of<'c>(call: &'c Call, meta: &Value) -> Vec<Edit<'c>> {
    if let (Action::Write { change, .. }, Some(path)) = (call.action, &call.file) {
        // dsh logs the hunks of a change that it has made to an existing file.
        let hunks = meta["diffs"].as_array().filter(|hunks| !hunks.is_empty() || meta["operation"] == "update");
        let joined = |key| Vec::from_iter(hunks.into_iter().flatten().filter_map(|hunk| hunk[key].as_str())).join("\n");
        let texts = match change {
            _ if hunks.is_some() => (joined("oldText"), joined("newText")),
            Change::Replace { old, new, .. } => (old.to_owned(), new.to_owned()),
            _ => (String::new(), change.new_text().to_owned()),
        };
        let is_new = hunks.is_none() && matches!(change, Change::Whole { .. });
        return vec![Edit { path: path.clone(), write: None, is_new, texts: Some(texts) }];
    }
    let writes = call.script.commands.iter().flat_map(|command| &command.writes);
    let edits = writes.filter_map(|write| {
        let (is_new, text) = match &write.kind {
            WriteKind::Restore { .. } | WriteKind::Sweep { .. } => return None,
            WriteKind::Replace(text) => (true, text.clone()),
            WriteKind::Append(text) => (false, text.clone()),
            WriteKind::CopyOf(_) => (true, None),
            WriteKind::Edit | WriteKind::Remove | WriteKind::Patch(_) => (false, None),
        };
        let texts = text.map(|text| (String::new(), text));
        Some(Edit { path: write.target(Path::is_dir), write: Some(write), is_new, texts })
    });
    edits.collect()
}
