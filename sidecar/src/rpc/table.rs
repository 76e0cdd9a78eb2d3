//! The method table: each method's name, params, result and handler, stated once.

use crate::{
    failure::{Failure, Result},
    message::Language,
    process::Cancel,
};
use jsonrpsee::{
    Extensions, RpcModule,
    types::{ErrorCode, ErrorObjectOwned, Params},
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::{RawValue, to_raw_value};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

/// The JSON-RPC code of every [`Failure`]; its own code is in `data.code`.
const FAILURE: i32 = -32000;

/// No params, or no result.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Empty {}

pub(super) struct Signature {
    pub name: &'static str,
    pub summary: &'static str,
    pub params: fn(&mut SchemaGenerator) -> Schema,
    pub result: fn(&mut SchemaGenerator) -> Schema,
}

/// A handler may block. If it takes more than a moment, another thread takes over reading requests.
pub struct Table {
    pub(super) module: RpcModule<()>,
    pub(super) signatures: Vec<Signature>,
    /// Gets the method's name at each call. It applies to the methods that are added after it is set.
    pub(super) on_call: Arc<dyn Fn(&str) + Send + Sync>,
}

pub(super) struct Request<'a> {
    /// As they were sent.
    pub params: &'a str,
    cancel: &'a Cancel,
}

impl Default for Table {
    fn default() -> Self {
        Self { module: RpcModule::new(()), signatures: Vec::new(), on_call: Arc::new(|_| {}) }
    }
}

type Handler = dyn Fn(&str, &Cancel, Language) -> Result<Box<RawValue>, ErrorObjectOwned> + Send + Sync;

impl Table {
    pub fn add<P: DeserializeOwned + JsonSchema, R: Serialize + JsonSchema>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        handler: impl Fn(P) -> Result<R> + Send + Sync + 'static,
    ) {
        self.add_cancellable(name, summary, move |params, _| handler(params));
    }

    /// The token is cancelled by `$/cancelRequest` and by SIGTERM. The handler still answers.
    pub fn add_cancellable<P: DeserializeOwned + JsonSchema, R: Serialize + JsonSchema>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        handler: impl Fn(P, &Cancel) -> Result<R> + Send + Sync + 'static,
    ) {
        self.add_with_request(name, summary, move |params, request| handler(params, request.cancel));
    }

    pub(super) fn add_with_request<P: DeserializeOwned + JsonSchema, R: Serialize + JsonSchema>(
        &mut self,
        name: &'static str,
        summary: &'static str,
        handler: impl Fn(P, Request) -> Result<R> + Send + Sync + 'static,
    ) {
        let (params, result) = (SchemaGenerator::subschema_for::<P>, SchemaGenerator::subschema_for::<R>);
        self.signatures.push(Signature { name, summary, params, result });
        self.register(
            name,
            Box::new(move |params, cancel, language| {
                let result = handler(parse(params)?, Request { params, cancel });
                language.apply(|| {
                    let result = result.map_err(refusal)?;
                    to_raw_value(&result).map_err(|error| standard_error(ErrorCode::InternalError, error))
                })
            }),
        );
    }

    pub(super) fn register(&mut self, name: &'static str, handler: Box<Handler>) {
        let on_call = self.on_call.clone();
        let callback = move |params: Params, _: &(), extensions: &Extensions| {
            on_call(name);
            let cancel = extensions.get::<Cancel>().cloned().unwrap_or_default();
            let language = extensions.get::<Language>().copied().unwrap_or_default();
            let answer = catch_unwind(AssertUnwindSafe(|| handler(params.as_str().unwrap_or("{}"), &cancel, language)));
            answer.unwrap_or_else(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                Err(standard_error(ErrorCode::InternalError, format_args!("{name} panicked: {text}")))
            })
        };
        self.module.register_method(name, callback).expect("each method is listed once");
    }
}

fn parse<P: DeserializeOwned>(params: &str) -> Result<P, ErrorObjectOwned> {
    // Tracking the key's path costs time, so it is done only to word an error.
    serde_json::from_str(params).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(params))
            .map_err(|error| standard_error(ErrorCode::InvalidParams, in_plain_words(&error)))
    })
}

/// A page may show this error, and its reader knows neither Rust's types nor the request's text.
fn in_plain_words(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let position = format!(" at line {} column {}", error.inner().line(), error.inner().column());
    let text = error.to_string().replace(&position, "");
    text.replace("expected u32", &format!("expected a whole number from 0 to {}", u32::MAX))
        .replace("expected u64", "expected a whole number, 0 or more")
}

fn refusal(failure: Failure) -> ErrorObjectOwned {
    let (text, mut data) = (failure.to_string(), serde_json::json!({ "code": failure.code }));
    // The shim may have to tell the model too.
    if text != failure.message.english() {
        data["english"] = failure.message.english().into();
    }
    ErrorObjectOwned::owned(FAILURE, text, Some(data))
}

pub(super) fn standard_error(code: ErrorCode, detail: impl std::fmt::Display) -> ErrorObjectOwned {
    ErrorObjectOwned::owned(code.code(), format!("{}: {detail}", code.message()), None::<()>)
}
