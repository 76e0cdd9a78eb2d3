//! The injector: settings → `sources` (the disk) → `select` → `step`, `hold` or `explain`. See docs/architecture.md.

mod applies;
mod complete;
mod delivered;
pub mod doctor;
pub mod explain;
pub mod frame;
mod hold;
mod inputs;
pub mod instructions;
mod near_copies;
mod nested_instructions;
pub mod requests;
mod select;
pub mod session;
pub mod setup_items;
pub mod situation;
mod skipped;
pub mod step;
mod touches;
mod triggers;
mod update;
mod update_files;
pub mod words;

pub use complete::{InjectCompleteParams, InjectCompleteResult};
pub use near_copies::is_near_copy;

use crate::{
    failure::Result,
    files::{disk::Disk, locate::Locator, paths::UserFolders},
    pattern::glob,
    rules::sources,
};
use delivered::Delivered;
use inputs::Inputs;
use select::Selection;
use session::SessionState;
use situation::Situation;
use std::path::{Path, PathBuf};
use touches::Touches;

/// An answer depends on the request, the user's folders and the disk, and on nothing else.
pub struct Injector {
    places: UserFolders,
    issues_tickets: bool,
}

/// What is due in one situation. Every answer is read off it, so `explain` cannot disagree with a live step.
pub struct Decision<'a> {
    inputs: &'a Inputs<'a>,
    touches: &'a Touches,
    delivered: &'a Delivered<'a>,
    selection: Selection<'a>,
}

impl Injector {
    pub fn new(places: UserFolders) -> Self {
        Self { places, issues_tickets: false }
    }

    /// Lets callers refer to their config and history by a ticket. A recording needs whole requests instead.
    pub fn with_tickets(self) -> Self {
        Self { issues_tickets: true, ..self }
    }

    pub fn places(&self) -> &UserFolders {
        &self.places
    }

    pub fn decide<T>(&self, disk: &dyn Disk, situation: &Situation, read: impl FnOnce(&Decision) -> T) -> Result<T> {
        if !situation.events.is_empty() {
            let mut state = SessionState::default();
            situation.events.iter().for_each(|event| state.apply(event.clone()));
            return self.decide(disk, &state.next_turn(&situation.config, &situation.session), read);
        }
        situation.config.validate()?;
        let locator = Locator::new(disk);
        Ok(decide(&Inputs::new(self, &locator, situation), &[], read))
    }
}

/// `further` are more folders to search for rules, as if a file in each had been touched.
fn decide<T>(inputs: &Inputs, further: &[PathBuf], read: impl FnOnce(&Decision) -> T) -> T {
    decide_on(inputs, Touches::gather(inputs), further, read)
}

fn decide_on<T>(inputs: &Inputs, touches: Touches, further: &[PathBuf], read: impl FnOnce(&Decision) -> T) -> T {
    let delivered = Delivered::new(
        &inputs.situation.history.deliveries,
        inputs.situation.history.block.as_deref().unwrap_or_default(),
    );
    let touched = touches.list.iter().map(|touch| &touch.path).chain(further).map(PathBuf::as_path);
    let rules = delivered.paths().chain(inputs.situation.broken_rules.iter().map(String::as_str));
    let sources = sources::gather(inputs, &inputs.situation.session, touched.chain(rules.map(Path::new)));
    let selection = select::select(inputs, &sources, &touches, &delivered);
    read(&Decision { inputs, touches: &touches, delivered: &delivered, selection })
}
