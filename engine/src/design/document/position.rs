//! The numbers that order siblings, spaced so that one can go between two others.

use std::sync::Arc;

use super::{Design, Edit, Id, Part};

pub const GAP: u64 = 1024;

/// Keeps a position above zero, which means unplaced, and exact in JavaScript.
pub fn clamp(position: u64) -> u64 {
    position.clamp(1, (1 << 53) - 1)
}

pub fn after(last: Option<(Id, &Arc<Part>)>) -> u64 {
    clamp(last.map_or(0, |(_, part)| part.position) + GAP)
}

/// Positions for siblings in the order given, changing few of those that they have.
pub fn assign(siblings: &[(Id, Option<u64>)]) -> Vec<u64> {
    let kept = longest_rise(siblings);
    let mut positions = Vec::with_capacity(siblings.len());
    let mut last = (0, Id::ROOT);
    for (index, held) in kept {
        let (id, waiting) = (siblings[index].0, (index - positions.len()) as u64);
        let room = held.saturating_sub(last.0);
        // Without room for those before it, this one has to move as well.
        if room > waiting || (waiting == 0 && (held, id) > last) {
            let step = room / (waiting + 1);
            positions.extend((1..=waiting).map(|count| last.0 + count * step));
            positions.push(held);
            last = (held, id);
        }
    }
    let waiting = (siblings.len() - positions.len()) as u64;
    positions.extend((1..=waiting).map(|count| clamp(last.0 + count * GAP)));
    positions
}

/// The index and position of each sibling in a longest sequence that is already in order.
fn longest_rise(siblings: &[(Id, Option<u64>)]) -> Vec<(usize, u64)> {
    let order = |index: usize| (siblings[index].1, siblings[index].0);
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; siblings.len()];
    for index in (0..siblings.len()).filter(|index| siblings[*index].1.is_some()) {
        let length = ends.partition_point(|end| order(*end) < order(index));
        previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |index| previous[*index]);
    let mut rise: Vec<_> =
        backwards.filter_map(|index| Some((index, siblings[index].1?))).collect();
    rise.reverse();
    rise
}

impl Design {
    /// The edits that put a part just before its sibling `before`, or last.
    pub fn edits_to_move(&self, id: Id, before: Option<Id>) -> Vec<Edit> {
        let Some(part) = self.part(id).filter(|_| before != Some(id)) else { return Vec::new() };
        let others = self.children(part.parent, part.kind).filter(|(other, _)| *other != id);
        let mut siblings: Vec<_> = others.map(|(id, part)| (id, Some(part.position))).collect();
        let index = siblings.iter().position(|(other, _)| Some(*other) == before);
        siblings.insert(index.unwrap_or(siblings.len()), (id, None));
        std::iter::zip(assign(&siblings), siblings)
            .filter(|(position, (_, held))| Some(*position) != *held)
            .map(|(position, (id, _))| Edit::Move { id, position })
            .collect()
    }
}
