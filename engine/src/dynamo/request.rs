//! What can be asked of DynamoDB. Expressions are trees with their values in place.

use super::{
    Item, Name,
    syntax::{Action, Expr, Path, ReturnValues},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Get(Get),
    Query(Query),
    Scan(Scan),
    Put(Put),
    Update(Update),
    Delete(Delete),
    TransactWrite(Vec<Write>),
    TransactGet(Vec<Get>),
    BatchGet(Vec<BatchGet>),
    BatchWrite(Vec<BatchWrite>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Get {
    pub table: Name,
    pub key: Item,
    pub projection: Option<Vec<Path>>,
    pub consistent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Query {
    pub table: Name,
    pub index: Option<Name>,
    pub key_condition: Expr,
    pub descending: bool,
    pub filter: Option<Expr>,
    pub projection: Option<Vec<Path>>,
    pub select: Option<Select>,
    /// How many items to read, before the filter.
    pub limit: Option<u32>,
    /// The `last_key` of the page before.
    pub start_key: Option<Item>,
    pub consistent: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scan {
    pub table: Name,
    pub index: Option<Name>,
    pub segment: Option<Segment>,
    pub filter: Option<Expr>,
    pub projection: Option<Vec<Path>>,
    pub select: Option<Select>,
    /// How many items to read, before the filter.
    pub limit: Option<u32>,
    /// The `last_key` of the page before.
    pub start_key: Option<Item>,
    pub consistent: bool,
}

/// One of the equal parts of a parallel Scan, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Segment {
    pub number: u32,
    pub total: u32,
}

/// Which attributes a Query or Scan returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Select {
    AllAttributes,
    AllProjectedAttributes,
    SpecificAttributes,
    Count,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Put {
    pub table: Name,
    pub item: Item,
    pub condition: Option<Expr>,
    pub returning: ReturnValues,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Update {
    pub table: Name,
    pub key: Item,
    pub actions: Vec<Action>,
    pub condition: Option<Expr>,
    pub returning: ReturnValues,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Delete {
    pub table: Name,
    pub key: Item,
    pub condition: Option<Expr>,
    pub returning: ReturnValues,
}

/// A condition on an item that its transaction leaves alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ConditionCheck {
    pub table: Name,
    pub key: Item,
    pub condition: Expr,
}

/// One action of a transaction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Write {
    Put(Put),
    Update(Update),
    Delete(Delete),
    Check(ConditionCheck),
}

/// What a BatchGetItem wants from one table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BatchGet {
    pub table: Name,
    pub keys: Vec<Item>,
    pub projection: Option<Vec<Path>>,
    pub consistent: bool,
}

/// One entry of a BatchWriteItem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BatchWrite {
    Put { table: Name, item: Item },
    Delete { table: Name, key: Item },
}

impl Request {
    /// The API's name for the call, such as `GetItem`.
    pub fn operation(&self) -> &'static str {
        match self {
            Self::Get(_) => "GetItem",
            Self::Query(_) => "Query",
            Self::Scan(_) => "Scan",
            Self::Put(_) => "PutItem",
            Self::Update(_) => "UpdateItem",
            Self::Delete(_) => "DeleteItem",
            Self::TransactWrite(_) => "TransactWriteItems",
            Self::TransactGet(_) => "TransactGetItems",
            Self::BatchGet(_) => "BatchGetItem",
            Self::BatchWrite(_) => "BatchWriteItem",
        }
    }

    /// The table and the key, or the whole item, of each write in the request.
    pub fn targets(&self) -> Vec<(&Name, &Item)> {
        match self {
            Self::Put(Put { table, item: key, .. })
            | Self::Update(Update { table, key, .. })
            | Self::Delete(Delete { table, key, .. }) => vec![(table, key)],
            Self::TransactWrite(writes) => writes.iter().map(Write::target).collect(),
            Self::BatchWrite(writes) => Vec::from_iter(writes.iter().map(|write| match write {
                BatchWrite::Put { table, item: key } | BatchWrite::Delete { table, key } => {
                    (table, key)
                }
            })),
            _ => Vec::new(),
        }
    }

    /// The request for the page after `last_key`. Only a Query or a Scan has one.
    pub fn next_page(&self, last_key: Item) -> Option<Self> {
        let start_key = Some(last_key);
        match self {
            Self::Query(query) => Some(Self::Query(Query { start_key, ..query.clone() })),
            Self::Scan(scan) => Some(Self::Scan(Scan { start_key, ..scan.clone() })),
            _ => None,
        }
    }
}

impl Write {
    /// The table, and the key or the whole item.
    pub fn target(&self) -> (&Name, &Item) {
        match self {
            Self::Put(Put { table, item: key, .. })
            | Self::Update(Update { table, key, .. })
            | Self::Delete(Delete { table, key, .. })
            | Self::Check(ConditionCheck { table, key, .. }) => (table, key),
        }
    }
}
