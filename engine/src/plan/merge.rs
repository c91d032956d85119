//! Combines the proposals for several entities or templates into whole reads.

use std::sync::Arc;

use itertools::Itertools;

use super::Read;
use super::keying::Keying;
use super::range::KeyText;
use crate::design::{Access, Segment, Table, Template};
use crate::dynamo::KeyType;
use crate::dynamo::syntax::Expr;

/// Reads that might serve all the `proposals`, from the most selective. Only one entity's templates may
/// be read with a call each; different entities must share a partition.
pub(super) fn reads(
    table: &Arc<Table>,
    access: Access<'_>,
    proposals: &[Vec<Keying>],
    one_entity: bool,
) -> Vec<Read> {
    let read = |keyings: &[&Keying]| {
        let keys =
            keyings.iter().map(|it| [&it.partition[..], &it.sort].concat()).unique().collect();
        let loops = keyings
            .iter()
            .flat_map(|it| &it.loops)
            .unique_by(|it| &it.parameter.name)
            .cloned()
            .collect();
        Read::new(table, access.id, keys, loops)
    };
    let Some((own, others)) = proposals.split_first() else { return Vec::new() };
    let is_shared = |keying: &&Keying| {
        others.iter().all(|options| {
            options.iter().any(|it| {
                (&it.partition, &it.sort, &it.loops)
                    == (&keying.partition, &keying.sort, &keying.loops)
            })
        })
    };
    let mut reads = own.iter().filter(is_shared).map(|keying| read(&[keying])).collect_vec();
    let firsts = proposals.iter().filter_map(|options| options.first()).collect_vec();
    if others.is_empty() {
        return reads;
    }
    if let Ok((partition, loops)) =
        firsts.iter().map(|it| (&it.partition, &it.loops)).all_equal_value()
    {
        for sort in spanning_tests(access, &firsts.iter().map(|it| &it.sort_prefix).collect_vec()) {
            reads.push(read(&[&Keying {
                partition: partition.clone(),
                sort: Vec::from_iter(sort),
                loops: loops.clone(),
                ..Keying::default()
            }]));
        }
    }
    let most_options = proposals.iter().map(Vec::len).max().filter(|_| one_entity).unwrap_or(0);
    for choice in 0..most_options {
        reads.push(read(
            &proposals
                .iter()
                .filter_map(|options| options.get(choice).or(options.last()))
                .collect_vec(),
        ));
    }
    reads
}

/// Sort conditions that take in all the prefixes: what they begin with, or from the least to the greatest.
fn spanning_tests(access: Access<'_>, prefixes: &[&Template]) -> Vec<Option<Expr>> {
    let Some(attribute) = access.key().sort.first().filter(|key| key.key_type == KeyType::S) else {
        return vec![None];
    };
    let steps = prefixes
        .iter()
        .map(|prefix| prefix.segments().iter().flat_map(single_steps).collect_vec())
        .collect_vec();
    let shared = (0..)
        .take_while(|&at| {
            steps.iter().map(|it| it.get(at)).all_equal_value().is_ok_and(|it| it.is_some())
        })
        .count();
    let text = |steps: &[Segment]| KeyText { attribute, text: steps.iter().cloned().collect() };
    let mut tests = vec![steps.first().and_then(|it| text(&it[..shared]).begins())];
    if let Some((least, greatest)) = steps.iter().minmax().into_option() {
        // The greatest prefix may be a whole key, and then it is the end itself.
        tests.extend(text(least).up_to(&text(greatest)).map(Some));
        tests.extend(text(greatest).successor().and_then(|end| text(least).up_to(&end)).map(Some));
    }
    tests
}

fn single_steps(segment: &Segment) -> Vec<Segment> {
    match segment {
        Segment::Literal(text) => text.chars().map(|c| Segment::Literal(c.into())).collect(),
        hole => vec![hole.clone()],
    }
}
