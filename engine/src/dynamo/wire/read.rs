//! JSON to requests.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

use crate::dynamo::{
    BatchGet, BatchWrite, ConditionCheck, Delete, Error, ErrorKind, Get, Item, Name, Put, Query,
    Request, ReturnValues, Scan, Segment, Select, Update, Value, Write,
    syntax::{Expr, Path, Placeholders},
};

impl Request {
    /// Reads the input of an operation such as `GetItem`, as an SDK sends it.
    pub fn from_wire(operation: &str, body: &[u8]) -> Result<Self, Error> {
        match operation {
            "GetItem" => parse::<Input>(body)?.read(Input::get).map(Self::Get),
            "Query" => parse::<Input>(body)?.read(Input::query).map(Self::Query),
            "Scan" => parse::<Input>(body)?.read(Input::scan).map(Self::Scan),
            "PutItem" => parse::<Input>(body)?.read(Input::put).map(Self::Put),
            "UpdateItem" => parse::<Input>(body)?.read(Input::update).map(Self::Update),
            "DeleteItem" => parse::<Input>(body)?.read(Input::delete).map(Self::Delete),
            "TransactWriteItems" => transact_write(parse(body)?).map(Self::TransactWrite),
            "TransactGetItems" => transact_get(parse(body)?).map(Self::TransactGet),
            "BatchGetItem" => batch_get(parse(body)?).map(Self::BatchGet),
            "BatchWriteItem" => Ok(Self::BatchWrite(batch_write(parse(body)?))),
            _ => Err(Error::new(
                ErrorKind::UnknownOperation,
                format!("The operation {operation} is not supported"),
            )),
        }
    }
}

/// JSON of the wrong shape is a `SerializationException`; a bad value in the right shape is not.
fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| {
        let message = error.to_string();
        let misshapen = !error.is_data() || message.starts_with("invalid ");
        Error::new(
            if misshapen { ErrorKind::Serialization } else { ErrorKind::Validation },
            message,
        )
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Transaction<T> {
    transact_items: Vec<T>,
}

#[derive(Deserialize)]
enum WriteAction {
    Put(Input),
    Update(Input),
    Delete(Input),
    ConditionCheck(Input),
}

#[derive(Deserialize)]
enum GetAction {
    Get(Input),
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Batch<T> {
    request_items: BTreeMap<Name, T>,
}

#[derive(Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
enum BatchEntry {
    PutRequest { item: Item },
    DeleteRequest { key: Item },
}

fn transact_write(transaction: Transaction<WriteAction>) -> Result<Vec<Write>, Error> {
    let write = |action| match action {
        WriteAction::Put(input) => input.read(Input::put).map(Write::Put),
        WriteAction::Update(input) => input.read(Input::update).map(Write::Update),
        WriteAction::Delete(input) => input.read(Input::delete).map(Write::Delete),
        WriteAction::ConditionCheck(input) => input.read(Input::check).map(Write::Check),
    };
    transaction.transact_items.into_iter().map(write).collect()
}

fn transact_get(transaction: Transaction<GetAction>) -> Result<Vec<Get>, Error> {
    transaction
        .transact_items
        .into_iter()
        .map(|GetAction::Get(input)| input.read(Input::get))
        .collect()
}

fn batch_get(batch: Batch<Input>) -> Result<Vec<BatchGet>, Error> {
    let wanted = |(table, input): (Name, Input)| {
        input.read(|input, placeholders| {
            Ok(BatchGet {
                table,
                projection: input.projection(placeholders)?,
                keys: required("Keys", &input.keys)?,
                consistent: input.consistent(),
            })
        })
    };
    batch.request_items.into_iter().map(wanted).collect()
}

fn batch_write(batch: Batch<Vec<BatchEntry>>) -> Vec<BatchWrite> {
    let writes = batch.request_items.into_iter().flat_map(|(table, entries)| {
        entries.into_iter().map(move |entry| match entry {
            BatchEntry::PutRequest { item } => BatchWrite::Put { table: table.clone(), item },
            BatchEntry::DeleteRequest { key } => BatchWrite::Delete { table: table.clone(), key },
        })
    });
    writes.collect()
}

/// The parameters of every single-table operation, each of which takes those it knows.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Input {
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
    fn read<T>(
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

    fn get(&self, placeholders: &Placeholders) -> Result<Get, Error> {
        Ok(Get {
            table: self.table()?,
            key: self.key()?,
            projection: self.projection(placeholders)?,
            consistent: self.consistent(),
        })
    }

    fn query(&self, placeholders: &Placeholders) -> Result<Query, Error> {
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

    fn scan(&self, placeholders: &Placeholders) -> Result<Scan, Error> {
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

    fn put(&self, placeholders: &Placeholders) -> Result<Put, Error> {
        Ok(Put {
            table: self.table()?,
            item: required("Item", &self.item)?,
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    fn update(&self, placeholders: &Placeholders) -> Result<Update, Error> {
        let actions = self.update_expression.as_ref().map(|text| placeholders.update(text));
        Ok(Update {
            table: self.table()?,
            key: self.key()?,
            actions: actions.transpose()?.unwrap_or_default(),
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    fn delete(&self, placeholders: &Placeholders) -> Result<Delete, Error> {
        Ok(Delete {
            table: self.table()?,
            key: self.key()?,
            condition: self.condition(placeholders)?,
            returning: self.return_values.unwrap_or_default(),
        })
    }

    fn check(&self, placeholders: &Placeholders) -> Result<ConditionCheck, Error> {
        let condition = required("ConditionExpression", &self.condition(placeholders)?)?;
        Ok(ConditionCheck { table: self.table()?, key: self.key()?, condition })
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
