//! Why a row needs attention.

use itertools::Itertools;

use crate::design::{Row, Sample};
use crate::workbench::records;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// Two or three words.
    pub label: &'static str,
    /// Every cause, in full.
    pub reasons: Vec<String>,
    /// Whether the row is wrong, and not just unlike its siblings.
    pub is_error: bool,
    /// Whether [`records::derive_keys`] would change it.
    pub can_derive_keys: bool,
}

impl Flag {
    pub fn of(sample: &Sample, row: &Row) -> Option<Self> {
        let diagnostics = sample.diagnostics_of(row);
        let rivals = if row.storable { sample.rows_at(&row.table, &row.item) } else { &[] };
        let mut reasons = diagnostics.iter().map(|it| it.message.clone()).collect_vec();
        if let [holder, others @ ..] = rivals
            && holder.id == row.id
            && !others.is_empty()
        {
            reasons.push(match others.len() {
                1 => "1 other item has this primary key".into(),
                count => format!("{count} other items have this primary key"),
            });
        }
        let absent =
            row.table.definition.key.attributes().find(|key| row.item.get(&key.name).is_none());
        reasons.extend(
            absent.map(|key| format!("it has no `{}`, so the table cannot hold it", key.name)),
        );
        let is_error = !reasons.is_empty();
        reasons.extend(departures(row));

        let can_derive_keys = !records::derive_keys(sample, row.id).is_empty();
        let label = match () {
            () if absent.is_some() => "no key",
            () if !row.storable => "refused",
            () if rivals.len() > 1 => "duplicate key",
            () if is_error => "invalid",
            () if row.misfit => "misfit",
            () => return None,
        };
        Some(Self { label, reasons, is_error, can_derive_keys })
    }
}

/// How a misfit's item differs from the one that its record derives.
fn departures(row: &Row) -> Vec<String> {
    let Some(record) = row.record.as_ref().filter(|_| row.misfit) else { return Vec::new() };
    let (derived, entity) = (record.item(), &record.entity.name);
    let lacking = derived.iter().map(|(name, _)| name).filter(|name| row.item.get(name).is_none());
    let lacking = lacking.map(|name| format!("`{name}`")).join(" and ");
    let left =
        row.table.accesses().filter(|it| it.key().covers(&derived) && !it.key().covers(&row.item));
    let lack = match left.map(|access| access.name()).join(" and ") {
        _ if lacking.is_empty() => None,
        left if left.is_empty() => {
            Some(format!("it lacks {lacking}, unlike other `{entity}` items"))
        }
        left => Some(format!("it lacks {lacking}, so it is missing from {left}")),
    };
    let different = row.item.iter().filter_map(|(name, value)| match derived.get(name) {
        Some(own) if own == value => None,
        Some(_) => Some(format!("its `{name}` is not what its fields give")),
        None => Some(format!("it has `{name}`, which `{entity}` does not give it")),
    });
    lack.into_iter().chain(different).collect()
}
