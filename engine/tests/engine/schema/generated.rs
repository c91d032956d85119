//! Generated records look real and respect references.

use itertools::Itertools;
use keywright_engine::design::{Generator, Ids, Sample};

use crate::file::{SHOP, design};

fn generated(text: &str, count: usize) -> Sample {
    let sample = Sample::new(&design(text));
    let edits =
        Generator::new(&sample, 7).edits(&sample.schema().entities, count, &mut Ids::new(1));
    sample.update(&sample.design().apply(&edits).unwrap())
}

#[test]
fn a_seed_gives_the_same_records_everywhere() {
    let sample = generated(SHOP, 4);
    let records = sample.schema().entities.iter().flat_map(|entity| sample.records(entity.id));
    let lines = records
        .map(|it| it.fields.iter().map(|(name, value)| format!("{name} = {value}")).join(", "));
    insta::assert_snapshot!(lines.collect_vec().join("\n"));
}

#[test]
fn every_reference_has_its_parent() {
    for text in [SHOP, include_str!("../../../../public/examples/code-host.toml")] {
        let sample = generated(text, 20);
        assert_eq!(sample.diagnostics().next().map(|it| it.message), None);
        for entity in &sample.schema().entities {
            assert!(sample.records(entity.id).count() > 20, "{}", entity.name);
            for (record, field) in sample
                .records(entity.id)
                .flat_map(|record| entity.fields.iter().map(move |field| (record, field)))
            {
                let (Some(reference), Some(value)) =
                    (&field.reference, record.fields.get(&field.name))
                else {
                    continue;
                };
                let mut parents =
                    sample.records(sample.schema().entity(&reference.entity).unwrap().id);
                assert!(
                    parents.any(|it| it.fields.get(&reference.field) == Some(value)),
                    "{record}"
                );
            }
        }
    }
}
