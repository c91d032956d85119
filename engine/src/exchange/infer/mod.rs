//! From tables and items to a design with entities, whatever format they came in.
//!
//! Every step before the last is a guess. The last derives each item from its record and leaves
//! loose whatever does not come out the same, so a bad guess costs elegance and never data.

mod attributes;
mod draft;
mod entity_names;
mod field_names;
mod groups;
mod lexicon;
mod matching;
mod outline;
mod records;
mod references;
mod screen;
mod shapes;
mod sparse;
mod templates;
mod tokens;
mod types;

use std::collections::BTreeSet;

use self::draft::{Draft, Piece};
use self::lexicon::Glossary;
use self::outline::Outline;
use self::records::Rows;
use super::note::{NoteKind, Notes, listed};
use super::source::{Source, SourceTable};
use super::{starters, words};
use crate::design::field::FieldType;
use crate::design::{Design, Edit, EditError, Id, Ids, Kind, Sample, Schema};
use crate::dynamo::Name;

/// A table with the entities that were found in it.
struct Inferred<'a> {
    table: &'a SourceTable,
    type_attribute: Option<Name>,
    drafts: Vec<Draft<'a>>,
}

/// Fails only if the result is more than a design may hold.
pub(super) fn design(mut source: Source, notes: &mut Notes) -> Result<Design, EditError> {
    source.tables.iter_mut().for_each(|table| screen::screen(table, notes));
    let mut taken = BTreeSet::new();
    let tables: Vec<_> =
        source.tables.iter().map(|table| infer(table, &mut taken, notes)).collect();

    let mut outline =
        Outline { edits: Vec::new(), ids: Ids::new(0), several_tables: tables.len() > 1 };
    for (key, text) in [("name", &source.name), ("description", &source.description)] {
        let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        outline.edits.extend(text.map(|text| Edit::set(Id::ROOT, key, text)));
    }
    let mut placed = Vec::new();
    for Inferred { table, type_attribute, drafts } in &tables {
        let id = outline.add_table(table, type_attribute.as_ref());
        placed.push((id, outline.add_entities(drafts)));
    }
    let (bare, schema) = without_broken_entities(Design::default().apply(&outline.edits)?)?;

    let mut rows = Rows::new(outline.ids);
    for (Inferred { table, drafts, .. }, (id, entities)) in tables.iter().zip(placed) {
        let resolved = drafts
            .iter()
            .zip(entities)
            .filter_map(|(draft, id)| Some((draft, schema.entity_by_id(id)?)));
        rows.add_table(id, table, resolved, notes);
    }
    let patterns =
        starters::starter_patterns(&Sample::new(&bare.apply(&rows.excerpt)?), &mut rows.ids);
    bare.apply(&rows.edits)?.apply(&patterns)
}

/// Removing an entity can break another that refers to it, so this repeats.
fn without_broken_entities(mut design: Design) -> Result<(Design, Schema), EditError> {
    loop {
        let schema = Schema::resolve(&design);
        let is_broken = |id: &Id| !schema.entity_by_id(*id).is_some_and(|entity| entity.complete);
        let entities = design.children(Id::ROOT, Kind::Entity).map(|(id, _)| id);
        let removals: Vec<_> = entities.filter(is_broken).map(Edit::remove).collect();
        if removals.is_empty() {
            return Ok((design, schema));
        }
        design = design.apply(&removals)?;
    }
}

fn infer<'a>(
    table: &'a SourceTable,
    taken: &mut BTreeSet<Name>,
    notes: &mut Notes,
) -> Inferred<'a> {
    let groups::Grouping { naming_attribute, mut groups } = groups::group(table);
    // An entity's name is what its items store, so the attribute serves only if every name can stand.
    let is_free = |group: &groups::Group<'_>| {
        group.stated_name.as_ref().is_some_and(|name| !taken.contains(name))
    };
    let type_attribute = naming_attribute
        .clone()
        .filter(|_| groups.iter().all(|group| is_free(group) || group.rows.is_empty()));
    let stated: Vec<bool> = groups.iter().map(|group| group.stated_name.is_some()).collect();
    for name in groups.iter_mut().filter_map(|group| group.stated_name.as_mut()) {
        *name = words::unused(name, |name| taken.contains(name)).into();
        taken.insert(name.clone());
    }

    let mut drafts: Vec<_> = groups
        .into_iter()
        .map(|group| attributes::start(table, group, type_attribute.as_ref()))
        .collect();
    for (draft, stated) in drafts.iter_mut().zip(&stated) {
        let naming_field = draft
            .fields
            .iter()
            .position(|field| *stated && Some(&field.name) == naming_attribute.as_ref());
        if let Some((at, name)) =
            naming_field.and_then(|at| Some((at, Name::from(draft.value(at, 0)?.as_str()?))))
        {
            draft.fields[at].field_type = FieldType::Enum([name].into());
        }
        templates::find_keys(draft, type_attribute.as_ref());
        sparse::explain_sparse_keys(draft);
    }
    let glossary = glossary(table, &drafts);
    entity_names::name_entities(&mut drafts, &glossary, taken);
    references::link(&mut drafts, &glossary);
    field_names::name_fields(&mut drafts, &glossary);
    for draft in &mut drafts {
        types::fit_to_keys(draft);
        types::note_broken_times(draft, notes);
        sparse::note_sparse_keys(draft, notes);
    }
    note_entities(table, &drafts, &stated, notes);
    Inferred { table, type_attribute, drafts }
}

fn glossary(table: &SourceTable, drafts: &[Draft<'_>]) -> Glossary {
    let labels = drafts
        .iter()
        .flat_map(|draft| &draft.keys)
        .flat_map(|key| &key.pieces)
        .filter_map(Piece::label);
    let fields = drafts.iter().flat_map(|draft| &draft.fields).map(|field| &*field.name);
    let entities =
        drafts.iter().map(|draft| &*draft.name).chain(table.hints.iter().map(|hint| &*hint.name));
    Glossary::new(labels.chain(fields).chain(entities).chain([&*table.definition.name]))
}

fn note_entities(table: &SourceTable, drafts: &[Draft<'_>], stated: &[bool], notes: &mut Notes) {
    let name = &table.definition.name;
    let guessed =
        drafts.iter().zip(stated).filter(|(draft, stated)| !**stated && draft.hint.is_none());
    let guessed: Vec<_> = guessed.map(|(draft, _)| &draft.name).collect();
    if !guessed.is_empty() {
        notes.push(
            NoteKind::Guessed,
            format!(
                "Table `{name}` does not name its entities. Its items suggest {}.",
                listed(guessed)
            ),
        );
    }
    let is_used = |hint: &Name| {
        drafts
            .iter()
            .any(|draft| draft.name == *hint || draft.hint.is_some_and(|used| used.name == *hint))
    };
    let listing: BTreeSet<_> = table.rows.iter().filter_map(|row| row.hint).collect();
    let empty = table.hints.iter().enumerate().filter(|(at, _)| !listing.contains(at));
    let unused: BTreeSet<_> =
        empty.map(|(_, hint)| &hint.name).filter(|hint| !is_used(hint)).collect();
    if !unused.is_empty() {
        let message = format!(
            "Table `{name}` describes {}, but lists no items of their own for them.",
            listed(unused)
        );
        notes.push(NoteKind::LeftOut, message);
    }
}
