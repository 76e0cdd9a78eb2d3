//! A rule as it stands in the editor, and a disk on which it is saved already. The gate and the loaders then judge
//! it as they would the file.

use super::edit::{RuleTarget, malformed};
use crate::{
    failure::Result,
    files::{
        disk::{Disk, Excerpt, Listing, LiveDisk, Node, Stamp, Text},
        text::{self, Fault},
    },
    rules::{RuleForm, config::MAX_CAP_BYTES},
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Deserialize, JsonSchema)]
pub struct EditedRule {
    /// As the list has it. The file need not exist.
    pub path: String,
    /// The whole file, as it was opened or typed.
    text: String,
    /// What was typed into the fields of the form of `text`, by their keys.
    #[serde(default)]
    fields: BTreeMap<String, String>,
    body: Option<String>,
}

impl EditedRule {
    /// The file as it would be saved.
    pub fn text_for(&self, target: &RuleTarget) -> Result<String> {
        let text = text::normalise(self.text.clone());
        let text = RuleForm::apply(&text, target.dialect, &self.fields, self.body.as_deref());
        let text = text.map_err(malformed(&target.path))?;
        text::within(&text, MAX_CAP_BYTES).map_err(|fault| fault.at(&target.path))?;
        Ok(text)
    }
}

pub struct DraftDisk {
    live: LiveDisk,
    /// With no link in it.
    file: PathBuf,
    text: Arc<Text>,
}

impl DraftDisk {
    pub fn new(target: &RuleTarget, text: String) -> Self {
        Self { live: LiveDisk::default(), file: target.real.clone(), text: Arc::new(Text::new(text)) }
    }
}

impl Disk for DraftDisk {
    fn inspect(&self, path: &Path) -> Result<Node, Fault> {
        match self.live.inspect(path) {
            _ if path == self.file => Ok(Node::File(Stamp::default())),
            Err(Fault::Missing) if self.file.starts_with(path) => Ok(Node::Folder(Stamp::default())),
            found => found,
        }
    }

    fn stored_name(&self, path: &Path) -> Option<String> {
        self.live.stored_name(path)
    }

    fn read(&self, path: &Path, stamp: Stamp, cap: u64) -> Result<Arc<Text>, Fault> {
        if path != self.file {
            return self.live.read(path, stamp, cap);
        }
        text::within(&self.text.content, cap)?;
        Ok(self.text.clone())
    }

    fn excerpt(&self, path: &Path, stamp: Stamp, excerpt: &Excerpt) -> Result<Arc<Text>, Fault> {
        if path != self.file {
            return self.live.excerpt(path, stamp, excerpt);
        }
        Ok(Arc::new(excerpt.of(self.text.content.as_bytes())))
    }

    fn list(&self, path: &Path, stamp: Stamp) -> Result<Arc<Listing>, Fault> {
        let Some(name) = self.file.strip_prefix(path).ok().and_then(|below| below.iter().next()?.to_str()) else {
            return self.live.list(path, stamp);
        };
        let saved = if stamp == Stamp::default() { Arc::default() } else { self.live.list(path, stamp)? };
        if saved.contains(name) {
            return Ok(saved);
        }
        let (folders, links, files) = (saved.folders.clone(), saved.links.clone(), saved.files.clone());
        let mut listing = Listing { folders, links, files, non_unicode: saved.non_unicode };
        let names = if self.file.parent() == Some(path) { &mut listing.files } else { &mut listing.folders };
        names.push(name.to_owned());
        names.sort_unstable();
        Ok(Arc::new(listing))
    }
}
