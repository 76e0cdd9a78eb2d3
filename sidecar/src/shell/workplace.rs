//! The folder that a command works on, which for a package manager need not be the one that it runs in.

use super::{Command, options, state};
use crate::files::paths;
use std::path::Path;

/// The options by which a package manager takes another project, or another place to install to.
const PLACE_OPTIONS: [(&str, &[&str]); 5] = [
    ("npm", &["--prefix", "-C"]),
    ("pnpm", &["--dir", "-C", "--prefix"]),
    ("yarn bun", &["--cwd"]),
    ("uv poetry pdm", &["--directory", "--project", "-C"]),
    ("pip pip3", &["--target", "-t", "--prefix", "--python"]),
];

impl Command {
    /// Whether it is known to work on no folder for which `is_inside` holds.
    pub fn works_outside(&self, is_inside: impl Fn(&Path) -> bool) -> bool {
        let program = self.plain_program().unwrap_or_default();
        let row = PLACE_OPTIONS.iter().find(|(programs, _)| programs.split(' ').any(|one| one == program));
        let mut places =
            Vec::from_iter(options::values(options::before_dashes(&self.words), row.map_or(&[], |(_, names)| names)));
        if places.is_empty() {
            // pip installs into the environment that it lies in.
            let is_pips_path = |word: &&str| program.starts_with("pip") && word.contains(['/', '\\']);
            places.push(self.words.first().map(String::as_str).filter(is_pips_path).unwrap_or("."));
        }
        places.into_iter().all(|word| match self.resolve(word).filter(|_| !word.contains(['$', '`'])) {
            Some(place) => !is_inside(&paths::tidy(&place)),
            None => state::is_temporary(word, self.is_in_temporary_folder),
        })
    }
}
