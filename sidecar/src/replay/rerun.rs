//! Running a recording's requests again, from its own files, and comparing the answers.

use super::{decisions, diff, findings::FrozenDisk, format::WORDING, lines::Input, recorded, recorder};
use crate::{
    failure::Result,
    files::{disk::Disk, paths::UserFolders},
    inject::{Injector, requests},
    layout::{BAD, FAINT, GOOD, Layout, STRONG},
    message::Message,
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::{collections::HashMap, path::PathBuf};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rerun {
    pub calls: usize,
    /// Other features' calls, which are recorded by name and never run.
    pub other_calls: usize,
    /// The calls that this release cannot run again, because their method or its params are gone.
    pub as_recorded: Vec<OutdatedCall>,
    pub differences: Vec<Difference>,
    pub warnings: Vec<Message>,
}

#[derive(Serialize)]
pub struct Difference {
    file: PathBuf,
    line: usize,
    method: String,
    diff: String,
}

#[derive(Serialize)]
pub struct OutdatedCall {
    file: PathBuf,
    line: usize,
    method: String,
    answer: Value,
}

/// Gives `None` for params that the method no longer takes.
type Answering = Box<dyn Fn(&Injector, &dyn Disk, Value) -> Option<Value>>;

impl requests::Registry for HashMap<&'static str, Answering> {
    fn add<P: DeserializeOwned + JsonSchema + 'static, R: Serialize + JsonSchema + 'static>(
        &mut self,
        name: &'static str,
        _: &'static str,
        answer: fn(&Injector, &dyn Disk, P) -> Result<R>,
    ) {
        let answering = move |injector: &Injector, disk: &dyn Disk, params| {
            let params = serde_json::from_value(params).ok()?;
            Some(recorder::as_recorded(&answer(injector, disk, params)))
        };
        self.insert(name, Box::new(answering));
    }
}

/// The injector for the home folders that a call was recorded with.
pub(super) fn for_places(injector: &mut Injector, places: UserFolders) -> &Injector {
    if *injector.places() != places {
        *injector = Injector::new(places);
    }
    injector
}

pub fn rerun(inputs: &[Input], warnings: Vec<Message>) -> Result<Rerun> {
    let mut methods: HashMap<_, Answering> = HashMap::new();
    requests::register(&mut methods);
    crate::gate::register(&mut methods);
    let mut injector = Injector::new(UserFolders::of_this_user());
    let mut rerun = Rerun { warnings, ..Rerun::default() };
    for input in inputs {
        rerun.other_calls += recorded::each_call(input, &mut rerun.warnings, |call| {
            let (injector, disk) = (for_places(&mut injector, call.places), FrozenDisk::new(call.findings, None));
            let Some(now) = methods.get(call.method.as_str()).and_then(|answer| answer(injector, &disk, call.params))
            else {
                let (file, line, method, answer) = (input.path.clone(), call.line, call.method, call.answer);
                rerun.as_recorded.push(OutdatedCall { file, line, method, answer });
                return Ok(());
            };
            rerun.calls += 1;
            let [then, now] = [call.answer, now].map(|answer| match call.wording {
                Some(WORDING) => decisions::without_foreign_digests(answer),
                _ => decisions::of(&call.method, &answer),
            });
            if now != then {
                let diff = diff::between(&then, &now);
                rerun.differences.push(Difference {
                    file: input.path.clone(),
                    line: call.line,
                    method: call.method,
                    diff,
                });
            }
            Ok(())
        })?;
    }
    Ok(rerun)
}

impl Rerun {
    pub fn report(&self, layout: Layout) -> String {
        let mut summary = format!("Calls replayed: {}. Answers that differ: {}.", self.calls, self.differences.len());
        if !self.as_recorded.is_empty() {
            summary += &format!(" Calls that this release cannot run, shown as recorded: {}.", self.as_recorded.len());
        }
        if self.other_calls > 0 {
            summary += &format!(" Calls of other features, not run: {}.", self.other_calls);
        }
        let mut page = layout.page();
        page.line(if self.differences.is_empty() { GOOD } else { BAD }.bold(), summary);
        page.warnings(&self.warnings);
        page.gap();
        for OutdatedCall { file, line, method, answer } in &self.as_recorded {
            page.line(FAINT, format_args!("{}:{line}: {method}, as recorded: {answer}", file.display()));
        }
        for Difference { file, line, method, diff } in &self.differences {
            page.gap();
            page.line(STRONG, format_args!("{}:{line}: the answer to {method} differs", file.display()));
            page.diff(0, diff);
        }
        page.finish()
    }
}
