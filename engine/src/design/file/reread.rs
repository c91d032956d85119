//! Reading edited text as edits to the design that it was written from.

use std::collections::BTreeMap;

use super::matching::counterparts;
use super::{ReadError, SourceMap, read, write};
use crate::design::document::{Design, Edit, Id, Ids, Part, position};

/// What an author did to a design's text.
#[derive(Debug)]
pub struct Revision {
    /// Only what the author changed, so they can be applied to a design that has moved on.
    pub edits: Vec<Edit>,
    /// The design that the text describes, and so the base for the text's next revision.
    pub design: Design,
    /// Locates the parts of that design in the text.
    pub map: SourceMap,
}

/// Reads `text` as a revision of `write(base)`. Parts keep their ids; new ones take theirs from `ids`.
pub fn reread(text: &str, base: &Design, ids: &mut Ids) -> Result<Revision, ReadError> {
    let (edited, map) = read(text)?;
    // Compared with the base as it reads back, so that only the author's changes are differences.
    let (written, _) = adopt(&read(&write(base))?.0, base, ids);
    let (design, aliases) = adopt(&edited, &written, ids);
    Ok(Revision { edits: written.edits_to(&design), design, map: map.with_aliases(aliases) })
}

/// The design as a file, and a map that locates its parts in that text.
pub fn write_mapped(design: &Design) -> (String, SourceMap) {
    let text = write(design);
    let map =
        read(&text).map(|(fresh, map)| map.with_aliases(adopt(&fresh, design, &mut Ids::new(0)).1));
    (text, map.unwrap_or_default())
}

/// `fresh` with the ids and positions of its counterparts in `base`, and each id's former one.
fn adopt(fresh: &Design, base: &Design, ids: &mut Ids) -> (Design, BTreeMap<Id, Id>) {
    let mut design = Design::default();
    design.put(Id::ROOT, fresh.root().clone());
    let mut aliases = BTreeMap::from([(Id::ROOT, Id::ROOT)]);
    let mut parents = vec![(Id::ROOT, Id::ROOT, fresh.root().kind)];
    while let Some((fresh_parent, parent, parent_kind)) = parents.pop() {
        for kind in parent_kind.children() {
            let news: Vec<_> = fresh.children(fresh_parent, *kind).collect();
            let olds: Vec<_> = base.children(parent, *kind).collect();
            let matched = counterparts(&olds, &news);
            let siblings: Vec<_> = (matched.iter())
                .map(|old| match old.map(|index| olds[index]) {
                    Some((id, part)) => (id, Some(part.position)),
                    None => (unused_id(base, ids), None),
                })
                .collect();
            for (index, position) in position::assign(&siblings).into_iter().enumerate() {
                let ((id, _), (fresh_id, part)) = (siblings[index], news[index]);
                let part = Part { parent, position, ..Part::clone(part) };
                match base.part(id).filter(|old| ***old == part) {
                    Some(same) => design.put(id, same.clone()),
                    None => design.put(id, part),
                }
                aliases.insert(id, fresh_id);
                parents.push((fresh_id, id, *kind));
            }
        }
    }
    (design, aliases)
}

fn unused_id(base: &Design, ids: &mut Ids) -> Id {
    loop {
        let id = ids.next_id();
        if base.part(id).is_none() {
            return id;
        }
    }
}
