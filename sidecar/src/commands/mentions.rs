//! `@file`: the mention stays where it is, and the file's text or the folder's names follow the prompt.

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        boundary::{Breach, Fence},
        disk::{Listing, Node},
        locate::Located,
        paths,
        text::Fault,
    },
    message,
    message::Message,
    permission::lists::ReadDenials,
    project::{Origin, Project, Scope},
    secrets,
};
use std::{
    cell::OnceCell,
    collections::HashSet,
    path::{Path, PathBuf},
};

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_LISTED_NAMES: usize = 1000;

/// The first and the last, counted from 1.
type Lines = (usize, usize);

pub struct Mentions<'a> {
    project: &'a Project<'a>,
    /// Of the command's file.
    origin: &'a Origin,
    cwd: Option<&'a Path>,
    denials: OnceCell<Option<ReadDenials>>,
    sent: HashSet<(PathBuf, Option<Lines>)>,
}

impl<'a> Mentions<'a> {
    pub fn new(project: &'a Project<'a>, origin: &'a Origin, cwd: Option<&'a Path>) -> Self {
        Self { project, origin, cwd, denials: OnceCell::new(), sent: HashSet::new() }
    }

    /// What to append for one mention. `@someone` gives nothing; a file that is kept back adds a note.
    pub fn section(&mut self, mention: &str, notes: &mut Vec<Message>) -> Option<String> {
        let (name, fragment) = mention.split_once('#').unwrap_or((mention, ""));
        let lines = line_range(fragment);
        let mention = Some(if lines.is_some() { mention } else { name }).filter(|_| !name.is_empty())?;
        let written = paths::expand_home(name, self.project.user.home.as_deref());
        let folders = self.cwd.into_iter().chain(self.project.root());
        let mut candidates = folders.map(|folder| folder.join(&written)).chain([written.clone()]);
        let found = candidates.find_map(|path| {
            let located = Some(&path)
                .filter(|path| path.is_absolute())
                .and_then(|path| self.project.locator.locate(path).ok())?;
            Some((path, located))
        });
        let text = match found {
            Some((_, located)) if !self.sent.insert((located.real.clone(), lines)) => return None,
            Some((path, located)) => self.read(&path, &located, written.is_absolute()),
            None if written.extension().is_some() => Err(Fault::Missing.at(&written)),
            None => return None,
        };
        match text.and_then(|text| excerpt(text, lines)) {
            Ok(text) => Some(framed(mention, &text)),
            Err(failure) => {
                notes.push(message!("@{mention} was not inlined ({failure})", "未附上 @{mention}（{failure}）"));
                None
            }
        }
    }

    fn read(&self, path: &Path, located: &Located, is_written_absolute: bool) -> Result<String, Failure> {
        self.admit(path, is_written_absolute).map_err(|breach| breach.at(path))?;
        let denials = self.denials.get_or_init(|| self.cwd.map(|cwd| ReadDenials::of(self.project, cwd)));
        let denial_of = |path: &Path| denials.as_ref()?.reason(path);
        if let Some(reason) = denial_of(&paths::tidy(path)).or_else(|| denial_of(&located.real)) {
            return Err(Failure::new(ErrorCode::Blocked, reason));
        }
        if located.is_folder() {
            let listing = self.project.locator.list(located).map_err(|fault| fault.at(path))?;
            return Ok(list(&listing, |name| denial_of(&located.real.join(name)).is_none()));
        }
        let Node::File(stamp) = located.node else { return Err(Fault::NotRegular.at(path)) };
        let text =
            self.project.locator.disk.read(&located.real, stamp, MAX_FILE_BYTES).map_err(|fault| fault.at(path))?;
        if secrets::holds_private_key(text.content.as_bytes()) {
            return Err(Breach::Secret { target: located.real.clone() }.at(path));
        }
        Ok(text.content.clone())
    }

    /// Any command may read the session's project. A plugin's may also read the plugin's folder, and a personal one
    /// any path that it spells out in full.
    fn admit(&self, path: &Path, is_written_absolute: bool) -> Result<(), Breach> {
        let own_folder = self.project.locator.resolve(&self.origin.folder);
        let fence = match (self.origin.scope, self.project.root()) {
            (Scope::Plugin, _) if paths::tidy(path).starts_with(&self.origin.folder) => Fence::around(&own_folder),
            (Scope::Personal, root) if is_written_absolute || root.is_none() => Fence::default(),
            (_, root) => Fence::around(root.unwrap_or(&own_folder)),
        };
        self.project.boundary.follow_import(&fence, path).map(drop)
    }
}

/// `L2` or `L2-5`. Any other fragment, such as a heading, stands for the whole file.
fn line_range(fragment: &str) -> Option<Lines> {
    let range = fragment.strip_prefix('L')?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse::<usize>().ok()?.max(1), last.trim_start_matches('L').parse().ok()?))
}

fn excerpt(text: String, lines: Option<Lines>) -> Result<String> {
    let Some((first, last)) = lines else { return Ok(text) };
    let chosen: String = text.split_inclusive('\n').take(last).skip(first - 1).collect();
    if chosen.is_empty() {
        return Err(Failure::new(ErrorCode::Missing, message!("it has no such lines", "其中没有这些行")));
    }
    Ok(chosen)
}

fn list(listing: &Listing, may_be_read: impl Fn(&str) -> bool) -> String {
    let mark = |name: &String| if listing.folders.binary_search(name).is_ok() { "/" } else { "" };
    let shown = listing.names().take(MAX_LISTED_NAMES).filter(|name| may_be_read(name));
    let mut text: String = shown.flat_map(|name| [name.as_str(), mark(name), "\n"]).collect();
    if listing.count() > MAX_LISTED_NAMES {
        text += &format!("[and {} more]", listing.count() - MAX_LISTED_NAMES);
    }
    text
}

/// The fence is longer than any in the text, so the text cannot end it.
fn framed(name: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n\nContents of {name}:\n{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}
