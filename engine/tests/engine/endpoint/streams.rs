//! Streams, TTL and client tokens as the clock moves.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Api, DAY, START, TTL_DELAY};

const KEY: &str = "WHERE pk = 'p' AND sk = 1";

impl Api {
    fn with_stream(view: &str) -> Self {
        let mut api = Self::new();
        api.ok(
            "UpdateTable",
            json!({"StreamSpecification": {"StreamEnabled": true, "StreamViewType": view}}),
        );
        api
    }

    /// The input of GetRecords.
    fn iterator(&mut self, kind: &str, mut input: Json) -> Json {
        input["StreamArn"] = self.ok("ListStreams", json!({}))["Streams"][0]["StreamArn"].take();
        input["ShardId"] = self.ok("DescribeStream", input.clone())["StreamDescription"]["Shards"]
            [0]["ShardId"]
            .take();
        input["ShardIteratorType"] = json!(kind);
        self.ok("GetShardIterator", input)
    }

    fn records(&mut self, kind: &str, input: Json) -> Vec<Json> {
        let iterator = self.iterator(kind, input);
        self.ok("GetRecords", iterator)["Records"].as_array().unwrap().clone()
    }

    fn insert(&mut self, sk: i64, attributes: &str) {
        self.run(&format!("INSERT INTO tbl VALUE {{'pk': 'p', 'sk': {sk}, {attributes}}}"));
    }
}

/// Each record's event, with `n` in its old and new image.
fn outline(records: &[Json]) -> String {
    let n = |record: &Json, image: &str| {
        record["dynamodb"][image]["n"]["N"].as_str().unwrap_or("-").to_owned()
    };
    records
        .iter()
        .map(|it| {
            format!(
                "{} {}{}",
                it["eventName"].as_str().unwrap(),
                n(it, "OldImage"),
                n(it, "NewImage")
            )
        })
        .join(", ")
}

#[test]
fn each_view_holds_its_images_and_only_changes_are_recorded() {
    for (view, expected) in [
        ("KEYS_ONLY", "INSERT --, MODIFY --, REMOVE --"),
        ("NEW_IMAGE", "INSERT -1, MODIFY -2, REMOVE --"),
        ("OLD_IMAGE", "INSERT --, MODIFY 1-, REMOVE 2-"),
        ("NEW_AND_OLD_IMAGES", "INSERT -1, MODIFY 12, REMOVE 2-"),
    ] {
        let mut api = Api::with_stream(view);
        api.insert(1, "'n': 1");
        for statement in ["UPDATE tbl SET n = 2", "DELETE FROM tbl"] {
            (0..2).for_each(|_| drop(api.run(&format!("{statement} {KEY}"))));
        }
        assert_eq!(outline(&api.records("TRIM_HORIZON", json!({}))), expected);
    }
}

#[test]
fn iterators_start_where_they_are_told_and_expire() {
    let mut api = Api::with_stream("NEW_IMAGE");
    for n in 1..=3 {
        api.now = START + n;
        api.insert(n, &format!("'n': {n}"));
    }
    let second = json!({"SequenceNumber": api.records("TRIM_HORIZON", json!({}))[1]["dynamodb"]["SequenceNumber"]});
    assert_eq!(outline(&api.records("AT_SEQUENCE_NUMBER", second.clone())), "INSERT -2, INSERT -3");
    assert_eq!(outline(&api.records("AFTER_SEQUENCE_NUMBER", second)), "INSERT -3");
    assert_eq!(
        outline(&api.records("AT_TIMESTAMP", json!({"Timestamp": START + 2}))),
        "INSERT -2, INSERT -3"
    );
    let latest = api.iterator("LATEST", json!({}));
    api.insert(4, "'n': 4");
    assert_eq!(
        outline(api.ok("GetRecords", latest.clone())["Records"].as_array().unwrap()),
        "INSERT -4"
    );
    api.now += 15 * 60;
    assert_eq!(api.refused("GetRecords", latest), "ExpiredIteratorException");
}

#[test]
fn records_and_closed_streams_last_a_day() {
    let mut api = Api::with_stream("NEW_IMAGE");
    api.insert(1, "'n': 1");
    api.now += DAY - 1;
    api.insert(2, "'n': 2");
    let early = api.iterator("TRIM_HORIZON", json!({}));
    api.ok("DeleteTable", json!({}));
    api.now += 1;
    assert_eq!(api.refused("GetRecords", early), "TrimmedDataAccessException");
    let iterator = api.iterator("TRIM_HORIZON", json!({}));
    let last = api.ok("GetRecords", iterator);
    assert_eq!(
        (outline(last["Records"].as_array().unwrap()), &last["NextShardIterator"]),
        ("INSERT -2".into(), &Json::Null)
    );
    api.now += DAY;
    assert_eq!(api.ok("ListStreams", json!({}))["Streams"], json!([]));
}

#[test]
fn ttl_deletes_late_from_table_and_indexes_as_the_service() {
    let mut api = Api::with_stream("KEYS_ONLY");
    let expiry = START + 100;
    api.insert(1, &format!("'g': 'u', 'until': {expiry}"));
    let switch = |enabled| json!({"TimeToLiveSpecification": {"Enabled": enabled, "AttributeName": "until"}});
    api.ok("UpdateTimeToLive", switch(true));
    assert_eq!(api.refused("UpdateTimeToLive", switch(false)), "ValidationException");
    // Text, milliseconds and the distant past never expire; the last is extended in time.
    for (sk, until) in
        (2..).zip([format!("'{expiry}'"), format!("{expiry}000"), "1".into(), format!("{expiry}")])
    {
        api.insert(sk, &format!("'g': 'u', 'until': {until}"));
    }
    api.now = expiry + TTL_DELAY - 1;
    api.run(&format!("UPDATE tbl SET until = {} WHERE pk = 'p' AND sk = 5", START + DAY));
    assert_eq!(api.numbers("sk", "SELECT * FROM tbl"), [1, 2, 3, 4, 5]);
    api.now += 3600;
    assert_eq!(api.numbers("sk", "SELECT * FROM tbl.gsi"), [2, 3, 4, 5]);
    let records = api.records("TRIM_HORIZON", json!({}));
    let removal =
        records.iter().filter(|record| record.get("userIdentity").is_some()).exactly_one().unwrap();
    assert_eq!(
        removal["userIdentity"],
        json!({"Type": "Service", "PrincipalId": "dynamodb.amazonaws.com"})
    );
    assert_eq!(removal["dynamodb"]["ApproximateCreationDateTime"], expiry + TTL_DELAY);
    api.ok("UpdateTimeToLive", switch(false));
    api.now += 2 * DAY;
    assert_eq!(api.numbers("sk", "SELECT * FROM tbl"), [2, 3, 4, 5]);
}

#[test]
fn a_client_token_lasts_ten_minutes() {
    let mut api = Api::new();
    api.insert(1, "'n': 0");
    let statements = json!([{"Statement": format!("UPDATE tbl SET n = n + 1 {KEY}")}]);
    for (wait, expected) in [(0, 1), (599, 1), (1, 2)] {
        api.now += wait;
        api.ok(
            "ExecuteTransaction",
            json!({"ClientRequestToken": "once", "TransactStatements": statements}),
        );
        assert_eq!(api.numbers("n", "SELECT * FROM tbl"), [expected]);
    }
}
