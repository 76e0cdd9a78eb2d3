//! The list, as JSON gives it.

use super::report;
use crate::{
    failure::Result,
    files::paths,
    inject::frame,
    layout::{printable, printable_lines},
    message,
    message::Message,
    project::{ExecutedFile, Item, Kind, Location, Obstacle, Origin, Program, Project, Status, Trust},
    rules::{GuardHeader, config::InjectConfig, config_file::ROW_ID},
    tokens,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const EXTENSIONS_ROW_ID: &str = "extension-manager";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectListParams {
    /// Without it there is only personal setup.
    pub cwd: Option<PathBuf>,
    /// The injector's settings, which can load or exclude rules whatever the choices are.
    pub config: InjectConfig,
    /// The ids of the profile's rows that are switched off. What they would load is listed as excluded.
    pub rows_off: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProjectListResult {
    /// Null in the home folder and above it.
    pub root: Option<PathBuf>,
    pub used: bool,
    /// The user has trusted the project, and nothing that it runs has changed since.
    pub trusted: bool,
    /// The user's own folders of other tools are in use.
    pub personal: bool,
    pub plugins: Vec<PathBuf>,
    pub items: Vec<SetupItem>,
    /// What `use` would load, until the user has said yes or no: "23 rules, 2 servers; about 4,000 tokens".
    pub offer: Option<Message>,
    /// Why the stored choices could not be read.
    pub problem: Option<Message>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetupItem {
    pub id: String,
    pub path: PathBuf,
    /// From the project's root, or from `~`.
    pub short_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub origin: Origin,
    pub status: Status,
    /// Empty for an active item about which there is nothing to say.
    pub reason: Message,
    /// Where its switch stands. Null for an item that has none.
    pub switched_on: Option<bool>,
    /// Estimated: what it adds to every request once it loads.
    pub tokens: u64,
    /// Estimated: what it adds each time that it is called or triggered.
    pub tokens_on_demand: u64,
    pub programs: Vec<ReviewedProgram>,
    #[serde(skip)]
    pub guard: Option<GuardHeader>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedProgram {
    #[serde(flatten)]
    pub program: Program,
    /// A unified diff from the version that was trusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
    /// Each of `scripts` with its text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub script_texts: Vec<ExecutedFile>,
    /// The project has gained it since the user last chose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
}

impl ProjectListResult {
    /// For `--json`, whose fields are public. The others are the trust dialog's and the banner's own.
    pub fn without_review_aids(mut self) -> Self {
        for program in self.items.iter_mut().flat_map(|item| &mut item.programs) {
            (program.script_texts, program.is_new) = (Vec::new(), false);
        }
        self
    }
}

impl ProjectListParams {
    pub(super) fn with_project<T>(&self, work: impl FnOnce(&Project) -> T) -> T {
        Location { cwd: self.cwd.clone(), allowed_roots: self.config.allowed_roots.clone() }.open(work)
    }
}

pub fn list(params: ProjectListParams) -> Result<ProjectListResult> {
    Ok(params.list())
}

#[derive(Serialize, JsonSchema)]
pub struct ProjectOfferResult {
    line: Option<Message>,
}

/// The one line that a session without a browser prints about setup which the user has not yet said yes or no to.
pub fn offer(params: ProjectListParams) -> Result<ProjectOfferResult> {
    let is_answered = params.with_project(|project| project.own_choices().is_some_and(|own| own.used || own.declined));
    let summary = if is_answered { None } else { params.list().offer };
    let line = summary.map(|summary| {
        message!("This project has agent setup that is not in use ({summary}). `dsh-sidecar project` lists it, and `dsh-sidecar project use` loads it.", "此项目有尚未启用的代理配置（{summary}）。可用 `dsh-sidecar project` 查看，用 `dsh-sidecar project use` 启用。")
    });
    Ok(ProjectOfferResult { line })
}

impl ProjectListParams {
    fn exclude_if_row_is_off(&self, item: &mut Item) {
        let (row, is_loaded_by_dsh) = match item.kind {
            Kind::Rule | Kind::Permissions => (ROW_ID, false),
            Kind::Instructions => (ROW_ID, item.is_fixed),
            Kind::Skill => (EXTENSIONS_ROW_ID, item.is_fixed),
            Kind::Command | Kind::Agent | Kind::Hooks | Kind::Mcp | Kind::Settings => (EXTENSIONS_ROW_ID, false),
        };
        if !is_loaded_by_dsh && self.rows_off.iter().any(|off| off == row) {
            item.refuse(Obstacle::Excluded(message!("the component {row} is switched off", "组件 {row} 已关闭")));
        }
    }

    pub(super) fn list(&self) -> ProjectListResult {
        self.with_project(|project| {
            let (mut items, mut guards) = super::survey_with_guards(project, &self.config);
            for item in &mut items {
                self.exclude_if_row_is_off(item);
                add_cost_of_tags(item);
            }
            let own = || items.iter().filter(|item| project.holds_trust_for(&item.origin));
            let choices = project.own_choices().cloned().unwrap_or_default();
            let unused: Vec<&Item> = own().filter(|item| item.status() == Status::Unused).collect();
            let is_open = !choices.used && !choices.declined && project.problem.is_none();
            ProjectListResult {
                root: project.root().map(Into::into),
                used: choices.used,
                trusted: !choices.trusted.is_empty() && !own().any(waits_for_trust),
                personal: project.choices().personal,
                plugins: project.choices().plugins.keys().cloned().collect(),
                offer: if is_open && !unused.is_empty() { Some(report::summary(&unused)) } else { None },
                problem: project.problem.as_ref().map(|failure| failure.message.clone()),
                items: items.into_iter().map(|item| SetupItem::new(project, guards.remove(&item.id), item)).collect(),
            }
        })
    }
}

/// The injector sends a file between two tags that hold its absolute path. The survey leaves those out, so that
/// `check` gives the same count in every checkout.
fn add_cost_of_tags(item: &mut Item) {
    let is_framed = item.kind == Kind::Rule || (item.kind == Kind::Instructions && !item.is_fixed);
    if !is_framed {
        return;
    }
    let tags = tokens::estimate(&(frame::file_open(&item.path.to_string_lossy()) + frame::FILE_CLOSE));
    for cost in [&mut item.tokens, &mut item.tokens_on_demand] {
        if *cost > 0 {
            *cost += tags;
        }
    }
}

/// An item that is off, broken or in another's shadow does not run, so nobody is asked to trust it.
pub(super) fn may_be_trusted(item: &Item) -> bool {
    matches!(item.status(), Status::Active | Status::Unused | Status::Untrusted)
}

fn waits_for_trust(item: &Item) -> bool {
    may_be_trusted(item) && item.programs.iter().any(|program| !program.may_run())
}

/// A failure starts with its file's whole path, which the item's row has named already.
fn without_path(reason: &Message, path: &Path) -> Message {
    let path = path.display().to_string();
    Message::compose(|| {
        let text = reason.to_string();
        let rest = text.strip_prefix(&path).and_then(|rest| rest.strip_prefix([':', '：']));
        rest.map_or(text.as_str(), str::trim_start).to_owned()
    })
}

impl SetupItem {
    fn new(project: &Project, guard: Option<GuardHeader>, item: Item) -> Self {
        let status = item.status();
        let has_switch = !item.is_fixed && (status != Status::Unsupported || item.is_restriction);
        let is_off = item.obstacle == Some(Obstacle::SwitchedOff) || project.is_switched_off(&item.id);
        let programs = if may_be_trusted(&item) { item.programs } else { Vec::new() };
        let choices = project.own_choices().filter(|own| own.used && project.holds_trust_for(&item.origin));
        let review = |mut program: Program| {
            let difference = program.difference(&project.user.dsh_home);
            // A control character could hide a part of what the user is asked to trust.
            program.definition = printable_lines(&program.definition);
            let shown = |script: &ExecutedFile| ExecutedFile {
                name: printable(&script.name),
                content: printable_lines(&script.content),
            };
            ReviewedProgram {
                difference: difference.as_deref().map(printable_lines),
                script_texts: program.script_texts.iter().map(shown).collect(),
                is_new: program.trust == Trust::NeverGiven
                    && choices.is_some_and(|own| !own.left_untrusted.contains(&program.digest)),
                program,
            }
        };
        let reason = item.obstacle.as_ref().map(Obstacle::reason).or(item.note).unwrap_or_default();
        let reason = without_path(&reason, &item.path);
        Self {
            short_path: printable(&paths::shortened(&item.path, project.root(), project.user.home.as_deref())),
            id: item.id,
            path: item.path,
            line: item.line,
            kind: item.kind,
            name: item.name.as_deref().map(printable),
            origin: item.origin,
            status,
            reason,
            switched_on: if has_switch && project.root().is_some() { Some(!is_off) } else { None },
            tokens: item.tokens,
            tokens_on_demand: item.tokens_on_demand,
            programs: programs.into_iter().map(review).collect(),
            guard,
        }
    }

    pub(super) fn title(&self) -> String {
        match &self.name {
            Some(name) => format!("{} ({name})", self.short_path),
            None => self.short_path.clone(),
        }
    }

    pub(super) fn waits_for_trust(&self) -> bool {
        self.programs.iter().any(|reviewed| !reviewed.program.may_run())
    }

    /// Whether the user means this item by the ITEM of `trust --only`.
    pub(super) fn is_called(&self, typed: &str) -> bool {
        [&self.id, &self.short_path].into_iter().chain(&self.name).any(|name| printable(name) == typed)
    }
}
