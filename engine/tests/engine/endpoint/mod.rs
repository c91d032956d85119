//! The engine behind DynamoDB's protocol, on a virtual clock.

mod cases;
mod designs;
mod paging;
mod recovery;
mod streams;

use std::time::Duration;

use keywright_engine::dynamo::{
    Endpoint,
    service::{Service, Time},
};
use serde_json::{Value as Json, json};

/// In seconds.
const START: i64 = 1_800_000_000;
const TTL_DELAY: i64 = 60;
const DAY: i64 = 24 * 3600;

struct Api {
    endpoint: Endpoint,
    /// In seconds.
    now: i64,
}

impl Api {
    /// With the table `tbl` of pk (S) and sk (N), a GSI on g and sk that includes `a`, and an LSI on l.
    fn new() -> Self {
        let service = Service::new(Time(START * 1000), Duration::from_secs(TTL_DELAY as u64));
        let mut api = Self { endpoint: Endpoint::new(service), now: START };
        let key = |hash, range| json!([{"AttributeName": hash, "KeyType": "HASH"}, {"AttributeName": range, "KeyType": "RANGE"}]);
        let attributes = [("pk", "S"), ("sk", "N"), ("g", "S"), ("l", "S")]
            .map(|(name, key_type)| json!({"AttributeName": name, "AttributeType": key_type}));
        api.ok("CreateTable", json!({
            "BillingMode": "PAY_PER_REQUEST",
            "AttributeDefinitions": attributes,
            "KeySchema": key("pk", "sk"),
            "GlobalSecondaryIndexes": [{"IndexName": "gsi", "KeySchema": key("g", "sk"), "Projection": {"ProjectionType": "INCLUDE", "NonKeyAttributes": ["a"]}}],
            "LocalSecondaryIndexes": [{"IndexName": "lsi", "KeySchema": key("pk", "l"), "Projection": {"ProjectionType": "ALL"}}],
        }));
        api
    }

    fn raw(&mut self, operation: &str, body: &str) -> (u16, Json) {
        let streams = ["ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"]
            .contains(&operation);
        let target =
            format!("DynamoDB{}_20120810.{operation}", if streams { "Streams" } else { "" });
        let reply =
            self.endpoint.call(&target, body.as_bytes(), Time(self.now * 1000), &mut |_, _| {});
        (reply.status, serde_json::from_slice(&reply.body).unwrap())
    }

    /// `TableName` is `tbl` unless it is given.
    fn call(&mut self, operation: &str, mut input: Json) -> (u16, Json) {
        input.as_object_mut().unwrap().entry("TableName").or_insert(json!("tbl"));
        self.raw(operation, &input.to_string())
    }

    #[track_caller]
    fn ok(&mut self, operation: &str, input: Json) -> Json {
        let (status, answer) = self.call(operation, input);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// The type of the error.
    #[track_caller]
    fn refused(&mut self, operation: &str, input: Json) -> String {
        let (status, answer) = self.call(operation, input);
        assert_eq!(status, 400, "{answer}");
        answer["__type"].as_str().unwrap().split_once('#').unwrap().1.into()
    }

    #[track_caller]
    fn run(&mut self, statement: &str) -> Json {
        self.ok("ExecuteStatement", json!({"Statement": statement}))
    }

    /// The number `attribute` of each item that a statement finds.
    #[track_caller]
    fn numbers(&mut self, attribute: &str, statement: &str) -> Vec<i64> {
        numbers(attribute, &self.run(statement))
    }
}

fn numbers(attribute: &str, answer: &Json) -> Vec<i64> {
    let items = answer["Items"].as_array().unwrap();
    items.iter().map(|item| item[attribute]["N"].as_str().unwrap().parse().unwrap()).collect()
}
