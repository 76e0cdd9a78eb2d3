//! Writing a recording. docs/replay.md describes the format.

use super::{
    findings::{FrozenDisk, LoadedFindings},
    format::{FORMAT, VERSION, WORDING},
    lines::{self, InputKind},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::Disk, paths::UserFolders, text},
    gate,
};
use serde::Serialize;
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File, OpenOptions},
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

/// How a line that holds a text or a listing starts, so that its digest can be found without parsing it.
const CONTENT_START: &str = r#"{"digest":""#;

pub struct Recorder {
    path: PathBuf,
    writer: Mutex<Writer>,
}

struct Writer {
    file: File,
    /// How far the file's digests are known. Another sidecar may have written past it.
    scanned: u64,
    digests: HashSet<String>,
    has_failed: bool,
}

impl Recorder {
    /// Continues a recording or starts one. Any other file is left alone.
    pub fn open(path: &Path) -> Result<Self> {
        let failure = || Failure::io("record into", path);
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(text::Fault::NotRegular.at(path));
        }
        let mut options = OpenOptions::new();
        options.read(true).append(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.open(path).map_err(failure())?;
        file.lock().map_err(failure())?;
        if file.metadata().map_err(failure())?.len() == 0 {
            let header = json!({ "format": FORMAT, "version": VERSION, "sidecar": crate::VERSION, "paths": std::env::consts::FAMILY });
            file.write_all(format!("{header}\n").as_bytes()).map_err(failure())?;
        } else if lines::first_line(&file).and_then(|line| InputKind::of(&line).ok()) != Some(InputKind::Recording) {
            let message = format!("{} is not a recording of version {VERSION}, so it is left alone", path.display());
            return Err(Failure::new(ErrorCode::NotARecording, message));
        }
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600)).map_err(failure())?;
        unlock(&file);
        let writer = Writer { file, scanned: 0, digests: HashSet::new(), has_failed: false };
        Ok(Self { path: path.to_owned(), writer: Mutex::new(writer) })
    }

    /// For another feature's call, whose params and answer may hold secrets.
    pub fn mention(&self, method: &str) {
        self.write(BTreeMap::new(), &json!({ "method": method }));
    }

    /// Answers an injector request from `disk`, and records it with what it found there.
    pub fn call<R: Serialize>(
        &self,
        method: &str,
        params: &str,
        places: &UserFolders,
        disk: &dyn Disk,
        answer: impl FnOnce(&dyn Disk) -> Result<R>,
    ) -> Result<R> {
        let frozen = FrozenDisk::new(LoadedFindings::default(), Some(disk));
        let outcome = answer(&frozen);
        let (mut texts, mut listings) = (Vec::new(), Vec::new());
        let findings = frozen.into_findings().convert(
            |text| {
                texts.push(text.clone());
                Some(text.digest.clone())
            },
            |listing| {
                // No text holds a NUL, so none can share this digest.
                let digest = text::digest(format!("\0{}", json!(*listing)));
                listings.push((digest.clone(), listing));
                Some(digest)
            },
        );
        let mut contents: BTreeMap<&str, LazyLine> = BTreeMap::new();
        for text in &texts {
            contents.insert(&text.digest, Box::new(|| json!({ "digest": text.digest, "text": text.content })));
        }
        for (digest, listing) in &listings {
            contents.insert(digest, Box::new(move || json!({ "digest": digest, "listing": **listing })));
        }
        let params = gate::without_private(serde_json::from_str(params).unwrap_or_default());
        let places = serde_json::to_value(places).unwrap_or_default();
        let call = json!({ "method": method, "params": params, "answer": as_recorded(&outcome), "places": places, "disk": findings, "wording": WORDING });
        self.write(contents, &call);
        outcome
    }

    fn write(&self, contents: BTreeMap<&str, LazyLine>, call: &Value) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let written = writer.file.lock().and_then(|()| writer.append(contents, call));
        unlock(&writer.file);
        if let Err(error) = written
            && !std::mem::replace(&mut writer.has_failed, true)
        {
            tracing::error!("the recording {} is missing calls: {error}", self.path.display());
        }
    }
}

/// Nothing is lost if this fails. Under Wine it reports a failure although it has worked.
fn unlock(file: &File) {
    let _ = file.unlock();
}

/// Builds a line, which is done only if the recording does not have it yet.
type LazyLine<'a> = Box<dyn Fn() -> Value + 'a>;

/// An answer as a recording holds it.
pub fn as_recorded<R: Serialize>(outcome: &Result<R>) -> Value {
    match outcome.as_ref().map(serde_json::to_value) {
        Ok(Ok(result)) => json!({ "result": gate::without_private(result) }),
        Ok(Err(error)) => json!({ "error": { "code": "internal", "message": error.to_string() } }),
        Err(failure) => json!({ "error": { "code": failure.code, "message": failure.to_string() } }),
    }
}

impl Writer {
    fn append(&mut self, contents: BTreeMap<&str, LazyLine>, call: &Value) -> io::Result<()> {
        let is_torn = self.catch_up()?;
        let mut text = String::from(if is_torn { "\n" } else { "" });
        for (_, line) in contents.iter().filter(|(digest, _)| !self.digests.contains(**digest)) {
            text += &format!("{}\n", line());
        }
        self.file.write_all(format!("{text}{call}\n").as_bytes())
    }

    /// Learns the digests that were written since the last look. Gives whether the file ends in the middle of a line.
    fn catch_up(&mut self) -> io::Result<bool> {
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(self.scanned))?;
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 {
            if !line.ends_with(b"\n") {
                return Ok(true);
            }
            self.scanned += line.len() as u64;
            // A writer that was killed leaves half a line, which the next writer ends. So the line must be parsed.
            let is_whole = || serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_ok();
            if let Some(rest) = line.strip_prefix(CONTENT_START.as_bytes()).filter(|_| is_whole()) {
                let digest = rest.split(|&byte| byte == b'"').next().unwrap_or_default();
                self.digests.insert(String::from_utf8_lossy(digest).into_owned());
            }
            line.clear();
        }
        Ok(false)
    }
}
