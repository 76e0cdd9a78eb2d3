//! Opening, saving and deleting the files of rule folders, and adding a recipe.

use super::{RulePlace, draft::EditedRule, when};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        disk::LiveDisk,
        edit::{self, Edit, Expect},
        header::HeaderError,
        locate::Route,
        paths,
        text::Fault,
    },
    message,
    message::Message,
    recipes::{RECIPES, Survey},
    rules::{
        self, Dialect, Header, RuleFolder, RuleForm, WarningKind,
        config::MAX_CAP_BYTES,
        reason::Reason,
        sources::{self, DiskView, rule_name},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A file that the page may change.
pub struct RuleTarget {
    /// With its links.
    pub path: PathBuf,
    pub real: PathBuf,
    pub dialect: Dialect,
}

/// `None` outside the rule folders of the project and of the user.
pub fn dialect_at(view: &DiskView, path: &Path) -> Option<Dialect> {
    if path.starts_with(view.places.dsh_home.join("rules")) {
        return Some(Dialect::Dsh);
    }
    let RuleFolder { dialect, holder, .. } = RuleFolder::of(path)?;
    let is_projects = view.boundary.project.as_ref().is_some_and(|root| holder.starts_with(root));
    (is_projects || view.home() == Some(&holder)).then_some(dialect)
}

/// `listed` is a path as the list has it.
pub fn absolute(view: &DiskView, listed: &str) -> PathBuf {
    paths::tidy(&view.root().unwrap_or("".as_ref()).join(paths::expand_home(listed, view.home())))
}

fn rule_file(view: &DiskView, listed: &str) -> Result<(PathBuf, Dialect)> {
    let path = absolute(view, listed);
    let dialect = dialect_at(view, &path).ok_or_else(|| {
        let problem = message!(
            "{listed} is not in a rule folder of yours or of this project",
            "{listed} 不在你的或此项目的规则文件夹中"
        );
        Failure::new(ErrorCode::InvalidPath, problem)
    })?;
    Ok((path, dialect))
}

impl RuleTarget {
    /// A link that leaves the project, or leads to a secret, is neither read nor written.
    pub fn find(view: &DiskView, listed: &str) -> Result<Self> {
        let (path, dialect) = rule_file(view, listed)?;
        view.boundary.admit_path(&path).map_err(|breach| breach.at(&path))?;
        let Route { real, links } = match sources::guard_header(view.locator, &view.boundary, &path) {
            Some((file, _)) => Route { real: file.real, links: file.links },
            None => view.locator.trace(&path),
        };
        view.boundary.refuse_secret(&real, &links).map_err(|breach| breach.at(&path))?;
        Ok(Self { path, real, dialect })
    }
}

pub fn malformed(path: &Path) -> impl FnOnce(HeaderError) -> Failure {
    move |error| {
        Failure::new(ErrorCode::Malformed, message!("{path}: {error}", "{path}：{error}", path = path.display()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RuleOpenParams {
    place: RulePlace,
    /// Absent for a new rule in `.dsh/rules`.
    path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct RuleOpened {
    /// Null for a new rule.
    version: Option<String>,
    preview: RulePreview,
}

/// What a text says.
#[derive(Serialize, JsonSchema)]
pub struct RulePreview {
    text: String,
    /// Null for a header that can only be edited as text.
    form: Option<RuleForm>,
    sent: Option<Message>,
    /// What keeps the text from being sent, or the guard from being evaluated.
    errors: Vec<Message>,
    warnings: Vec<Message>,
}

impl RulePreview {
    fn of(text: String, name: &str, dialect: Dialect) -> Self {
        let header = rules::read(&text, Some(dialect));
        let warnings = header.warnings.iter().filter(|warning| warning.kind != WarningKind::BadGuard);
        let warnings = warnings.map(|warning| warning.message()).collect();
        let errors = errors_in(&header).iter().map(|error| Message::compose(|| error.to_string())).collect();
        let sent = header.rule.as_ref().map(|rule| when::of_header(name, rule));
        Self { form: RuleForm::read(&text, dialect).ok(), sent, errors, warnings, text }
    }
}

fn errors_in(header: &Header) -> Vec<HeaderError> {
    let mut errors = Vec::from_iter(header.guard.iter().flat_map(|guard| &guard.broken).map(|one| one.error.clone()));
    if let Some(Reason::BadHeader { line, problem }) = header.refusal.clone() {
        let error = HeaderError { line, problem };
        errors.extend((!errors.contains(&error)).then_some(error));
    }
    errors
}

pub fn open(RuleOpenParams { place, path }: RuleOpenParams) -> Result<RuleOpened> {
    let Some(path) = path else {
        return Ok(RuleOpened { version: None, preview: RulePreview::of(String::new(), "", Dialect::Dsh) });
    };
    let target = place.open(&LiveDisk::default(), |view| RuleTarget::find(view, &path))?;
    let loaded = edit::load(&target.real, MAX_CAP_BYTES)?.ok_or_else(|| Fault::Missing.at(&target.path))?;
    Ok(RuleOpened {
        version: Some(loaded.version),
        preview: RulePreview::of(loaded.text, rule_name(&path), target.dialect),
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct EditedRuleParams {
    place: RulePlace,
    draft: EditedRule,
    /// For a save: that of the file which was opened. Without one the file must not exist.
    version: Option<String>,
}

pub fn preview(EditedRuleParams { place, draft, .. }: EditedRuleParams) -> Result<RulePreview> {
    place.open(&LiveDisk::default(), |view| {
        let (target, name) = (RuleTarget::find(view, &draft.path)?, rule_name(&draft.path));
        let mut preview = RulePreview::of(draft.text_for(&target)?, name, target.dialect);
        preview.warnings.extend((!target.real.exists()).then(|| namesake(&place, view, name)).flatten());
        Ok(preview)
    })
}

/// A warning about the name of a new rule.
fn namesake(place: &RulePlace, view: &DiskView, name: &str) -> Option<Message> {
    let sources = place.possible_sources(view);
    let other = sources.iter().find(|source| source.content.is_some() && source.name().eq_ignore_ascii_case(name))?;
    let path = paths::shortened(other.file(), view.root(), view.home());
    Some(message!(
        "{path} has this name too. Waivers and `/rule allow` go by name, so each would pass both rules.",
        "{path} 也叫这个名称。豁免和 `/rule allow` 按名称生效，因此会同时放行这两条规则。"
    ))
}

#[derive(Serialize, JsonSchema)]
pub struct RuleEditResult {}

/// A file that has errors may keep them, since the user may mend one at a time. A save adds none.
pub fn save(EditedRuleParams { place, draft, version }: EditedRuleParams) -> Result<RuleEditResult> {
    let target = place.open(&LiveDisk::default(), |view| RuleTarget::find(view, &draft.path))?;
    if version.is_none() && target.dialect == Dialect::Dsh {
        check_name(rule_name(&draft.path))?;
    }
    let text = draft.text_for(&target)?;
    let errors_of = |text: &str| errors_in(&rules::read(text, Some(target.dialect)));
    let edit = Edit { expect: Expect::of(version.as_deref()), cap: MAX_CAP_BYTES, private: false };
    edit.apply(&target.real, |saved| {
        let known = errors_of(saved.unwrap_or_default());
        let new = errors_of(&text).into_iter().find(|error| known.iter().all(|old| old.problem != error.problem));
        new.map_or(Ok(text), |error| Err(malformed(draft.path.as_ref())(error)))
    })?;
    Ok(RuleEditResult {})
}

/// The name must do as a word after `@` and `dsh-allow`, and as a file's name on every system.
fn check_name(name: &str) -> Result<()> {
    if name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
        return Ok(());
    }
    let problem = message!(
        "A rule's name starts with a letter or a digit, and has only those, `-`, `_` and `.` in it.",
        "规则名称须以字母、汉字或数字开头，且只能包含这些字符以及 `-`、`_` 和 `.`。"
    );
    Err(Failure::new(ErrorCode::InvalidName, problem))
}

#[derive(Deserialize, JsonSchema)]
pub struct RuleDeleteParams {
    place: RulePlace,
    paths: Vec<String>,
}

/// Of a link, only the link goes.
pub fn delete(RuleDeleteParams { place, paths }: RuleDeleteParams) -> Result<RuleEditResult> {
    let admitted = |view: &DiskView, listed: &str| -> Result<PathBuf> {
        let (path, _) = rule_file(view, listed)?;
        view.boundary.admit_path(path.parent().unwrap_or(&path)).map_err(|breach| breach.at(&path))?;
        Ok(path)
    };
    let files: Vec<PathBuf> =
        place.open(&LiveDisk::default(), |view| paths.iter().map(|listed| admitted(view, listed)).collect())?;
    // Where one tool's folder is a link to another's, the first removal takes both.
    for file in files.iter().filter(|file| file.symlink_metadata().is_ok()) {
        edit::remove(file)?;
    }
    Ok(RuleEditResult {})
}

#[derive(Serialize, JsonSchema)]
pub struct RecipeListResult {
    recipes: Vec<ListedRecipe>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedRecipe {
    name: &'static str,
    summary: Message,
    is_added: bool,
    /// Why it does not fit the project.
    misfit: Option<Message>,
}

pub fn recipes(place: RulePlace) -> Result<RecipeListResult> {
    place.open(&LiveDisk::default(), |view| {
        let survey = Survey::of(view)?;
        let recipes = RECIPES.iter().map(|recipe| ListedRecipe {
            name: recipe.name,
            summary: (recipe.summary)(),
            is_added: recipe.is_added(&survey),
            misfit: recipe.misfit(&survey),
        });
        Ok(RecipeListResult { recipes: recipes.collect() })
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct RecipeAddParams {
    place: RulePlace,
    name: String,
}

pub fn add_recipe(RecipeAddParams { place, name }: RecipeAddParams) -> Result<RuleEditResult> {
    let unknown = || Failure::new(ErrorCode::NotFound, message!("there is no recipe {name}", "没有名为 {name} 的配方"));
    let recipe = RECIPES.into_iter().find(|recipe| recipe.name == name).ok_or_else(unknown)?;
    place.open(&LiveDisk::default(), |view| recipe.add(&Survey::of(view)?))?;
    Ok(RuleEditResult {})
}
