//! The engine against DynamoDB's documented and recorded behaviour.

mod capacity;
mod expressions;
mod fixtures;
mod indexes;
mod limits;
mod model;
mod numbers;
mod paging;
mod partiql;
mod syntax;
mod transactions;
mod values;
mod wire;
