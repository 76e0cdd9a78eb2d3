//! Every method of version 0.1.0 still takes the request that it took then, and its result has lost nothing.
//!
//! The sample's first line holds the files to start with. Each other line holds a request, and the shape of the result
//! that version 0.1.0 gave. `ROOT` is the scratch folder, and `{{METHOD POINTER}}` a part of that method's last result.

use crate::{support::Scratch, system};
use serde_json::Value;
use std::{collections::HashMap, process::Command};

const SAMPLE: &str = include_str!("../../../tests/formats/requests-v1.jsonl");

fn fill_in(params: &mut Value, results: &HashMap<String, Value>) {
    match params {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, results)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in(field, results)),
        Value::String(text) => {
            if let Some((method, pointer)) = text.strip_prefix("{{").and_then(|rest| rest.split_once(' ')) {
                let found = results.get(method).and_then(|result| result.pointer(pointer.trim_end_matches('}')));
                *params = found.cloned().unwrap_or_default();
            }
        }
        _ => {}
    }
}

/// The first place where `value` lacks something that `shape` has.
fn first_loss(shape: &Value, value: &Value, at: &str) -> Option<String> {
    let fits = match (shape, value) {
        (Value::Object(fields), Value::Object(_)) => {
            return fields.iter().find_map(|(key, field)| first_loss(field, &value[key], &format!("{at}.{key}")));
        }
        (Value::Array(shapes), Value::Array(_)) => return first_loss(shapes.first()?, &value[0], &format!("{at}[0]")),
        (_, Value::String(_)) => shape == "string",
        (_, Value::Number(_)) => shape == "number",
        (_, Value::Bool(_)) => shape == "boolean",
        _ => false,
    };
    (!fits).then(|| format!("{at} was {shape} and is {value}"))
}

#[test]
fn every_released_method_answers_as_it_did() {
    let disk = Scratch::new();
    let sample = SAMPLE.replace("ROOT", &system::slashed(&disk.root));
    let mut lines = sample.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    for (path, text) in lines.next().unwrap()["files"].as_object().unwrap() {
        disk.write(path, text.as_str().unwrap());
    }
    system::make_executable(&disk.path("tool/bin/python"));
    let git = Command::new("git").args(["init", "-qb", "main", "--template="]).arg(disk.path("project")).status();
    assert!(git.unwrap().success());

    let (mut sidecar, mut results, mut losses) = (disk.serve(), HashMap::new(), Vec::new());
    for mut line in lines {
        let method = line["method"].as_str().unwrap().to_owned();
        fill_in(&mut line["params"], &results);
        match sidecar.try_call(&method, line["params"].take()) {
            Ok(result) => {
                losses.extend(first_loss(&line["result"], &result, &method));
                results.insert(method, result);
            }
            Err(error) => losses.push(format!("{method} is refused: {error}")),
        }
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
    assert_eq!(results.len(), 63);
}
