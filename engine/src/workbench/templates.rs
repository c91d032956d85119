//! An entity's templates for one key attribute, as a form shows and changes them.

use std::collections::BTreeSet;

use super::fields::pin_identity;
use super::places::{each, one_or_list, text_of};
use crate::design::{Data, Design, Diagnostic, Edit, Entity, Id, Ids, Inner, Kind, Part};
use crate::dynamo::Name;

/// One template as typed. `when` is `Some("")` while its condition is still to be written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alternative {
    pub template: String,
    pub when: Option<String>,
}

/// Always at least one, which is blank if the entity has no template for the attribute.
pub fn read(design: &Design, entity: Id, attribute: &str) -> Vec<Alternative> {
    let key = design.find(entity, Kind::Key, attribute).and_then(|id| design.part(id));
    let alternative = |data: &Data| Alternative {
        template: text_of(data.get("template").or(Some(data))),
        when: data.get("when").map(|when| text_of(Some(when))),
    };
    match each(key.and_then(|key| key.get("value"))) {
        [] => vec![Alternative::default()],
        list => list.iter().map(alternative).collect(),
    }
}

/// Adds, changes or removes the key. With nothing typed there is no key.
pub fn write(
    design: &Design,
    entity: Id,
    attribute: &str,
    alternatives: &[Alternative],
    ids: &mut Ids,
) -> Vec<Edit> {
    let data = |Alternative { template, when }: &Alternative| match when {
        Some(when) => Data::table([("template", template.as_str()), ("when", when.as_str())]),
        None => template.as_str().into(),
    };
    let value = one_or_list(alternatives.iter().map(data).collect());
    let edit = match (
        design.find(entity, Kind::Key, attribute),
        value.filter(|it| it.as_text() != Some("")),
    ) {
        (Some(id), Some(value)) => Edit::set(id, "value", value),
        (Some(id), None) => Edit::remove(id),
        (None, Some(value)) => {
            Edit::add(ids.next_id(), Part::new(Kind::Key, entity, attribute).with("value", value))
        }
        (None, None) => return Vec::new(),
    };
    pin_identity(design, entity).into_iter().chain([edit]).collect()
}

/// The attributes that an entity can have templates for, under the table or index that first uses each.
/// Templates for attributes that are no keys come last, under no name.
pub fn groups(design: &Design, entity: &Entity) -> Vec<(Option<Name>, Vec<Name>)> {
    let mut seen = BTreeSet::new();
    let keys = entity.table.accesses().map(|access| {
        (
            Some(access.name().clone()),
            access.key().attributes().map(|key| key.name.clone()).collect(),
        )
    });
    let written: Vec<_> =
        design.children(entity.id, Kind::Key).map(|(_, key)| key.name.clone()).collect();
    let groups = keys.chain([(None, written)]).filter_map(|(name, mut attributes)| {
        attributes.retain(|attribute| seen.insert(attribute.clone()));
        (!attributes.is_empty()).then_some((name, attributes))
    });
    groups.collect()
}

/// Which alternative a key's diagnostic is about, and whether it is about the `when`.
pub fn blamed(diagnostic: &Diagnostic) -> (usize, bool) {
    let path = &diagnostic.place.path;
    let position = if let Some(Inner::Index(at)) = path.first() { *at } else { 0 };
    (position, path.contains(&Inner::Key("when".into())))
}
