//! Which files are one rule that is kept for several tools. With a switch for each, switching off the one that is sent
//! would only have the next one sent in its place.

use super::member::{Member, RuleKind};
use crate::inject::is_near_copy;
use std::{collections::HashMap, path::PathBuf};

/// A file is compared with only this many earlier rows of one text or name, so that the work stays linear.
const MAX_CANDIDATES: usize = 8;

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Text(String),
    /// `None` for the files outside rule folders, each of which has its tool's name.
    Name(Option<String>),
}

/// Keeps the order of the files.
pub fn join(members: Vec<Member>) -> Vec<Vec<Member>> {
    let mut rows: Vec<Vec<Member>> = Vec::new();
    let mut candidates: HashMap<(RuleKind, bool, PathBuf, Likeness), Vec<usize>> = HashMap::new();
    for member in members {
        let key = |likeness| (member.kind, member.switch_ids.is_empty(), member.base.clone(), likeness);
        let keys = member.body.as_ref().map(|body| {
            let name = member.rule_folder.as_ref().map(|_| member.name.to_lowercase());
            [key(Likeness::Text(body.digest.clone())), key(Likeness::Name(name))]
        });
        let earlier = keys.iter().flatten().filter_map(|key| candidates.get(key));
        let mut earlier = earlier.flat_map(|rows| rows.iter().rev().take(MAX_CANDIDATES)).copied();
        let index = earlier.find(|&index| belongs_to(&member, &rows[index])).unwrap_or(rows.len());
        for key in keys.into_iter().flatten() {
            candidates.entry(key).or_default().push(index);
        }
        match rows.get_mut(index) {
            Some(row) => row.push(member),
            None => rows.push(vec![member]),
        }
    }
    rows
}

fn belongs_to(member: &Member, row: &[Member]) -> bool {
    let first = &row[0];
    let (Some(own), Some(other)) = (&member.body, &first.body) else { return false };
    let has_same_name = member.name.eq_ignore_ascii_case(&first.name);
    let is_other_tools = member.rule_folder.is_none() || row.iter().all(|one| one.rule_folder != member.rule_folder);
    if !has_same_name && member.sent != first.sent {
        false
    } else if own.content.trim().is_empty() {
        is_other_tools && has_same_name && own.digest == other.digest
    } else if own.digest == other.digest {
        // Within one tool's folder, the same text may well stand beside another guard or other files.
        let has_guard = |one: &Member| !one.file.guards.is_empty();
        is_other_tools || (member.sent == first.sent && !has_guard(member) && !has_guard(first))
    } else {
        is_other_tools && is_near_copy(&own.content, &other.content) && is_near_copy(&other.content, &own.content)
    }
}
