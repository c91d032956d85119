//! The expressions of one request, or the legacy parameters that stand for them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{json::Json, legacy, values::Values};
use crate::dynamo::{
    Error, Name,
    syntax::{Action, Expr, Path, Placeholders},
};

/// An expression parameter, and the legacy parameter that it replaced.
pub type Parameter = (&'static str, &'static str);

pub const PROJECTION: Parameter = ("ProjectionExpression", "AttributesToGet");
pub const CONDITION: Parameter = ("ConditionExpression", "Expected");
pub const UPDATE: Parameter = ("UpdateExpression", "AttributeUpdates");
pub const KEY_CONDITION: Parameter = ("KeyConditionExpression", "KeyConditions");
pub const QUERY_FILTER: Parameter = ("FilterExpression", "QueryFilter");
pub const SCAN_FILTER: Parameter = ("FilterExpression", "ScanFilter");

#[derive(Default)]
pub struct Expressions {
    pub key_condition: Option<Expr>,
    /// The condition of a write, or the filter of a read.
    pub condition: Option<Expr>,
    pub actions: Vec<Action>,
    pub projection: Option<Vec<Path>>,
}

impl Expressions {
    /// Reads those that the operation takes.
    pub fn read(input: Json, taken: &[Parameter], values: &mut Values) -> Result<Self, Error> {
        let given = |name: &&'static str| input.get(name).is_given();
        let modern = taken.iter().map(|(name, _)| *name).filter(given);
        let mut older =
            taken.iter().map(|(_, name)| *name).chain(["ConditionalOperator"]).filter(given);
        if modern.clone().next().is_none() {
            if let Some(unused) =
                ["ExpressionAttributeNames", "ExpressionAttributeValues"].into_iter().find(given)
            {
                return Err(Error::validation(format!(
                    "{unused} can only be specified when using expressions"
                )));
            }
            return older
                .next()
                .map_or_else(|| Ok(Self::default()), |_| legacy::read(input, taken, values));
        } else if older.clone().next().is_some() {
            return Err(Error::validation(format!(
                "Can not use both expression and non-expression parameters in the same request: Non-expression parameters: {{{}}} Expression parameters: {{{}}}",
                older.join(", "),
                modern.format(", ")
            )));
        }
        let placeholders = placeholders(input, values)?;
        let mut read = Self::default();
        for &parameter @ (name, _) in taken {
            let Some(text) = input.get(name).text() else { continue };
            match parameter {
                PROJECTION => read.projection = Some(placeholders.projection(text)?),
                UPDATE => read.actions = placeholders.update(text)?,
                KEY_CONDITION => read.key_condition = Some(placeholders.condition(name, text)?),
                _ => read.condition = Some(placeholders.condition(name, text)?),
            }
        }
        placeholders.finish().map(|()| read)
    }
}

fn placeholders(input: Json, values: &mut Values) -> Result<Placeholders, Error> {
    let name =
        |(key, name): (&str, Json)| (key.to_owned(), Name::from(name.text().unwrap_or_default()));
    let names = input
        .get("ExpressionAttributeNames")
        .given()
        .map(|names| names.entries().map(name).collect());
    let mut value = |(key, value): (&str, Json)| match values.value(value) {
        Ok(value) => Ok((key.to_owned(), value)),
        Err(error) if values.older_wording => {
            let message =
                format!("ExpressionAttributeValues contains invalid value: {error} for key {key}");
            Err(Error { message, ..error })
        }
        Err(error) => Err(error),
    };
    let given = input.get("ExpressionAttributeValues").given();
    let values =
        given.map(|given| given.entries().map(&mut value).collect::<Result<BTreeMap<_, _>, _>>());
    Placeholders::new(names, values.transpose()?)
}
