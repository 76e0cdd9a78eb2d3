//! Finding a rule file and reading its header, also where git has checked out a link as a file.

use crate::{
    files::{
        boundary::Boundary,
        disk::{Excerpt, Node, Text},
        locate::{Located, Locator},
        text::{self, Fault},
    },
    rules::{RuleFolder, header_text},
};
use std::{path::Path, sync::Arc};

const MAX_LINK_BYTES: u64 = 1024;

/// A file may be too large to send, or not be UTF-8, and still hold a guard.
const HEADER: Excerpt = Excerpt { name: "header", max_bytes: 8 << 20, take: header_in };

/// A NUL, which no text of ours holds, stands for what is not UTF-8. A value with one is refused, not misread.
fn header_in(bytes: &[u8]) -> String {
    let text =
        text::decode(bytes).map_or_else(|_| text::decode_lossy(bytes).replace('\u{fffd}', "\0"), text::normalise);
    header_text(&text).to_owned()
}

/// The file that the rule at `path` is, with the text that its guard is read from. `None` if it cannot or may not be read.
pub fn guard_header(locator: &Locator, boundary: &Boundary, path: &Path) -> Option<(Located, Arc<Text>)> {
    let file = locate(locator, path).ok().filter(|file| boundary.admit(file).is_ok())?;
    let header = header_of(locator, &file).ok()?;
    Some((file, header))
}

pub(super) fn header_of(locator: &Locator, file: &Located) -> Result<Arc<Text>, Fault> {
    let Node::File(stamp) = file.node else { return Err(Fault::NotRegular) };
    locator.disk.excerpt(&file.real, stamp, &HEADER)
}

/// [`Locator::locate`]. In a rule folder it also follows the links that were checked out as files.
pub(super) fn locate(locator: &Locator, path: &Path) -> Result<Located, Fault> {
    let found = match locator.locate(path) {
        Err(Fault::Missing) => {
            let nearest = path.ancestors().skip(1).find_map(|above| Some((above, locator.folder(above).ok()?)));
            let (above, file) = nearest.filter(|(_, found)| !found.is_folder()).ok_or(Fault::Missing)?;
            let folder = RuleFolder::of(path).and_then(|_| behind_link_file(locator, &file)).ok_or(Fault::Missing)?;
            locator.within(&folder, path.strip_prefix(above).unwrap_or(path))?
        }
        found => found?,
    };
    Ok(RuleFolder::of(path).and_then(|_| behind_link_file(locator, &found)).unwrap_or(found))
}

/// With `core.symlinks=false`, the default on Windows, a link is a file that holds its target and no line end.
///
/// The file counts among the links on the way, so the project boundary holds for it too.
pub(super) fn behind_link_file(locator: &Locator, file: &Located) -> Option<Located> {
    let Node::File(stamp) = file.node else { return None };
    let text = locator.disk.read(&file.real, stamp, MAX_LINK_BYTES).ok()?;
    let target = Path::new(&text.content);
    if text.content.is_empty() || text.content.contains('\n') || !target.is_relative() {
        return None;
    }
    let mut target = locator.locate(&file.real.parent()?.join(target)).ok()?;
    target.links = [&file.links[..], std::slice::from_ref(&file.real), &target.links].concat();
    Some(target).filter(|target| !file.real.starts_with(&target.real))
}
