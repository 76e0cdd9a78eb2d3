//! All rules of a project in one view, for the Rules tab and `rule list`: when each is sent, its guard and its cost.
//! With it come the tab's editor, try box and backtest. See docs/rules-tab.md.

mod draft;
mod edit;
mod files;
mod guards;
mod list;
mod member;
mod report;
mod trial;
mod twins;
mod usage;
mod when;

pub use edit::{add_recipe, delete, open, preview, recipes, save};
pub use list::{RuleListParams, list};
pub use trial::{RuleTryParams, RuleTryResult, TriedCall, backtest, backtest_named, is_own_folder_in_use, try_call};

use crate::{
    failure::Result,
    files::{disk::Disk, locate::Locator, paths::UserFolders},
    inject::setup_items::folders_with_setup,
    project::Project,
    rules::{
        SessionFacts,
        config::InjectConfig,
        sources::{self, DiskView, Source},
    },
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{path::PathBuf, sync::Arc};

/// The new chat for which the rules are shown.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RulePlace {
    pub config: Arc<InjectConfig>,
    pub session: SessionFacts,
}

impl RulePlace {
    fn open<T>(&self, disk: &dyn Disk, work: impl FnOnce(&DiskView) -> Result<T>) -> Result<T> {
        self.config.validate()?;
        let (locator, user) = (Locator::new(disk), UserFolders::of_this_user());
        work(&DiskView::new(&locator, &user, &self.config, self.session.cwd.as_deref()))
    }

    /// What loads under the choices of `project`, in a chat that has reached `holders`.
    fn sources(&self, view: &DiskView, project: &Project, holders: &[PathBuf]) -> Vec<Source> {
        sources::gather_for(&view.fresh(), project, &self.session, holders.iter().map(PathBuf::as_path))
    }

    /// What would load if the project were in use and nothing were switched off.
    fn possible_sources(&self, view: &DiskView) -> Vec<Source> {
        let project = view.project().with_everything_on();
        self.sources(view, &project, &folders_with_setup(&project))
    }
}
