//! The messages that the user has edited, which outlive the model's next plan.

use super::{
    assign::Draft,
    git::subject,
    store::{PlannedCommit, Record},
};
use std::collections::HashSet;

/// A commit of the newest revision that is not made yet and holds the user's words.
pub struct Reworded<'a> {
    number: usize,
    commit: &'a PlannedCommit,
    /// The body as the user saved it. It may be empty.
    body: &'a str,
    /// The subjects that the user's edits replaced. The model may still go by one of them.
    earlier_subjects: Vec<&'a str>,
}

fn body_of(message: &str) -> &str {
    message.split_once('\n').map_or("", |(_, body)| body.trim_start_matches('\n'))
}

pub fn pending(record: &Record) -> Vec<Reworded<'_>> {
    let Some(newest) = record.revisions.last() else { return Vec::new() };
    // Each edit as the message before and after it, the newest edit first.
    let mut edits = Vec::new();
    for pair in record.revisions.windows(2).rev().filter(|pair| pair[1].plan.reworded_by_user) {
        let commits = pair[0].plan.commits.iter().zip(&pair[1].plan.commits);
        edits.extend(commits.map(|(old, new)| (&*old.message, &*new.message)).filter(|(old, new)| old != new));
    }
    let mut found = Vec::new();
    for (commit, number) in newest.plan.commits.iter().zip(1..).skip(newest.landed.len()) {
        let has_body = |saved: &str| !body_of(saved).is_empty() && commit.message.contains(body_of(saved));
        let Some(last) = edits.iter().position(|(_, saved)| commit.message == *saved || has_body(saved)) else {
            continue;
        };
        let (mut earlier_subjects, mut message) = (Vec::new(), edits[last].1);
        for &(before, after) in &edits[last..] {
            if after == message {
                earlier_subjects.push(subject(before));
                message = before;
            }
        }
        found.push(Reworded { number, commit, body: body_of(edits[last].1), earlier_subjects });
    }
    found
}

/// Gives the user's words to the new commit with the same subject, or else to the one that takes most of the same files.
pub fn carry_over(record: &Record, draft: &Draft, commits: &mut [PlannedCommit]) {
    let mut served = HashSet::new();
    for Reworded { commit: old, body, earlier_subjects, .. } in pending(record) {
        let paths: HashSet<_> = old.files.iter().map(|file| &file.path).collect();
        let likeness = |new: &PlannedCommit| {
            let shared_files = new.files.iter().filter(|file| paths.contains(&file.path)).count();
            let title = subject(&new.message);
            (title == subject(&old.message) || earlier_subjects.contains(&title), shared_files)
        };
        let ranked = commits.iter().map(likeness).enumerate().rev().max_by_key(|(_, likeness)| *likeness);
        let Some((at, (has_subject, _))) = ranked.filter(|(_, likeness)| *likeness != (false, 0)) else { continue };
        let (is_first, new) = (served.insert(at), &mut commits[at].message);
        let keeps_subject = subject(new) == subject(&old.message);
        if draft.commits[at].overrides_users_message || (keeps_subject && !body.is_empty() && new.contains(body)) {
            continue;
        }
        if has_subject && is_first {
            new.clone_from(&old.message);
        } else if !new.contains(body) {
            *new += &format!("\n\n{body}");
        }
    }
}

/// For the model, which would otherwise know only the subjects. Empty when the user has edited nothing.
pub fn report(record: &Record) -> String {
    let describe = |Reworded { number, commit, .. }: &Reworded| {
        format!(
            "\nThe user edited commit {number}'s message. It is kept in later revisions, unless they ask for another \
             and you set overrides_users_message:\n    {}",
            commit.message.replace('\n', "\n    ")
        )
    };
    pending(record).iter().map(describe).collect()
}
