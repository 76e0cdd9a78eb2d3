//! Opening a recording or a session log, compressed or not, and reading it a line at a time.

mod frames;

use super::format;
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text::Fault,
    library_errors, message,
    message::Message,
};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;
use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

const LOG_VERSION: u64 = 4;
/// A recorded call holds a request of up to 64 MiB, and its answer.
const MAX_LINE_BYTES: u64 = 128 << 20;
/// Parsed, a value takes up to a hundred times the two bytes that it can be written in.
const MAX_LINE_VALUES: usize = 2_000_000;
const MAX_HEADER_BYTES: u64 = 64 << 10;
const MAX_TOLD_LINES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    Recording,
    SessionLog,
}

pub struct Input {
    pub path: PathBuf,
    pub kind: InputKind,
    pub header: Value,
}

impl InputKind {
    pub(super) fn of(header: &Value) -> Result<Self, Message> {
        let (kind, name, known) = match header {
            _ if header["format"] == format::FORMAT => (Self::Recording, "recording", format::VERSION),
            _ if header["type"] == "session" => (Self::SessionLog, "dsh session log", LOG_VERSION),
            _ => {
                return Err(message!(
                    "neither a recording nor a dsh session log",
                    "既不是录制文件，也不是 dsh 的会话日志"
                ));
            }
        };
        if header["version"] != known {
            return Err(message!(
                "a {name} of version {found}; this sidecar reads version {known}",
                "格式版本为 {found}，而此 sidecar 只能读取版本 {known}",
                found = header["version"]
            ));
        }
        match header["paths"].as_str().filter(|family| *family != std::env::consts::FAMILY) {
            Some(family) => Err(message!(
                "recorded with {family} paths, which this system reads differently",
                "录制时使用的是 {family} 路径，此系统对它的理解不同"
            )),
            None => Ok(kind),
        }
    }
}

pub(super) fn first_line(from: impl Read) -> Option<Value> {
    let mut line = Vec::new();
    BufReader::new(from.take(MAX_HEADER_BYTES)).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

/// The named files, and the session logs below the named folders. Only a named file can be refused.
pub fn gather(paths: &[PathBuf], warnings: &mut Vec<Message>) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(Input::open(path)?);
            continue;
        }
        let before = (inputs.len(), warnings.len());
        logs_below(path, &mut inputs, warnings);
        if inputs.len() == before.0 {
            let causes: String = warnings[before.1..].iter().map(|cause| format!("\n{cause}")).collect();
            let message = format!("{} holds no usable session.v{LOG_VERSION}.jsonl(.zstd){causes}", path.display());
            return Err(Failure::new(ErrorCode::Replay, message));
        }
    }
    Ok(inputs)
}

/// The logs of every session that dsh has stored, in any folder.
pub fn all_session_logs(dsh_home: &Path, warnings: &mut Vec<Message>) -> Vec<Input> {
    let (folder, mut logs) = (dsh_home.join("sessions"), Vec::new());
    if folder.is_dir() {
        logs_below(&folder, &mut logs, warnings);
    }
    logs.retain(|log| log.kind == InputKind::SessionLog);
    logs
}

fn logs_below(folder: &Path, inputs: &mut Vec<Input>, warnings: &mut Vec<Message>) {
    let mut entries: Vec<_> = match fs::read_dir(folder).and_then(Iterator::collect) {
        Ok(entries) => entries,
        Err(error) => {
            return warnings.push(message!(
                "passed over {folder}: {error}",
                "已跳过 {folder}：{error}",
                folder = folder.display(),
                error = library_errors::io(&error)
            ));
        }
    };
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut seen = None;
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let plain = name.trim_end_matches(".zstd").trim_end_matches(".zst");
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            logs_below(&entry.path(), inputs, warnings);
        } else if plain.ends_with(".jsonl") && seen.as_deref() != Some(plain) {
            // An unpacked copy beside its original is the same session.
            match Input::open(&entry.path()) {
                Ok(input) => {
                    seen = Some(plain.to_owned());
                    inputs.push(input);
                }
                Err(failure) => warnings.push(message!("passed over {failure}", "已跳过 {failure}")),
            }
        }
    }
}

fn decoded(path: &Path) -> io::Result<impl Read + use<>> {
    let mut file = BufReader::new(File::open(path)?);
    let bytes: Box<dyn Read> =
        if file.fill_buf()?.starts_with(&frames::MAGIC) { Box::new(frames::Frames::new(file)) } else { Box::new(file) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

impl Input {
    fn open(path: &Path) -> Result<Self> {
        let is_regular = fs::metadata(path).map_err(|error| Fault::from(error).at(path))?.is_file();
        if !is_regular {
            return Err(Fault::NotRegular.at(path));
        }
        let start = BufReader::new(decoded(path).map_err(Failure::io("read", path))?.take(MAX_HEADER_BYTES));
        let first = start.split(b'\n').map_while(Result::ok).find(|line| !line.trim_ascii().is_empty());
        let header = first.and_then(|line| serde_json::from_slice(&line).ok()).unwrap_or_default();
        let kind = InputKind::of(&header).map_err(|cause| {
            Failure::new(ErrorCode::Replay, message!("{path}: {cause}", "{path}：{cause}", path = path.display()))
        })?;
        Ok(Self { path: path.to_owned(), kind, header })
    }

    /// Gives `use_line` each line after the header, with its number. A line that it cannot use is reported and passed.
    pub fn each_line(
        &self,
        warnings: &mut Vec<Message>,
        mut use_line: impl FnMut(usize, &[u8]) -> Result<(), String>,
    ) -> Result<()> {
        let name = self.path.display();
        let mut reader =
            BufReader::with_capacity(64 << 10, decoded(&self.path).map_err(Failure::io("read", &self.path))?);
        let (mut line, mut is_past_header, mut damaged) = (Vec::new(), false, 0);
        for number in 1.. {
            line.clear();
            match reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
                Ok(0) => break,
                Ok(length) if length as u64 > MAX_LINE_BYTES => {
                    let message = message!(
                        "{name}: line {number} is over the limit of {limit} MiB",
                        "{name}：第 {number} 行超过了 {limit} MiB 的上限",
                        limit = MAX_LINE_BYTES >> 20
                    );
                    return Err(Failure::new(ErrorCode::TooLarge, message));
                }
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    damaged += 1;
                    if damaged <= MAX_TOLD_LINES {
                        warnings.push(message!("{name}: a frame is torn or damaged at line {number}; its lines are lost, and the rest is used", "{name}：第 {number} 行处的数据帧不完整或已损坏；其中的行已丢失，其余照常使用"));
                    }
                    continue;
                }
                Err(error) => return Err(Failure::io("read", &self.path)(error)),
            }
            if line.trim_ascii().is_empty() || !std::mem::replace(&mut is_past_header, true) {
                continue;
            }
            let Err(cause) = check_value_count(&line).and_then(|()| use_line(number, &line)) else { continue };
            damaged += 1;
            if !line.ends_with(b"\n") {
                warnings.push(message!(
                    "{name}: the last line, {number}, is torn; the lines before it are used",
                    "{name}：最后一行（第 {number} 行）不完整；之前的行照常使用"
                ));
            } else if damaged <= MAX_TOLD_LINES {
                warnings.push(message!(
                    "{name}: line {number} is torn or damaged, and passed over: {cause}",
                    "{name}：第 {number} 行不完整或已损坏，已跳过（原文：“{cause}”）"
                ));
            }
        }
        if damaged > MAX_TOLD_LINES {
            warnings.push(message!(
                "{name}: {damaged} lines or frames in all are passed over",
                "{name}：共跳过 {damaged} 个行或数据帧"
            ));
        }
        Ok(())
    }
}

fn check_value_count(line: &[u8]) -> Result<(), String> {
    if line.len() <= MAX_LINE_VALUES {
        return Ok(());
    }
    let (mut values, mut in_string) = (0, false);
    let mut bytes = line.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' | b'{' | b':' if !in_string => values += 1,
            _ => {}
        }
        if values > MAX_LINE_VALUES {
            return Err(format!("it holds more than the limit of {MAX_LINE_VALUES} JSON values"));
        }
    }
    Ok(())
}
