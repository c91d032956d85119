//! Backups and point-in-time recovery.

use keywright_engine::design::Random;
use serde_json::json;

use super::{Api, DAY, START};

#[test]
fn a_backup_outlives_its_table_and_restores_with_or_without_indexes() {
    let mut api = Api::new();
    api.run("INSERT INTO tbl VALUE {'pk': 'p', 'sk': 1, 'g': 'u'}");
    let arn =
        api.ok("CreateBackup", json!({"BackupName": "first"}))["BackupDetails"]["BackupArn"].take();
    api.run("INSERT INTO tbl VALUE {'pk': 'p', 'sk': 2, 'g': 'u'}");
    api.ok("DeleteTable", json!({}));
    assert_eq!(api.ok("ListBackups", json!({}))["BackupSummaries"][0]["BackupArn"], arn);

    let whole = json!({"BackupArn": arn, "TargetTableName": "whole"});
    api.ok("RestoreTableFromBackup", whole.clone());
    assert_eq!(api.numbers("sk", "SELECT * FROM whole.gsi"), [1]);
    assert_eq!(api.refused("RestoreTableFromBackup", whole.clone()), "TableAlreadyExistsException");
    let bare =
        json!({"BackupArn": arn, "TargetTableName": "bare", "GlobalSecondaryIndexOverride": []});
    let table = &api.ok("RestoreTableFromBackup", bare)["TableDescription"];
    assert!(table.get("GlobalSecondaryIndexes").is_none() && table["ItemCount"] == 1, "{table}");

    api.ok("DeleteBackup", json!({"BackupArn": arn}));
    assert_eq!(api.refused("RestoreTableFromBackup", whole), "BackupNotFoundException");
}

#[test]
fn any_second_of_35_days_is_restored_as_it_was_seen() {
    let mut api = Api::new();
    let restore = |time: i64| json!({"SourceTableName": "tbl", "TargetTableName": format!("at{time}"), "RestoreDateTime": time});
    assert_eq!(
        api.refused("RestoreTableToPointInTime", restore(START)),
        "PointInTimeRecoveryUnavailableException"
    );
    api.ok(
        "UpdateContinuousBackups",
        json!({"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": true}}),
    );
    let contents = |api: &mut Api, table: &str| {
        ["", ".gsi"].map(|index| api.run(&format!("SELECT * FROM {table}{index}")))
    };
    let (mut random, mut seen) = (Random::new(1), Vec::new());
    for _ in 0..80 {
        api.now += [1, DAY][random.index(2)];
        let mut item = json!({"pk": {"S": "p"}, "sk": {"N": random.index(5).to_string()}});
        if random.one_in(3) {
            api.ok("DeleteItem", json!({"Key": item}));
        } else {
            item["g"] = json!({"S": random.index(3).to_string()});
            api.ok("PutItem", json!({"Item": item}));
        }
        seen.push((api.now, contents(&mut api, "tbl")));
    }
    api.now = api.now.max(seen[10].0 + 35 * DAY);
    for (time, expected) in seen {
        if time < api.now - 35 * DAY {
            assert_eq!(
                api.refused("RestoreTableToPointInTime", restore(time)),
                "InvalidRestoreTimeException"
            );
        } else {
            api.ok("RestoreTableToPointInTime", restore(time));
            assert_eq!(contents(&mut api, &format!("at{time}")), expected);
        }
    }
    assert_eq!(
        api.refused("RestoreTableToPointInTime", restore(api.now + 1)),
        "InvalidRestoreTimeException"
    );
}
