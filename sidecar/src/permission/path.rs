//! The path patterns of permission rules. They are those of `.gitignore`, and letter case does not count.

use super::Folders;
use crate::{
    files::{paths, spelling},
    message::Message,
    pattern::glob::{self, Glob},
};
use std::path::Path;

#[derive(Debug, Clone)]
pub struct PathPattern {
    base: Base,
    glob: Glob,
    /// It is a line of an ignore file, which never stands for the folder that holds the file.
    is_line: bool,
    /// It fits only what lies above a path.
    is_for_folders: bool,
}

/// Where a pattern starts: `//abs`, `~/in-home`, `/in-project`, or `relative`.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Base {
    FileSystem,
    Home,
    Root,
    Current,
}

impl PathPattern {
    /// A relative pattern without a slash fits at any depth. In a list, so does one folder's name with `/**`.
    pub fn parse(text: &str, is_listed: bool) -> Result<Self, Message> {
        let text = &lower_case(&if cfg!(windows) { glob::with_slashes(text) } else { text.to_owned() });
        let text = &with_drive_as_folder(text).map_or_else(|| text.clone(), |path| format!("//{path}"));
        let prefixes = [("//", Base::FileSystem), ("~/", Base::Home), ("/", Base::Root), ("./", Base::Current)];
        let found = prefixes.iter().find_map(|(prefix, base)| Some((*base, text.strip_prefix(prefix)?)));
        let (base, whole) = found.unwrap_or((Base::Current, text));
        let whole = whole.trim_end_matches('/');
        let glob = whole.strip_suffix("/**").unwrap_or(whole);
        let fits_at_any_depth = base == Base::Current && !(if is_listed { glob } else { whole }).contains('/');
        let glob = match glob {
            "" => "**".to_owned(),
            _ if fits_at_any_depth => format!("**/{glob}"),
            _ => glob.to_owned(),
        };
        Ok(Self { base, glob: Glob::exact(&glob).map_err(|bad| bad.problem)?, is_line: false, is_for_folders: false })
    }

    /// A line of a file such as `.cursorignore`, without its `!`. Any slash but a last one ties it to that file's folder.
    pub fn of_ignore_line(line: &str) -> Result<Self, Message> {
        let line = lower_case(&line.replace("\\ ", " "));
        let line = line.strip_prefix('\\').filter(|rest| rest.starts_with(['#', '!'])).unwrap_or(&line);
        let whole = line.trim_end_matches('/');
        let glob = match whole.contains('/') {
            true => whole.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{whole}"),
        };
        let glob = Glob::exact(&glob).map_err(|bad| bad.problem)?;
        Ok(Self { base: Base::Root, glob, is_line: true, is_for_folders: line.ends_with('/') })
    }

    pub fn is_relative(&self) -> bool {
        self.base == Base::Current
    }

    /// Those that fit, of the absolute `path` and the folders above it.
    pub fn fitting<'p>(&self, path: &'p Path, folders: &Folders) -> impl Iterator<Item = &'p Path> {
        let starts = match self.base {
            Base::FileSystem => [path.ancestors().last(), None],
            Base::Home => [folders.home, None],
            Base::Root => [Some(folders.root), None],
            Base::Current => [Some(folders.cwd), Some(folders.root).filter(|root| *root != folders.cwd)],
        };
        let whole = spelling::comparable(path);
        let below = |start| Path::new(&*whole).strip_prefix(&*spelling::comparable(start)).ok();
        let with_drive = with_drive_as_folder(&whole).filter(|_| self.base == Base::FileSystem);
        let mut fitting = Vec::new();
        for relative in starts.into_iter().flatten().filter_map(below).chain(with_drive.as_deref().map(Path::new)) {
            let relative = lower_case(&paths::with_slashes(relative));
            let parts = Path::new(&relative).ancestors().zip(path.ancestors()).skip(usize::from(self.is_for_folders));
            let parts = parts.filter(|(part, _)| !(self.is_line && part.as_os_str().is_empty()));
            fitting.extend(parts.filter(|(part, _)| self.glob.matches(&part.to_string_lossy())).map(|(_, part)| part));
        }
        fitting.into_iter()
    }
}

fn lower_case(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

/// `c/work` for `c:/work`, since Claude Code's rules spell that folder `//c/work` on Windows.
fn with_drive_as_folder(path: &str) -> Option<String> {
    let (drive, rest) = path.split_once(":/").filter(|(drive, _)| cfg!(windows) && drive.len() == 1)?;
    Some(format!("{drive}/{rest}"))
}
