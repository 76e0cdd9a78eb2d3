//! The messages that the user has edited, which outlive the model's later plans.

use super::{
    assign::Draft,
    git::subject,
    store::{Plan, PlannedCommit, Record},
};
use std::collections::{BTreeSet, HashSet};

/// What the user wrote for a commit that is not made yet. A part that they left as the model wrote it is `None`.
struct UsersWords<'a> {
    subject: Option<&'a str>,
    /// It may be empty.
    body: Option<&'a str>,
    /// The commit as the user last edited it.
    edited: &'a PlannedCommit,
    /// Each subject that the commit has had. The model may go by any of them.
    known_subjects: Vec<&'a str>,
    /// The commit's index in the revision at hand. `None` while its changes are excluded.
    place: Option<usize>,
}

fn body_of(message: &str) -> &str {
    message.split_once('\n').map_or("", |(_, body)| body.trim_start_matches('\n'))
}

fn has_line(message: &str, line: &str) -> bool {
    message.lines().any(|own| own == line)
}

fn has_body(message: &str, body: &str) -> bool {
    if body.is_empty() { body_of(message).is_empty() } else { body_of(message).contains(body) }
}

fn paths_of(commit: &PlannedCommit) -> HashSet<&String> {
    commit.files.iter().map(|file| &file.path).collect()
}

impl<'a> UsersWords<'a> {
    /// The commit with a known subject, or else the one that takes most of the same changes or files.
    fn heir(&self, commits: &[PlannedCommit]) -> Option<usize> {
        let (parts, paths): (HashSet<_>, _) = (self.edited.parts.iter().collect(), paths_of(self.edited));
        let likeness = |new: &PlannedCommit| {
            let shared_parts = new.parts.iter().filter(|part| parts.contains(part)).count();
            let shared_files = new.files.iter().filter(|file| paths.contains(&file.path)).count();
            (self.known_subjects.contains(&subject(&new.message)), shared_parts, shared_files)
        };
        let ranked = commits.iter().map(likeness).enumerate().rev().max_by_key(|(_, likeness)| *likeness);
        ranked.filter(|(_, likeness)| *likeness != (false, 0, 0)).map(|(at, _)| at)
    }

    /// Moves on to a plan that the user did not edit, and forgets what that plan overrode. False once nothing is left.
    fn follow(&mut self, plan: &'a Plan) -> bool {
        self.place = self.heir(&plan.commits);
        let Some(at) = self.place else {
            let paths = paths_of(self.edited);
            return plan.excluded.iter().flat_map(|exclusion| &exclusion.paths).any(|path| paths.contains(path));
        };
        let message = &plan.commits[at].message;
        self.subject = self.subject.filter(|subject| has_line(message, subject));
        self.body = self.body.filter(|body| has_body(message, body));
        self.known_subjects.push(subject(message));
        self.subject.is_some() || self.body.is_some()
    }
}

/// Adds the user's edit of the commit at index `at`. Their earlier words for that commit become part of it.
fn note_edit<'a>(all: &mut Vec<UsersWords<'a>>, at: usize, before: &'a str, edited: &'a PlannedCommit) {
    let earlier: Vec<_> = all.extract_if(.., |words| words.place == Some(at)).collect();
    let (title, body) = (subject(&edited.message), body_of(&edited.message));
    let owns_subject = title != subject(before) || earlier.iter().any(|words| words.subject.is_some());
    let owns_body = body != body_of(before) || earlier.iter().any(|words| words.body.is_some());
    all.push(UsersWords {
        subject: owns_subject.then_some(title),
        body: owns_body.then_some(body),
        edited,
        known_subjects: earlier
            .into_iter()
            .flat_map(|words| words.known_subjects)
            .chain([subject(before), title])
            .collect(),
        place: Some(at),
    });
}

/// Follows each edit through all the revisions after it.
fn pending(record: &Record) -> Vec<UsersWords<'_>> {
    let mut all: Vec<UsersWords> = Vec::new();
    for (previous, revision) in record.revisions.iter().zip(record.revisions.iter().skip(1)) {
        if revision.plan.reworded_by_user {
            let pairs = previous.plan.commits.iter().zip(&revision.plan.commits).enumerate();
            for (at, (old, new)) in pairs.filter(|(_, (old, new))| old.message != new.message) {
                note_edit(&mut all, at, &old.message, new);
            }
        } else {
            all.retain_mut(|words| words.follow(&revision.plan));
        }
        all.retain(|words| words.place.is_none_or(|at| at >= revision.landed.len()));
    }
    all
}

/// Puts the user's words into a new plan. Where two of their commits become one, the second's words are added at the end.
pub fn carry_over(record: &Record, draft: &Draft, commits: &mut [PlannedCommit]) {
    let heirs: Vec<_> = pending(record).into_iter().filter_map(|words| Some((words.heir(commits)?, words))).collect();
    let (mut titled, mut served) = (HashSet::new(), HashSet::new());
    for (at, words) in heirs.into_iter().filter(|(at, _)| !draft.commits[*at].overrides_users_message) {
        let commit = &mut commits[at];
        // The model's body stays beside the user's when it is about other files too.
        let is_same_commit = served.insert(at) && paths_of(commit).is_subset(&paths_of(words.edited));
        let message = &mut commit.message;
        if let Some(title) = words.subject {
            if titled.insert(at) {
                message.replace_range(..subject(message).len(), title);
            } else if !has_line(message, title) {
                *message += &format!("\n\n{title}");
            }
        }
        if let Some(body) = words.body.filter(|body| !has_body(message, body)) {
            let kept = if is_same_commit { subject(message) } else { message.as_str() };
            *message = format!("{kept}\n\n{body}").trim_end().to_owned();
        }
    }
}

/// For the model, which would otherwise know only the subjects. Empty when the user has edited nothing.
pub fn report(record: &Record) -> String {
    let Some(newest) = record.revisions.last() else { return String::new() };
    let places: BTreeSet<_> = pending(record).iter().filter_map(|words| words.place).collect();
    let describe = |at: usize| {
        format!(
            "\nThe user edited commit {}'s message. It is kept in later revisions, unless they ask for another \
             and you set overrides_users_message:\n    {}",
            at + 1,
            newest.plan.commits[at].message.replace('\n', "\n    ")
        )
    };
    places.into_iter().map(describe).collect()
}
