//! Every public method of version 0.1.0 still takes the request that it took then, and its result has lost nothing.
//!
//! The sample's first line holds the files to start with. Each other line holds a request, and the shape of the result
//! that version 0.1.0 gave. `ROOT` is the scratch folder.

use crate::{support::Scratch, system};
use serde_json::Value;
use std::process::Command;

const SAMPLE: &str = include_str!("../../../tests/formats/requests-v1.jsonl");

fn is_public(method: &str) -> bool {
    method.starts_with("sidecar/") || ["rpc.discover", "inject/step", "inject/explain"].contains(&method)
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
fn every_public_method_answers_as_it_did() {
    let disk = Scratch::new();
    let sample = SAMPLE.replace("ROOT", &system::slashed(&disk.root));
    let mut lines = sample.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    for (path, text) in lines.next().unwrap()["files"].as_object().unwrap() {
        disk.write(path, text.as_str().unwrap());
    }
    let git = Command::new("git").args(["init", "-qb", "main", "--template="]).arg(disk.path("project")).status();
    assert!(git.unwrap().success());

    let requests: Vec<_> = lines.filter(|line| is_public(line["method"].as_str().unwrap())).collect();
    assert_eq!(requests.len(), 5);
    let mut sidecar = disk.serve();
    for request in requests {
        let method = request["method"].as_str().unwrap();
        let result = sidecar.call(method, request["params"].clone());
        assert_eq!(first_loss(&request["result"], &result, method), None);
    }
}
