//! Turning items into records that give exactly those items back.

use itertools::Itertools;

use super::draft::Draft;
use crate::design::field::typed_data;
use crate::design::{Data, Entity, KEEP, Kind, OMIT, Part};
use crate::dynamo::{Item, Name};
use crate::exchange::note::{NoteKind, Notes, listed};

/// The record of each of the draft's items. Where an item departs from what its record derives, the
/// record says how.
pub fn records(draft: &Draft<'_>, entity: &Entity, notes: &mut Notes) -> Vec<Part> {
    let position = |name: &Name| draft.fields.iter().position(|field| field.name == *name);
    let columns: Vec<_> =
        entity.fields.iter().filter_map(|field| Some((field, position(&field.name)?))).collect();
    let record = |(row, item): (usize, &&Item)| {
        let values =
            columns.iter().filter_map(|(field, at)| Some((*field, draft.value(*at, row)?)));
        let derived = entity.item(
            &values.clone().map(|(field, value)| (field.name.clone(), value.clone())).collect(),
        );
        let written =
            values.map(|(field, value)| (field.name.clone(), field.field_type.write(value)));
        Part::new(Kind::Record, entity.id, "")
            .with_properties(written.chain(departures(entity, item, &derived, notes)))
    };
    draft.items.iter().enumerate().map(record).collect()
}

fn departures(
    entity: &Entity,
    item: &Item,
    derived: &Item,
    notes: &mut Notes,
) -> Vec<(Name, Data)> {
    if item == derived {
        return Vec::new();
    }
    let definition = &entity.table.definition;
    let subject =
        || format!("The `{}` item {}", entity.name, definition.key_of(item).unwrap_or_default());
    let mut departures = Vec::new();

    let omitted: Vec<&Name> =
        derived.iter().map(|(name, _)| name).filter(|name| item.get(name).is_none()).collect();
    if !omitted.is_empty() {
        notes.tally(NoteKind::Flagged, format!("{} lacks {omitted:?}", entity.name), || {
            let missed = definition
                .indexes
                .iter()
                .filter(|index| omitted.iter().any(|name| index.key.contains(name)));
            let indexes = listed(missed.map(|index| &index.name));
            format!(
                "{} lacks {}, unlike its siblings, so it is missing from {indexes}.",
                subject(),
                listed(&omitted)
            )
        });
        departures.push((OMIT.into(), Data::list(omitted.into_iter().cloned())));
    }

    let kept = item.iter().filter(|(name, value)| derived.get(name) != Some(value)).collect_vec();
    if let Some((name, value)) = kept.first() {
        let expected = derived.get(name);
        let cause = format!("{} keeps {:?}", entity.name, expected.map(|_| name));
        notes.tally(NoteKind::Flagged, cause, || match expected {
            Some(expected) => {
                format!("{} has {value} in `{name}`, where its fields give {expected}.", subject())
            }
            None => format!("{} has `{name}`, which its fields do not give.", subject()),
        });
        departures.push((
            KEEP.into(),
            Data::table(kept.iter().map(|(name, value)| ((*name).clone(), typed_data(value)))),
        ));
    }
    departures
}
