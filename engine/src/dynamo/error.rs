//! Why DynamoDB refuses a request.

use super::{Capacity, Item, Name};

/// A refusal, with DynamoDB's error type and, where it is known, its wording.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The stored item on which a condition failed.
    pub item: Option<Item>,
    /// Why a transaction was cancelled: one entry for each action, `None` for the blameless.
    pub reasons: Vec<Option<Error>>,
    /// What a failed condition or a cancelled transaction still cost.
    pub capacity: Capacity,
}

/// The error types that clients tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    Validation,
    Serialization,
    UnknownOperation,
    ResourceNotFound,
    ResourceInUse,
    ConditionalCheckFailed,
    TransactionCanceled,
    DuplicateItem,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            item: None,
            reasons: Vec::new(),
            capacity: Capacity::default(),
        }
    }

    pub fn validation(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Validation, message)
    }

    /// The code of each cancellation reason, such as `None` or `ConditionalCheckFailed`.
    pub fn reason_codes(&self) -> impl Iterator<Item = &'static str> {
        self.reasons.iter().map(|reason| match reason.as_ref().map(|reason| reason.kind) {
            None => "None",
            Some(ErrorKind::ConditionalCheckFailed) => "ConditionalCheckFailed",
            Some(_) => "ValidationError",
        })
    }

    /// Names the request parameter, such as `FilterExpression`, that the error is about.
    pub(super) fn within(self, parameter: &str) -> Self {
        Self { message: format!("Invalid {parameter}: {}", self.message), ..self }
    }

    /// A validation error behind the words that DynamoDB opens most of them with.
    pub(super) fn invalid_parameter(detail: impl std::fmt::Display) -> Self {
        Self::validation(format!("One or more parameter values were invalid: {detail}"))
    }
}

impl ErrorKind {
    /// The name on the wire, such as `ValidationException`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Validation => "ValidationException",
            Self::Serialization => "SerializationException",
            Self::UnknownOperation => "UnknownOperationException",
            Self::ResourceNotFound => "ResourceNotFoundException",
            Self::ResourceInUse => "ResourceInUseException",
            Self::ConditionalCheckFailed => "ConditionalCheckFailedException",
            Self::TransactionCanceled => "TransactionCanceledException",
            Self::DuplicateItem => "DuplicateItemException",
        }
    }
}

/// A sentence that lists what a misspelt name could have been.
pub(super) fn known_names<'a>(plural: &str, names: impl Iterator<Item = &'a Name>) -> String {
    const SHOWN: usize = 25;
    let mut names = names.map(|name| &**name);
    let shown = Vec::from_iter(names.by_ref().take(SHOWN)).join(", ");
    match names.next() {
        _ if shown.is_empty() => format!("There are no {plural}"),
        None => format!("The {plural} are: {shown}"),
        Some(_) => format!("The {plural} include: {shown}"),
    }
}
