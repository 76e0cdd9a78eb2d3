//! What each glob says about a path that the model has touched.

use crate::{
    inject::{
        Decision,
        select::SourceChoice,
        touches::Touch,
        triggers::{self, Gate, Triggers},
    },
    layout::{FAINT, GOOD, PLAIN, Page, Row, STRONG, Table, cell, styled},
    message,
    pattern::glob::Glob,
    rules::reason::Reason,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::{
    fmt,
    path::{Path, PathBuf},
};

#[derive(Debug, Serialize, JsonSchema)]
pub struct PathVerdicts {
    pub path: PathBuf,
    pub globs: Vec<GlobVerdict>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct GlobVerdict {
    /// The file whose entry or header has the glob.
    pub rule: String,
    pub glob: String,
    /// What the glob is relative to.
    pub base: Option<PathBuf>,
    pub verdict: GlobOutcome,
    /// Why the rule is not sent although the glob matches.
    pub why: Option<Reason>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GlobOutcome {
    Matches,
    NoMatch,
    /// It would match in the top folder, which is all that the rule's tool takes a glob without `/` to mean.
    TopFolderOnly,
    /// It matches and starts with `!`.
    Excludes,
    /// It matches, but the rule covers another folder or checkout.
    OtherPlace,
}

impl fmt::Display for GlobVerdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words = match (self.verdict, &self.why) {
            (GlobOutcome::Matches, None) => message!("matches", "匹配"),
            (GlobOutcome::Matches, Some(why)) => {
                message!("matches, but the rule is not sent: {why}", "匹配，但规则不会发送：{why}")
            }
            (GlobOutcome::NoMatch, _) => message!("no match", "不匹配"),
            (GlobOutcome::TopFolderOnly, _) => message!(
                "no match: in this tool's rules it means the top folder only; write **/{glob}",
                "不匹配：在该工具的规则中，它只表示顶层文件夹；请写 **/{glob}",
                glob = self.glob
            ),
            (GlobOutcome::Excludes, _) => message!("matches, and so excludes it", "匹配，因此将其排除"),
            (GlobOutcome::OtherPlace, _) => message!(
                "matches, but the rule is for another folder or checkout",
                "匹配，但规则属于另一个文件夹或工作树"
            ),
        };
        words.fmt(out)
    }
}

impl PathVerdicts {
    /// Rules below `root` are named from there.
    pub fn write(&self, page: &mut Page, root: Option<&Path>) {
        let path = self.path.display();
        page.gap();
        if self.globs.is_empty() {
            return page.line(
                PLAIN,
                message!("No rule has a glob to try on {path}.", "没有任何规则带有可用于 {path} 的通配符。"),
            );
        }
        page.line(STRONG, message!("For {path}:", "对于 {path}："));
        let mut rows = vec![Row::headings(&message!("RULE|GLOB|VERDICT", "规则|通配符|结果"))];
        let short =
            |path: &Path| root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).display().to_string();
        for verdict in &self.globs {
            let mut remarks = vec![styled(if verdict.verdict == GlobOutcome::Matches { GOOD } else { PLAIN }, verdict)];
            if let Some(base) = verdict.base.as_deref().filter(|&base| Some(base) != root).map(short) {
                remarks.push(styled(FAINT, message!("the glob starts in {base}", "通配符以 {base} 为基准")));
            }
            rows.push(Row { cells: vec![cell(short(Path::new(&verdict.rule))), cell(&verdict.glob)], remarks });
        }
        page.table(Table { rows, name_column: 0, number_columns: Vec::new() });
    }
}

impl Decision<'_> {
    /// One for each path that this step's calls and prompts name.
    pub fn glob_verdicts(&self) -> Vec<PathVerdicts> {
        let choices = &self.selection.choices;
        let triggers = Triggers::new(self.inputs, choices.iter().map(|choice| choice.source), self.touches);
        let verdicts_on = |touch: &Touch| {
            let mut globs = Vec::new();
            for choice in choices.iter().filter(|choice| choice.source.importer.is_none()) {
                for gate in triggers::gates(self.inputs, choice.source) {
                    globs.extend(gate.globs.iter().map(|glob| self.verdict(&triggers, choice, &gate, glob, touch)));
                }
            }
            PathVerdicts { path: touch.path.clone(), globs }
        };
        self.touches.list.iter().map(verdicts_on).collect()
    }

    fn verdict(
        &self,
        triggers: &Triggers,
        choice: &SourceChoice,
        gate: &Gate,
        glob: &Glob,
        touch: &Touch,
    ) -> GlobVerdict {
        let verdict = if !triggers.glob_matches(gate, glob, touch) {
            let name = touch.path.file_name().unwrap_or_default().to_string_lossy();
            let is_below = gate.base.is_some_and(|base| touch.in_project.starts_with(base));
            let fits_the_name = is_below && !glob.typed.contains('/') && glob.matches(&name);
            if fits_the_name { GlobOutcome::TopFolderOnly } else { GlobOutcome::NoMatch }
        } else if glob.is_exclusion {
            GlobOutcome::Excludes
        } else if !triggers.covers(choice.source, touch) {
            GlobOutcome::OtherPlace
        } else {
            GlobOutcome::Matches
        };
        GlobVerdict {
            rule: choice.source.path.clone(),
            glob: glob.typed.clone(),
            base: gate.base.map(Path::to_owned),
            verdict,
            why: if verdict == GlobOutcome::Matches { self.selection.reason(self.inputs, choice) } else { None },
        }
    }
}
