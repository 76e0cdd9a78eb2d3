//! Reading a recording's calls, each with the files as it found them.

use super::{
    findings::{DiskFindings, LoadedFindings},
    lines::Input,
};
use crate::{
    failure::Result,
    files::{
        disk::{Listing, Text},
        paths::UserFolders,
    },
    message::Message,
};
use serde::Deserialize;
use serde_json::Value;
use std::{collections::HashMap, sync::Arc};

pub struct RecordedCall {
    pub line: usize,
    pub method: String,
    pub params: Value,
    pub answer: Value,
    pub places: UserFolders,
    pub findings: LoadedFindings,
    pub wording: Option<u64>,
}

/// A text, a listing or a call.
#[derive(Deserialize)]
struct RecordedLine {
    #[serde(default)]
    digest: String,
    text: Option<String>,
    listing: Option<Listing>,
    #[serde(default)]
    method: String,
    #[serde(default)]
    params: Value,
    #[serde(default)]
    answer: Value,
    places: Option<UserFolders>,
    #[serde(default)]
    disk: DiskFindings,
    wording: Option<u64>,
}

#[derive(Deserialize)]
struct Needs {
    #[serde(default)]
    disk: DiskFindings,
}

/// Gives how many calls of other features there were.
pub fn each_call(
    input: &Input,
    warnings: &mut Vec<Message>,
    mut use_call: impl FnMut(RecordedCall) -> Result<(), String>,
) -> Result<usize> {
    // A first pass, so that each version of a file is held only until its last use.
    let mut last_use = HashMap::new();
    input.each_line(&mut Vec::new(), |number, line| {
        let needs: Needs = serde_json::from_slice(line).map_err(|error| error.to_string())?;
        last_use.extend(needs.disk.digests().map(|digest| (digest, number)));
        Ok(())
    })?;

    let (mut texts, mut listings, mut others) = (HashMap::new(), HashMap::new(), 0);
    input.each_line(warnings, |number, line| {
        let RecordedLine { digest, text, listing, method, params, answer, places, disk, wording } =
            serde_json::from_slice(line).map_err(|error| error.to_string())?;
        if let Some(content) = text {
            texts.insert(digest, Arc::new(Text::new(content)));
        } else if let Some(listing) = listing {
            listings.insert(digest, Arc::new(listing));
        } else if places.is_none() && answer.is_null() {
            others += 1;
        } else {
            let findings = disk.convert(|digest| texts.get(&digest).cloned(), |digest| listings.get(&digest).cloned());
            let is_needed = |digest: &String| last_use.get(digest).is_some_and(|&last| last > number);
            texts.retain(|digest, _| is_needed(digest));
            listings.retain(|digest, _| is_needed(digest));
            let findings = findings.ok_or("the recording lacks a file that this call read")?;
            let places = places.ok_or("the call does not name the user's folders")?;
            use_call(RecordedCall { line: number, method, params, answer, places, findings, wording })?;
        }
        Ok(())
    })?;
    Ok(others)
}
