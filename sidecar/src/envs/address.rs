//! Naming an environment, and finding the one that a name means.

use super::{
    entry::{Environment, EnvironmentKind},
    layout,
    manager::Manager,
};
use crate::{
    failure::{ErrorCode, Failure},
    message,
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

/// An address is `SCHEME:NAME`.
pub const SCHEMES: [&str; 12] =
    ["conda", "r", "wsl", "custom", "venv", "poetry", "pyenv", "pixi", "pipenv", "hatch", "uv", "mise"];

#[derive(Debug, Serialize, JsonSchema)]
pub struct ListedEnvironment {
    /// The shortest form that names it alone in this listing.
    pub address: String,
    #[serde(flatten)]
    pub environment: Environment,
    /// The path in envsel-pinned.json that it comes from.
    pub pin: Option<String>,
}

impl ListedEnvironment {
    fn scheme(&self) -> String {
        match (&self.environment.entry.distro, self.environment.manager) {
            _ if self.pin.is_some() => "custom".into(),
            (Some(distro), _) => format!("wsl:{distro}"),
            (_, Manager::Uv) if layout::is_venv(self.environment.entry.root()) => "venv".into(),
            (_, manager) => manager.word().into(),
        }
    }

    /// By the word in its address, or by the kind that it is stored as.
    pub(super) fn is_of(&self, kind: &str) -> bool {
        self.address.split(':').next() == Some(kind)
            || self.environment.manager.word() == kind
            || (kind == "custom" && self.environment.entry.kind == EnvironmentKind::Custom)
    }

    fn answers_to(&self, typed: &str, same: fn(&str, &str) -> bool) -> bool {
        let (name, scheme) = (&self.environment.entry.name, self.scheme());
        let root = self.environment.entry.root();
        // `r:usr` is the R in `/usr`, which is listed as `r:system`.
        let folder = if layout::is_shared(root) { layout::name_of(root) } else { name };
        let names = [name, folder, &self.address[scheme.len() + 1..]];
        let is_named = |typed: &str| names.iter().any(|name| same(typed, name));
        is_named(typed)
            || same(typed, &format!("{scheme}:{name}"))
            || typed
                .split_once(':')
                .is_some_and(|(kind, rest)| self.is_of(&kind.to_lowercase()) && is_named(rest.trim()))
    }
}

/// Gives each environment the address `SCHEME:NAME`. Where several would share one, folders are put before the name
/// until they differ: `venv:api/.venv` and `venv:web/.venv`. The second of each pair is the environment's pin.
pub fn assign(environments: Vec<(Environment, Option<String>)>) -> Vec<ListedEnvironment> {
    let unaddressed = |(environment, pin)| ListedEnvironment { address: String::new(), environment, pin };
    let mut entries: Vec<_> = environments.into_iter().map(unaddressed).collect();
    let mut by_address = HashMap::<_, Vec<_>>::new();
    for entry in &mut entries {
        entry.address = format!("{}:{}", entry.scheme(), entry.environment.entry.name);
        by_address.entry(entry.address.clone()).or_default().push(entry);
    }
    by_address.into_values().for_each(lengthen_until_distinct);
    entries
}

fn lengthen_until_distinct(mut clashing: Vec<&mut ListedEnvironment>) {
    let mut depth = 2;
    while !clashing.is_empty() {
        let mut counts = HashMap::<_, usize>::new();
        clashing.iter().for_each(|entry| *counts.entry(entry.address.clone()).or_default() += 1);
        clashing.retain_mut(|entry| {
            let Environment { entry: stored, id, .. } = &entry.environment;
            let path = if stored.is_wsl() { &stored.prefix } else { id };
            let parts: Vec<_> = path.split(['/', '\\']).collect();
            let can_grow = counts[&entry.address] > 1 && depth <= parts.len();
            if can_grow {
                entry.address = format!("{}:{}", entry.scheme(), parts[parts.len() - depth..].join("/"));
            }
            can_grow
        });
        depth += 1;
    }
}

/// The entries that `typed` may mean: by address, else by name, else by name in any letter case.
pub fn matches<'a>(entries: &'a [ListedEnvironment], typed: &str) -> Vec<&'a ListedEnvironment> {
    let readings: [&dyn Fn(&ListedEnvironment) -> bool; 3] = [
        &|entry| entry.address == typed || entry.environment.id == typed,
        &|entry| entry.answers_to(typed, |a, b| a == b),
        &|entry| entry.answers_to(typed, |a, b| a.to_lowercase() == b.to_lowercase()),
    ];
    let mut fits = readings.iter().map(|fits| entries.iter().filter(|entry| fits(entry)).collect::<Vec<_>>());
    fits.find(|found| !found.is_empty()).unwrap_or_default()
}

pub fn ambiguous(typed: &str, candidates: &[&ListedEnvironment]) -> Failure {
    let addresses = candidates.iter().map(|entry| entry.address.as_str()).collect::<Vec<_>>().join(", ");
    let message = message!(
        "\"{typed}\" fits several environments. Use one of: {addresses}",
        "“{typed}”对应多个环境。请使用其中之一：{addresses}"
    );
    Failure::new(ErrorCode::Ambiguous, message)
}
