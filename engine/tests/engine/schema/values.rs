//! Field values: how they are typed, kept in the file and rendered into keys.

use keywright_engine::design::field::FieldType;
use keywright_engine::design::{Edit, Ids, Record, Sample, file};
use keywright_engine::dynamo::{Item, Value};

use crate::file::design;

/// A design whose one entity has the field `f`, and a sort key made from `template`.
fn with_field(field: &str, template: &str, records: &str) -> Sample {
    Sample::new(&design(&format!(
        "format = 1
         table.Tab = {{ partition_key = 'PK', sort_key = 'SK' }}
         entity.E.fields.f = {field}
         entity.E.keys = {{ PK = 'E', SK = \"{template}\" }}
         entity.E.records = [{records}]"
    )))
}

#[test]
fn holes_render_as_the_reference_says() {
    let (signed, offset) =
        ("{ type = 'int', min = -9 }", "{ type = 'timestamp', zone = 'offset' }");
    let cases = [
        (signed, "{pad(f, 4)} {desc(f, 4)}", "7", "0007 9992"),
        (signed, "{pad(f, 4)}", "-7", "-0007"),
        ("'decimal'", "{pad(f, 3)} {f}", "1.50", "001.5 1.5"),
        ("'text'", "{lower(f)} {upper(f)}", "'ΟΔΟΣ ß'", "οδοσ ß ΟΔΟΣ SS"),
        // The published FNV-1a hash of `foobar` is 3214735720.
        ("'id'", "{shard(f, 1000)}", "'foobar'", "720"),
        ("'bool'", "{{{f}}}", "true", "{true}"),
        (
            offset,
            "{year(f)} {month(f)} {date(f)} {hour(f)}",
            "2025-12-31T23:30:00-05:00",
            "2026 2026-01 2026-01-01 2026-01-01T04",
        ),
        (
            offset,
            "{f} {time(f, 'ms')}",
            "'2026-03-01T10:30:00+01:00'",
            "2026-03-01T10:30:00+01:00 2026-03-01T09:30:00.000Z",
        ),
        ("'epoch'", "{f} {date(f)}", "'2026-03-01T00:00:00Z'", "1772323200 2026-03-01"),
        ("'timestamp'", "{f}", "'2026-03-01 10:30+01:00'", "2026-03-01T09:30:00Z"),
        ("'timestamp'", "{f}", "'2026-03-01t09:30:00.000z'", "2026-03-01T09:30:00Z"),
        ("'timestamp'", "{f}", "2026-03-01", "2026-03-01T00:00:00Z"),
        (
            "{ type = 'timestamp', precision = 'auto', zone = 'none' }",
            "{f}",
            "'2026-03-01T09:30:00.250Z'",
            "2026-03-01T09:30:00.25",
        ),
        (
            "'uuid'",
            "{f}",
            "'6F1C2A9E-3B4D-4C5E-8F70-1A2B3C4D5E6F'",
            "6f1c2a9e-3b4d-4c5e-8f70-1a2b3c4d5e6f",
        ),
    ];
    for (field, template, value, key) in cases {
        let sample = with_field(field, template, &format!("{{ f = {value} }}"));
        assert_eq!(sample.diagnostics().next().map(|it| it.message), None);
        assert_eq!(sample.rows().next().unwrap().item.get("SK"), Some(&Value::from(key)));
    }
}

#[test]
fn every_dynamodb_value_survives_the_file_and_a_form() {
    let values: Vec<Value> = serde_json::from_str(
        r#"[{"S": ""}, {"S": "1"}, {"S": "true"}, {"S": "a\u0000\"\n😀"}, {"S": "2026-03-01"},
            {"N": "0.1"}, {"N": "-1e-130"}, {"N": "9.9999999999999999999999999999999999999e125"},
            {"N": "9223372036854775808"}, {"N": "0.12345678901234567890123"},
            {"B": ""}, {"B": "AP8="}, {"BOOL": false}, {"NULL": true}, {"L": []}, {"M": {}},
            {"SS": ["", "a"]}, {"NS": ["1e40", "2"]}, {"BS": ["AQ=="]},
            {"M": {"$N": {"S": "1"}}}, {"M": {"$M": {"M": {"$B": {"NULL": true}}}}},
            {"L": [{"NULL": true}, {"M": {"a.b": {"NS": ["1"]}, "c": {"L": [{"B": "AQ=="}]}}}]}]"#,
    )
    .unwrap();
    let blank = with_field("'any'", "a", "");
    for value in values {
        let fields: Item = [("f".into(), value.clone())].into_iter().collect();
        let record = Record { entity: blank.schema().entities[0].clone(), fields };
        let edit = Edit::add(Ids::new(1).next_id(), record.to_part());
        let text = file::write(&blank.design().apply(&[edit]).unwrap());
        let sample = Sample::new(&design(&text));
        assert_eq!(sample.rows().next().unwrap().item.get("f"), Some(&value), "{text}");
        assert_eq!(FieldType::Any.read_input(&FieldType::Any.write_input(&value)), Ok(value));
    }
}
