//! The input of an operation on one table.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

use crate::dynamo::{
    BatchGet, ConditionCheck, Delete, Error, Get, Item, Name, Put, Query, ReturnValues, Scan,
    Segment, Select, Update, Value,
    syntax::{Expr, Path, Placeholders},
};

/// The parameters of every single-table operation, each of which takes those it knows.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Input {
    table_name: Option<Name>,
    index_name: Option<Name>,
    key: Option<Item>,
    keys: Option<Vec<Item>>,
    item: Option<Item>,
    key_condition_expression: Option<String>,
    filter_expression: Option<String>,
    condition_expression: Option<String>,
    update_expression: Option<String>,
    projection_expression: Option<String>,
    expression_attribute_names: Option<BTreeMap<String, Name>>,
    expression_attribute_values: Option<BTreeMap<String, Value>>,
    select: Option<Select>,
    limit: Option<u32>,
    exclusive_start_key: Option<Item>,
    scan_index_forward: Option<bool>,
    consistent_read: Option<bool>,
    segment: Option<u32>,
    total_segments: Option<u32>,
    return_values: Option<ReturnValues>,
    // The parameters that came before expressions are read only to be refused, never ignored.
    attributes_to_get: Option<IgnoredAny>,
    attribute_updates: Option<IgnoredAny>,
    conditional_operator: Option<IgnoredAny>,
    expected: Option<IgnoredAny>,
    key_conditions: Option<IgnoredAny>,
    query_filter: Option<IgnoredAny>,
    scan_filter: Option<IgnoredAny>,
}

impl Input {
    pub fn read<T>(
        mut self,
        request: impl FnOnce(&Self, &Placeholders) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.refuse_legacy()?;
        let placeholders = Placeholders::new(
            self.expression_attribute_names.take(),
            self.expression_attribute_values.take(),
        )?;
        let request = request(&self, &placeholders)?;
        placeholders.finish().map(|()| request)
    }

    pub fn get(&self, placeholders: &Placeholders) -> Result<Get, Error> {
        Ok(Get {
            table: self.table()?,
            key: self.key()?,
            projection: self.projection(placeholders)?,
            consistent: self.consistent(),
        })
    }

    pub fn query(&self, placeholders: &Placeholders) -> Result<Query, Error> {
        const PARAMETER: &str = "KeyConditionExpression";
        Ok(Query {
            table: self.table()?,
            index: self.index_name.clone(),
            key_condition: placeholders
                .condition(PARAMETER, &required(PARAMETER, &self.key_condition_expression)?)?,
            descending: self.scan_index_forward == Some(false),
            filter: self.filter(placeholders)?,
            projection: self.projection(placeholders)?,
            select: self.select,
            limit: self.limit,
            start_key: self.exclusive_start_key.clone(),
            consistent: self.consistent(),
        })
    }

    pub fn scan(&self, placeholders: &Placeholders) -> Result<Scan, Error> {
        let segment = match (&self.segment, &self.total_segments) {
            (None, None) => None,
            (number, total) => Some(Segment {
                number: required("Segment", number)?,
                total: required("TotalSegments", total)?,
            }),
        };
        Ok(Scan {
            table: self.table()?,
            index: self.index_name.clone(),
            segment,
            filter: self.filter(placeholders)?,
            projection: self.projection(placeholders)?,
            select: self.select,
            limit: self.limit,
            start_key: self.exclusive_start_key.clone(),
            consistent: self.consistent(),
        })
    }

    pub fn put(&self, placeholders: &Placeholders) -> Result<Put, Error> {
        Ok(Put {
            table: self.table()?,
            item: required("Item", &self.item)?,
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    pub fn update(&self, placeholders: &Placeholders) -> Result<Update, Error> {
        let actions = self.update_expression.as_ref().map(|text| placeholders.update(text));
        Ok(Update {
            table: self.table()?,
            key: self.key()?,
            actions: actions.transpose()?.unwrap_or_default(),
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    pub fn delete(&self, placeholders: &Placeholders) -> Result<Delete, Error> {
        Ok(Delete {
            table: self.table()?,
            key: self.key()?,
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    pub fn check(&self, placeholders: &Placeholders) -> Result<ConditionCheck, Error> {
        let condition = required("ConditionExpression", &self.condition(placeholders)?)?;
        Ok(ConditionCheck { table: self.table()?, key: self.key()?, condition })
    }

    pub fn batch_get(&self, table: Name, placeholders: &Placeholders) -> Result<BatchGet, Error> {
        Ok(BatchGet {
            table,
            keys: required("Keys", &self.keys)?,
            projection: self.projection(placeholders)?,
            consistent: self.consistent(),
        })
    }

    fn table(&self) -> Result<Name, Error> {
        required("TableName", &self.table_name)
    }

    fn key(&self) -> Result<Item, Error> {
        required("Key", &self.key)
    }

    fn consistent(&self) -> bool {
        self.consistent_read == Some(true)
    }

    fn condition(&self, placeholders: &Placeholders) -> Result<Option<Expr>, Error> {
        let parse = |text| placeholders.condition("ConditionExpression", text);
        self.condition_expression.as_deref().map(parse).transpose()
    }

    fn filter(&self, placeholders: &Placeholders) -> Result<Option<Expr>, Error> {
        let parse = |text| placeholders.condition("FilterExpression", text);
        self.filter_expression.as_deref().map(parse).transpose()
    }

    fn projection(&self, placeholders: &Placeholders) -> Result<Option<Vec<Path>>, Error> {
        self.projection_expression.as_deref().map(|text| placeholders.projection(text)).transpose()
    }

    fn refuse_legacy(&self) -> Result<(), Error> {
        let legacy = [
            ("AttributesToGet", self.attributes_to_get),
            ("AttributeUpdates", self.attribute_updates),
            ("ConditionalOperator", self.conditional_operator),
            ("Expected", self.expected),
            ("KeyConditions", self.key_conditions),
            ("QueryFilter", self.query_filter),
            ("ScanFilter", self.scan_filter),
        ];
        let Some((name, _)) = legacy.iter().find(|(_, given)| given.is_some()) else {
            return Ok(());
        };
        let expressions = [
            &self.key_condition_expression,
            &self.filter_expression,
            &self.condition_expression,
            &self.update_expression,
            &self.projection_expression,
        ];
        Err(Error::validation(if expressions.into_iter().any(Option::is_some) {
            format!(
                "Can not use both expression and non-expression parameters in the same request: Non-expression parameters: {{{name}}}"
            )
        } else {
            format!("The legacy parameter {name} is not supported; use an expression")
        }))
    }
}

fn required<T: Clone>(parameter: &str, value: &Option<T>) -> Result<T, Error> {
    value.clone().ok_or_else(|| {
        Error::validation(format!(
            "Value null at '{parameter}' failed to satisfy constraint: Member must not be null"
        ))
    })
}
