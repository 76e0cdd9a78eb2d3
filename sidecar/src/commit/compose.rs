//! The tree that results from any choice of parts. It writes objects, and neither the index, a file nor a ref.

use super::{
    diff::{self, Entry},
    git::Oid,
    index::Edits,
    snapshot::{Change, Snapshot},
};
use crate::failure::{Failure, Result};
use std::{collections::HashMap, fs};

/// For each change, whether each of its parts is in.
pub type ChosenParts = Vec<Vec<bool>>;

/// What is at each path that some change touches.
type Layout<'a> = HashMap<&'a [u8], Option<Entry>>;

/// A content that is in no tree yet: a file as the index has it, with the staged hunks that are not chosen taken back
/// and the chosen unstaged ones put in. The plan's order rules keep those two sets apart.
type Recipe = Vec<(usize, Vec<bool>)>;

pub struct Composer<'a> {
    snapshot: &'a Snapshot<'a>,
    /// What the snapshot's index holds now.
    current: Layout<'a>,
    written: HashMap<Recipe, Oid>,
}

impl<'a> Composer<'a> {
    /// Takes over the snapshot's index, so a snapshot serves one composer.
    pub fn new(snapshot: &'a Snapshot<'a>) -> Self {
        let everything = snapshot.changes.iter().map(|change| vec![true; change.parts()]).collect();
        let mut composer = Self { snapshot, current: Layout::new(), written: HashMap::new() };
        composer.current = composer.layout(&everything);
        composer
    }

    pub fn tree(&mut self, choice: &ChosenParts) -> Result<Oid> {
        let recipes = (0..choice.len()).filter_map(|index| self.recipe(choice, index));
        self.write(recipes.filter(|recipe| !self.written.contains_key(recipe)).collect())?;
        let wanted = self.layout(choice);
        let mut edits = Edits::default();
        for (path, entry) in wanted.iter().filter(|(path, entry)| self.current[**path] != **entry) {
            match entry {
                Some(entry) => edits.put(entry),
                None => edits.remove(path, &self.snapshot.head_tree),
            }
        }
        self.snapshot.index.apply(&edits)?;
        self.current = wanted;
        self.snapshot.index.tree()
    }

    /// `None` when the change is left out, or leads to a content that git has already.
    fn recipe(&self, choice: &ChosenParts, index: usize) -> Option<Recipe> {
        let change = &self.snapshot.changes[index];
        let staged_below = change.other_layer.filter(|_| !change.staged);
        let layers = || staged_below.into_iter().chain([index]);
        let is_partial = choice[index].contains(&true) && layers().any(|layer| choice[layer].contains(&false));
        is_partial.then(|| layers().map(|layer| (layer, choice[layer].clone())).collect())
    }

    fn layout(&self, choice: &ChosenParts) -> Layout<'a> {
        let mut layout = Layout::new();
        for (index, Change { file, .. }) in self.snapshot.changes.iter().enumerate() {
            // Start from what HEAD has, unless a staged change has already set this path.
            if let Some(old) = &file.old {
                layout.entry(&old.path).or_insert_with(|| Some(old.clone()));
            }
            if let Some(new) = &file.new {
                layout.entry(&new.path).or_insert(None);
            }
            if !choice[index].contains(&true) {
                continue;
            }
            layout.extend(file.old.iter().map(|old| (&old.path[..], None)));
            if let Some(new) = &file.new {
                let oid = self.recipe(choice, index).map_or(&new.oid, |recipe| &self.written[&recipe]).clone();
                layout.insert(&new.path, Some(Entry { oid, ..new.clone() }));
            }
        }
        layout
    }

    /// All at once, so that many split files start no more processes than one.
    fn write(&mut self, recipes: Vec<Recipe>) -> Result<()> {
        if recipes.is_empty() {
            return Ok(());
        }
        let Snapshot { repo, changes, scratch, .. } = self.snapshot;
        let sides = recipes.iter().flatten().flat_map(|(index, _)| changes[*index].file.entries());
        let mut blobs = HashMap::new();
        repo.read_blobs(&sides.map(|entry| entry.oid.as_str()).collect(), |id, content| {
            blobs.insert(id, content.to_vec());
        })?;

        let mut list = Vec::new();
        for (number, recipe) in recipes.iter().enumerate() {
            let path = scratch.path().join(number.to_string());
            fs::write(&path, content(recipe, changes, &blobs)).map_err(Failure::io("write", &path))?;
            list.extend([path.as_os_str().as_encoded_bytes(), b"\n"].concat());
        }
        let written = repo.git(&["hash-object", "-w", "--no-filters", "--stdin-paths"]).input(&list).text()?;
        self.written.extend(recipes.into_iter().zip(written.lines().map(str::to_owned)));
        Ok(())
    }
}

fn content(recipe: &Recipe, changes: &[Change], blobs: &HashMap<&str, Vec<u8>>) -> Vec<u8> {
    let lines = |side: &Option<Entry>| Vec::from_iter(side.iter().flat_map(|entry| diff::lines(&blobs[&*entry.oid])));
    let (mut in_index, mut replacements) = (Vec::new(), Vec::new());
    for (index, chosen) in recipe {
        let Change { file, staged, .. } = &changes[*index];
        let (near, far) = if *staged { (&file.new, &file.old) } else { (&file.old, &file.new) };
        let far = lines(far);
        in_index = lines(near);
        for (hunk, _) in file.hunks.iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen != staged) {
            let (from, to) = if *staged { (&hunk.new, &hunk.old) } else { (&hunk.old, &hunk.new) };
            replacements.push((from, far[to.clone()].concat()));
        }
    }
    replacements.sort_by_key(|(range, _)| range.start);
    let (mut content, mut next) = (Vec::new(), 0);
    for (range, replacement) in replacements {
        content.extend(in_index[next..range.start].concat());
        content.extend(replacement);
        next = range.end;
    }
    content.extend(in_index[next..].concat());
    content
}
