//! What each of several configs would have sent in sessions that really happened.

use super::{
    findings::FrozenDisk,
    lines::{Input, InputKind},
    log::{self, LogItem},
    recorded,
    report::{Comparison, ConfigOutcome},
    rerun::for_places,
    step::Step,
    tally::SimulatedSession,
};
use crate::{
    dsh::workspaces,
    failure::Result,
    files::{
        disk::{Disk, LiveDisk},
        paths::UserFolders,
    },
    inject::{
        Injector,
        explain::FileStatus,
        requests,
        session::{Ask, InjectAdvanceParams, SessionEvent},
        situation::Situation,
    },
    message::Message,
    rules::{
        SessionFacts,
        config::{InjectConfig, InjectMode},
    },
};
use serde_json::Value;
use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

pub struct Simulator {
    injector: Injector,
    disk: LiveDisk,
    configs: Vec<(Arc<InjectConfig>, ConfigOutcome)>,
    /// In place of each log's own folder.
    folder: Option<PathBuf>,
    keeps_texts: bool,
    workspaces: Vec<(String, PathBuf)>,
    surveyed: HashSet<Option<PathBuf>>,
    warnings: Vec<Message>,
}

impl Simulator {
    pub fn new(
        configs: Vec<(String, InjectConfig)>,
        folder: Option<PathBuf>,
        keeps_texts: bool,
        warnings: Vec<Message>,
    ) -> Self {
        let places = UserFolders::of_this_user();
        Self {
            workspaces: workspaces::all(&places.dsh_home).unwrap_or_default(),
            injector: Injector::new(places),
            disk: LiveDisk::default(),
            configs: configs.into_iter().map(|(name, config)| (config.into(), ConfigOutcome::new(name))).collect(),
            folder,
            keeps_texts,
            surveyed: HashSet::new(),
            warnings,
        }
    }

    pub fn add(&mut self, input: &Input) -> Result<()> {
        let mut warnings = Vec::new();
        let all = match input.kind {
            InputKind::SessionLog => vec![self.walk_log(input, &mut warnings)?],
            InputKind::Recording => self.walk_recording(input, &mut warnings)?,
        };
        self.warnings.extend(warnings);
        for simulated in all {
            for (session, (_, outcome)) in simulated.into_iter().zip(&mut self.configs) {
                outcome.add(session.tally);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Comparison {
        Comparison::new(self.configs.into_iter().map(|(_, outcome)| outcome).collect(), self.warnings)
    }

    fn new_sessions(&self, id: &str) -> Vec<SimulatedSession> {
        self.configs
            .iter()
            .map(|(config, _)| SimulatedSession::new(config.clone(), id.into(), self.keeps_texts))
            .collect()
    }

    fn walk_log(&mut self, input: &Input, warnings: &mut Vec<Message>) -> Result<Vec<SimulatedSession>> {
        let mut simulated = self.new_sessions(input.header["id"].as_str().unwrap_or_default());
        let injector = for_places(&mut self.injector, UserFolders::of_this_user());
        let mut last_facts = None;
        log::walk(input, self.folder.as_deref(), &self.workspaces, warnings, |item| {
            match item {
                LogItem::Step(step) => {
                    simulated.iter_mut().try_for_each(|session| session.step(injector, &self.disk, &step))?;
                    last_facts = Some(step.facts);
                }
                LogItem::Event(event) => simulated.iter_mut().for_each(|session| session.apply(&event)),
                LogItem::Forked => simulated.iter_mut().for_each(SimulatedSession::fork),
            }
            Ok(())
        })?;
        if let Some(facts) = last_facts.filter(|facts| self.surveyed.insert(facts.cwd.clone())) {
            let gone = facts.cwd.as_deref().filter(|folder| !folder.is_dir()).map(Path::display);
            warnings.extend(
                gone.map(|folder| format!("the sessions' folder {folder} is gone; --cwd names another"))
                    .map(Message::from),
            );
            survey(&mut self.configs, injector, &self.disk, &facts, true)?;
        }
        Ok(simulated)
    }

    fn walk_recording(&mut self, input: &Input, warnings: &mut Vec<Message>) -> Result<Vec<Vec<SimulatedSession>>> {
        let mut by_id: BTreeMap<String, Vec<SimulatedSession>> = BTreeMap::new();
        let mut read_anew = BTreeSet::new();
        recorded::each_call(input, warnings, |call| {
            let Some((events, step)) = recorded_step(&call.method, call.params).map_err(|error| error.to_string())?
            else {
                return Ok(());
            };
            let id = step.facts.id.clone().unwrap_or_default();
            let simulated = by_id.entry(id).or_insert_with_key(|id| self.new_sessions(id));
            let injector = for_places(&mut self.injector, call.places);
            let disk = FrozenDisk::new(call.findings, Some(&self.disk));
            for session in simulated {
                events.iter().for_each(|event| session.apply(event));
                session.step(injector, &disk, &step).map_err(|failure| failure.to_string())?;
            }
            if self.surveyed.insert(step.facts.cwd.clone()) {
                survey(&mut self.configs, injector, &disk, &step.facts, false)
                    .map_err(|failure| failure.to_string())?;
            }
            read_anew.extend(disk.into_read_anew());
            Ok(())
        })?;
        warnings.extend(
            read_anew.iter().map(|path| format!("{path} is not in the recording, so today's text is used").into()),
        );
        Ok(by_id.into_values().collect())
    }
}

/// The step that a recorded request asked about, with the events before it. `None` for any other request.
fn recorded_step(method: &str, params: Value) -> serde_json::Result<Option<(Vec<SessionEvent>, Step)>> {
    let step = |facts, turn, prompts, position: Option<u64>| Step {
        facts,
        turn,
        prompts,
        position: position.unwrap_or(u64::MAX),
        ..Step::default()
    };
    match method {
        // An old recording has asks that can no longer be read.
        requests::ADVANCE if params["ask"].get("step").is_some() => {
            let InjectAdvanceParams { session, events, ask, .. } = serde_json::from_value(params)?;
            let Ask::Step { turn, prompts, position, .. } = ask else { return Ok(None) };
            Ok(Some((events, step(session, turn, prompts, position))))
        }
        requests::STEP => {
            let Situation { session, history, turn, prompts, calls, .. } = serde_json::from_value(params)?;
            let compaction = SessionEvent::Removed { positions: vec![], compacted_through: history.compacted_through };
            let events = calls.into_iter().map(|call| SessionEvent::Call { call }).chain([compaction]).collect();
            Ok(Some((events, step(session, turn, prompts, history.position))))
        }
        _ => Ok(None),
    }
}

/// Notes the files that wait or cannot be sent in one folder. A file that no session then sends is reported.
fn survey(
    configs: &mut [(Arc<InjectConfig>, ConfigOutcome)],
    injector: &Injector,
    disk: &dyn Disk,
    facts: &SessionFacts,
    is_whole_project: bool,
) -> Result<()> {
    for (config, outcome) in configs {
        let situation = Situation { config: config.clone(), session: facts.clone(), turn: 1, ..Situation::default() };
        let files = injector.decide(disk, &situation, |decision| {
            if is_whole_project { decision.explain().files } else { decision.files() }
        })?;
        for file in files.into_iter().filter(|file| file.mode != InjectMode::Agents) {
            let list = if file.status == FileStatus::Waiting { &mut outcome.never_fired } else { &mut outcome.skipped };
            list.extend(file.reason.map(|reason| (file.path, reason.to_string())));
        }
    }
    Ok(())
}
