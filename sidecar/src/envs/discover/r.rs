//! R installations outside conda.

use super::found::{Discovered, absolute};
use crate::{
    envs::{
        entry::{Entry, EnvironmentKind},
        layout,
    },
    message,
};
use std::path::Path;

const ROOTS: &[&str] = if cfg!(windows) {
    &[r"C:\Program Files\R", r"C:\Program Files (x86)\R"]
} else if cfg!(target_os = "macos") {
    &["/Library/Frameworks/R.framework/Versions", "/opt/homebrew/opt/r", "/usr/local/opt/r"]
} else {
    &["/opt/R", "/usr/local", "/usr"]
};

pub fn find(configured: &[String]) -> Discovered {
    let mut found = Discovered::default();
    found.entries.extend(ROOTS.iter().flat_map(|root| in_root(Path::new(root))));
    for typed in configured.iter().filter(|typed| !typed.trim().is_empty()) {
        let entries = absolute(typed).map(|root| in_root(&root)).unwrap_or_default();
        if entries.is_empty() {
            found.warnings.push(message!(
                "standaloneRRoots: there is no R in {root}.",
                "standaloneRRoots：{root} 中没有 R。",
                root = typed.trim()
            ));
        }
        found.entries.extend(entries);
    }
    let on_path = layout::find_program("Rscript", &layout::search_path()).map(|rscript| layout::real(&rscript));
    let is_listed = |rscript: &Path| {
        found.entries.iter().filter_map(|entry| entry.rscript.as_ref()).any(|r| layout::real(r.as_ref()) == rscript)
    };
    if let Some(rscript) = on_path.filter(|rscript| !is_listed(rscript) && !rscript.iter().any(|part| part == "envs")) {
        let prefix = layout::prefix_of(rscript.parent().unwrap_or(&rscript));
        found.entries.push(Entry::with(EnvironmentKind::R, prefix, None, Some(rscript.clone())));
    }
    found
}

/// The root itself, or its children named like `R-4.4.1` or `4.4-arm64`.
fn in_root(root: &Path) -> Vec<Entry> {
    let installation =
        |prefix: &Path| Some(Entry::with(EnvironmentKind::R, prefix, None, Some(layout::rscript(prefix)?)));
    if let Some(entry) = installation(root) {
        return vec![entry];
    }
    let is_version = |name: &str| name.strip_prefix("R-").unwrap_or(name).starts_with(|c: char| c.is_ascii_digit());
    let children = layout::children(root);
    children.iter().filter(|child| is_version(layout::name_of(child))).filter_map(|child| installation(child)).collect()
}
