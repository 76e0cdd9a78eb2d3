//! `migrations`. Only numbered files are locked: a tool rewrites its journal or snapshot beside them for each new one.

use super::{
    Survey,
    template::{self, Draft},
};
use crate::{message, message::Message, rules::sources};
use regex::Regex;
use std::collections::BTreeSet;

/// A migration is a file or a folder, such as `0001_a.py`, Flyway's `V1__a.sql` or Doctrine's `Version2024.php`.
const NUMBERED: &str = concat!(
    r"^(?<folder>(?:.*/)?(?:(?i:migrations?)|db/migrate|db/post_migrate|drizzle)/(?:[^/]+/)??)",
    r"(?<prefix>[Vvm]|Version|Migration)?[0-9][^/]*(?<below>/)?",
);
const DRIZZLE_SNAPSHOTS: &str = "/meta/";

pub fn fit(survey: &Survey) -> Result<Vec<Draft>, Message> {
    survey.checkout()?;
    // A guide such as `docs/migration/2.0.md` is no migration.
    let files: BTreeSet<&str> = survey.own_files()?.filter(|file| !sources::is_text_name(file)).collect();
    let numbered = Regex::new(NUMBERED).expect("a valid pattern");
    // Alembic names a migration by a random id.
    let of_alembic = |file: &str| {
        let (home, name) = file.rsplit_once("versions/")?;
        let is_migration = name.ends_with(".py") && !name.contains('/') && files.contains(&*format!("{home}env.py"));
        is_migration.then(|| format!("{}versions/*.py", template::glob(home)))
    };
    let of_others = |file: &str| {
        let parts = numbered.captures(file).filter(|parts| !parts["folder"].ends_with(DRIZZLE_SNAPSHOTS))?;
        let prefix = parts.name("prefix").map_or("", |prefix| prefix.as_str());
        let below = if parts.name("below").is_some() { "/**" } else { "" };
        Some(format!("{}{prefix}[0-9]*{below}", template::glob(&parts["folder"])))
    };
    let globs: BTreeSet<String> =
        files.iter().filter_map(|file| of_alembic(file).or_else(|| of_others(file))).collect();
    if globs.is_empty() {
        return Err(message!(
            "it has no numbered file in a folder such as migrations or db/migrate",
            "在 migrations、db/migrate 等文件夹中没有找到带编号的文件"
        ));
    }
    Ok(vec![Draft::new("", include_str!("texts/migrations.md"), &[("migrations", Vec::from_iter(globs))])])
}
