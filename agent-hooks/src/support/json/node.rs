//! JSON that we write. Keys keep their order, and an absent field is left out, never `null`.

use serde_json::Value;
use std::fmt;

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Value(Value),
    Object(Object),
    Array(Vec<Node>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Object(pub(crate) Vec<(&'static str, Node)>);

impl Object {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with(mut self, key: &'static str, value: impl Into<Node>) -> Self {
        self.0.push((key, value.into()));
        self
    }

    pub(crate) fn maybe(self, key: &'static str, value: Option<impl Into<Node>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    pub(crate) fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub(crate) fn non_empty(self) -> Option<Self> {
        (!self.0.is_empty()).then_some(self)
    }

    /// The object and a newline.
    pub(crate) fn line(&self) -> String {
        format!("{self}\n")
    }

    /// The object and a newline, or nothing if the object is empty.
    pub(crate) fn line_or_nothing(self) -> String {
        self.non_empty()
            .as_ref()
            .map(Self::line)
            .unwrap_or_default()
    }
}

impl Node {
    /// The same JSON, without the order of its keys.
    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Value(value) => value.clone(),
            Self::Object(Object(members)) => members
                .iter()
                .map(|(key, node)| (*key, node.to_value()))
                .collect(),
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
        }
    }
}

impl<T: Into<Value>> From<T> for Node {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}

impl From<Object> for Node {
    fn from(object: Object) -> Self {
        Self::Object(object)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (index, (key, value)) in self.0.iter().enumerate() {
            // Keys are literals of ours, so they need no escaping.
            write!(f, "{}\"{key}\":{value}", if index == 0 { "" } else { "," })?;
        }
        f.write_str("}")
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => write!(f, "{value}"),
            Self::Object(object) => object.fmt(f),
            Self::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
                }
                f.write_str("]")
            }
        }
    }
}
