//! A value that the shim only hands back. On the wire it is a string, and its content is no part of the protocol.

use crate::message::{Language, schema_of_string};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

#[derive(Debug, Clone, Default)]
pub struct Opaque<T>(pub T);

impl<T: Serialize> Serialize for Opaque<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // It comes back in later requests, whatever their language.
        let json = Language::English.apply(|| serde_json::to_string(&self.0));
        serializer.serialize_str(&json.map_err(serde::ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Opaque<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl<T> JsonSchema for Opaque<T> {
    schema_of_string!();
}
