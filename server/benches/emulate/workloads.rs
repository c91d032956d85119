//! The tables, items and requests that are measured.

pub const FILES: usize = 100;

pub struct Workload {
    pub title: &'static str,
    pub operation: &'static str,
    pub items_answered: usize,
    /// From the number of an item, and how many there are.
    pub body: fn(usize, usize) -> String,
}

const fn workload(
    title: &'static str,
    operation: &'static str,
    items_answered: usize,
    body: fn(usize, usize) -> String,
) -> Workload {
    Workload { title, operation, items_answered, body }
}

pub const WORKLOADS: &[Workload] = &[
    workload("GetItem", "GetItem", 1, |n, _| {
        format!(r#"{{"TableName":"Orders","Key":{{{}}}}}"#, key(n))
    }),
    workload("Query of 20 items", "Query", 20, |n, _| {
        query("", &format!("CUSTOMER#{:07}", n / 20))
    }),
    workload("The same on a GSI", "Query", 20, |n, _| {
        query("GSI1", &format!("PRODUCT#{:07}", n / 20))
    }),
    workload("PutItem", "PutItem", 0, |n, items| {
        format!(r#"{{"TableName":"Orders","Item":{}}}"#, revision(n, items, fresh()))
    }),
    workload("UpdateItem", "UpdateItem", 0, |n, _| update(n)),
    workload("Filtered Scan of 1 MB", "Scan", 0, |n, _| {
        format!(
            r#"{{"TableName":"Orders","FilterExpression":"rev < :zero AND contains(note, :part)","ExclusiveStartKey":{{{}}},"ExpressionAttributeValues":{{":zero":{{"N":"0"}},":part":{{"S":"x"}}}}}}"#,
            key(n)
        )
    }),
    workload("Transaction of 4 updates", "TransactWriteItems", 0, |n, items| {
        let updates = [0, 1, 2, 3]
            .map(|step| format!(r#"{{"Update":{}}}"#, update((n + step * 997) % items)));
        format!(
            r#"{{"ClientRequestToken":"token-{}","TransactItems":[{}]}}"#,
            fresh(),
            updates.join(",")
        )
    }),
    workload("PartiQL SELECT of 20 items", "ExecuteStatement", 20, |n, _| {
        format!(
            r#"{{"Statement":"SELECT * FROM Orders WHERE PK = ?","Parameters":[{{"S":"CUSTOMER#{:07}"}}]}}"#,
            n / 20
        )
    }),
    workload("PartiQL UPDATE", "ExecuteStatement", 0, |n, _| {
        format!(
            r#"{{"Statement":"UPDATE Orders SET rev = rev + 1 WHERE PK = 'CUSTOMER#{:07}' AND SK = 'ORDER#{n:08}'"}}"#,
            n / 20
        )
    }),
    workload("GetItem of 100 KB", "GetItem", 1, |n, _| {
        format!(r#"{{"TableName":"Files","Key":{{{}}}}}"#, key(n % FILES))
    }),
    workload("PutItem of 100 KB", "PutItem", 0, |n, _| {
        format!(r#"{{"TableName":"Files","Item":{}}}"#, file(n % FILES, 0))
    }),
    workload("Query of 20 in one huge partition", "Query", 20, |n, _| {
        format!(
            r#"{{"TableName":"Feed","Limit":20,"KeyConditionExpression":"PK = :p AND SK >= :s","ExpressionAttributeValues":{{":p":{{"S":"FEED"}},":s":{{"S":"POST#{:08}"}}}}}}"#,
            n % 100_000 / 2
        )
    }),
];

/// A number not given before, so that each write changes its item.
fn fresh() -> usize {
    static NEXT: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(1);
    NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}

pub fn create_table(name: &str) -> String {
    let key = |prefix| {
        format!(
            r#""KeySchema":[{{"AttributeName":"{prefix}PK","KeyType":"HASH"}},{{"AttributeName":"{prefix}SK","KeyType":"RANGE"}}]"#
        )
    };
    let attributes = ["PK", "SK", "GSI1PK", "GSI1SK", "GSI2PK", "GSI2SK"]
        .map(|name| format!(r#"{{"AttributeName":"{name}","AttributeType":"S"}}"#));
    let indexes = ["GSI1", "GSI2"].map(|name| {
        format!(r#"{{"IndexName":"{name}",{},"Projection":{{"ProjectionType":"ALL"}}}}"#, key(name))
    });
    format!(
        r#"{{"TableName":"{name}","BillingMode":"PAY_PER_REQUEST",{},"AttributeDefinitions":[{}],"GlobalSecondaryIndexes":[{}]}}"#,
        key(""),
        attributes.join(","),
        indexes.join(",")
    )
}

/// About 300 bytes, 20 to a partition, and in both indexes.
pub fn order(n: usize, items: usize) -> String {
    revision(n, items, 0)
}

fn revision(n: usize, items: usize, revision: usize) -> String {
    format!(
        r#"{{{},"GSI1PK":{{"S":"PRODUCT#{:07}"}},"GSI1SK":{{"S":"ORDER#{n:08}"}},"GSI2PK":{{"S":"STATUS#{:03}"}},"GSI2SK":{{"S":"2026-01-01#{n:08}"}},"entity":{{"S":"Order"}},"total":{{"N":"{}.25"}},"rev":{{"N":"{revision}"}},"paid":{{"BOOL":{}}},"note":{{"S":"<{n:08}>{:x<140}"}}}}"#,
        key(n),
        n % (items / 20),
        n % 100,
        n % 1000,
        n.is_multiple_of(2),
        ""
    )
}

pub fn post(n: usize, items: usize) -> String {
    format!(
        r#"{{"PK":{{"S":"FEED"}},"SK":{{"S":"POST#{:08}"}},"note":{{"S":"{n:x<200}"}}}}"#,
        n * 7919 % items
    )
}

pub fn file(n: usize, _: usize) -> String {
    format!(r#"{{{},"note":{{"S":"{}{}"}}}}"#, key(n), fresh(), "x".repeat(100_000))
}

fn key(n: usize) -> String {
    format!(r#""PK":{{"S":"CUSTOMER#{:07}"}},"SK":{{"S":"ORDER#{n:08}"}}"#, n / 20)
}

fn query(index: &str, partition: &str) -> String {
    let named = if index.is_empty() { String::new() } else { format!(r#""IndexName":"{index}","#) };
    format!(
        r#"{{"TableName":"Orders",{named}"KeyConditionExpression":"{index}PK = :p AND begins_with({index}SK, :s)","ExpressionAttributeValues":{{":p":{{"S":"{partition}"}},":s":{{"S":"ORDER#"}}}}}}"#
    )
}

fn update(n: usize) -> String {
    format!(
        r#"{{"TableName":"Orders","Key":{{{}}},"UpdateExpression":"SET rev = rev + :one","ConditionExpression":"attribute_exists(PK)","ExpressionAttributeValues":{{":one":{{"N":"1"}}}}}}"#,
        key(n)
    )
}
