//! Records and their items: deriving, recovering, generating and editing them.

use std::collections::BTreeSet;

use itertools::Itertools;
use keywright_engine::design::{Data, Design, Edit, Generator, Id, Ids, Kind, Record, Sample};
use keywright_engine::dynamo::Item;
use keywright_engine::plan::Prover;

use super::dice::Dice;
use super::judge::spelt;
use super::model::{Model, TABLE};
use super::world::World;
use super::{for_each_design, resolve};
use crate::file::design;

#[test]
fn records_in_a_file_derive_their_items_and_come_back_from_them() {
    for_each_design(30, |dice, model, tally| {
        let world = World::new(dice, model, &resolve(model, &[]).schema().tables[0].definition);
        let sample = Sample::new(&design(&with_records(model, world.records.values())));
        let stored: BTreeSet<&Item> = sample.database().table(TABLE).unwrap().items().collect();
        let lacking = world.records.values().find(|record| !stored.contains(&record.item));
        tally.faults.extend(lacking.map(|record| format!("no item is {}", spelt(&record.item))));
        tally.faults.extend(sample.diagnostics().map(|diagnostic| diagnostic.message));

        let prover = Prover::new(sample.schema());
        let mut records = sample.rows().filter_map(|row| row.record.as_ref());
        tally.faults.extend(records.find_map(|record| {
            let (entity, item) = (&record.entity, record.item());
            let legible = entity
                .fields
                .iter()
                .filter(|it| prover.can_read(entity, it, entity.table.primary()));
            let legible = legible.map(|field| field.name.clone()).collect_vec();
            let read = Record::of(entity, &item).map(|read| read.meanings(&legible));
            (read != Some(record.meanings(&legible)))
                .then(|| format!("{} reads as {read:?}", spelt(&item)))
        }));
    });
}

#[test]
fn every_rendering_is_in_the_language_of_its_hole() {
    for_each_design(100, |_, model, tally| {
        let sample = resolve(model, &[]);
        let lexicon = Prover::new(sample.schema()).lexicon;
        for (entity, resolved) in model.entities.iter().zip(&sample.schema().entities) {
            let rules =
                entity.keys.iter().filter(|(attribute, _)| model.key_types[*attribute] == 'S');
            for (attribute, variants) in rules {
                let holes = variants.iter().flat_map(|variant| variant.template.holes());
                for (hole, parsed) in holes.zip(resolved.key(attribute).unwrap().holes()) {
                    let language = lexicon
                        .hole(&resolved.field(&hole.name).unwrap().field_type, parsed.function);
                    let texts = entity
                        .field(&hole.name)
                        .unwrap()
                        .values
                        .iter()
                        .map(|it| hole.function.apply(it).text);
                    let refused = texts.filter(|text| !language.accepts(text));
                    tally.faults.extend(refused.map(|text| format!("{hole} renders {text:?}")));
                }
            }
        }
    });
}

#[test]
fn generated_records_are_valid_and_distinct() {
    for_each_design(30, |dice, model, tally| {
        let sample = resolve(model, &[]);
        let entities = &sample.schema().entities;
        let edits =
            Generator::new(&sample, dice.below(100) as u64).edits(entities, 8, &mut Ids::new(1));
        let sample = sample.update(&sample.design().apply(&edits).unwrap());
        tally.faults.extend(sample.diagnostics().map(|diagnostic| diagnostic.message));
        if !entities
            .iter()
            .all(|entity| sample.records(entity.id).map(Record::identity).all_unique())
        {
            tally.faults.push("two records have one identity".into());
        }
        if sample.records(entities[0].id).next().is_none() {
            tally.faults.push("no record was made".into());
        }
    });
}

#[test]
fn an_updated_sample_equals_a_new_one() {
    for_each_design(20, |dice, model, tally| {
        let world = World::new(dice, model, &resolve(model, &[]).schema().tables[0].definition);
        let mut history = vec![design(&with_records(model, dice.some(12, world.records.values())))];
        let (mut sample, mut ids) = (Sample::new(&history[0]), Ids::new(1));
        for _ in 0..12 {
            let edits = if dice.percent(20) {
                sample.design().edits_to(&dice.pick(&history))
            } else {
                edits(dice, sample.design(), &mut ids)
            };
            let Ok(edited) = sample.design().apply(&edits) else { continue };
            sample = sample.update(&edited);
            if contents(&sample) != contents(&Sample::new(&edited)) {
                return tally.faults.push(format!("they differ after {edits:?}"));
            }
            history.push(edited);
        }
    });
}

/// Removes, copies, moves, renames or changes some part.
fn edits(dice: &mut Dice, design: &Design, ids: &mut Ids) -> Vec<Edit> {
    let Some((id, part)) = dice.any(design.parts().filter(|(id, _)| *id != Id::ROOT)) else {
        return Vec::new();
    };
    let (other_id, other) = dice.any(design.children(part.parent, part.kind)).unwrap();
    match (dice.below(6), part.kind) {
        (0, _) => vec![Edit::remove(id)],
        (1, Kind::Record) => vec![Edit::add(ids.next_id(), (**part).clone())],
        (1, _) => vec![Edit::rename(id, format!("{}x", part.name))],
        (2, _) => design.edits_to_move(id, Some(other_id)),
        (3, Kind::Table) => vec![Edit::set(id, "type_attribute", "named")],
        (3, Kind::Key) => vec![Edit::set(id, "value", dice.pick(&["same", "{unclosed", ""]))],
        _ => {
            let taken: Option<(_, &Data)> = dice.any(other.properties());
            Vec::from_iter(taken.map(|(key, value)| Edit::set(id, key.clone(), value.clone())))
        }
    }
}

/// All that a sample shows.
fn contents(sample: &Sample) -> impl PartialEq + use<> {
    let tables = sample.schema().tables.iter().map(|table| {
        let stored = sample.database().table(table.name()).unwrap().items().cloned().collect_vec();
        (stored, sample.rows_by_key(table.id).map(|row| row.id).collect_vec())
    });
    let rows =
        sample.rows().map(|row| (row.id, row.table.clone(), row.record.clone(), row.item.clone()));
    let flagged = sample.flagged().map(|row| row.id).collect_vec();
    (
        sample.schema().clone(),
        tables.collect_vec(),
        rows.collect_vec(),
        flagged,
        sample.diagnostics().collect_vec(),
    )
}

fn with_records<'a>(
    model: &Model,
    records: impl IntoIterator<Item = &'a super::model::Record>,
) -> String {
    let sections = records.into_iter().map(|record| {
        let values =
            record.values.iter().map(|(name, datum)| format!("{name} = {}\n", datum.toml()));
        format!("[[entity.{}.records]]\n{}", model.entities[record.entity].name, values.format(""))
    });
    format!("{model}{}", sections.format(""))
}
