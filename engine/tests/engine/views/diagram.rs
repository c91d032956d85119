//! The layout of entities and references.

use itertools::Itertools;
use keywright_engine::design::Schema;
use keywright_engine::workbench::diagram::{Diagram, Frame};
use proptest::prelude::*;

use crate::file::design;

/// Each list holds the entities that one entity refers to.
fn diagram(references: &[Vec<usize>]) -> Diagram {
    let entities = references.iter().enumerate().map(|(number, targets)| {
        let fields = targets
            .iter()
            .enumerate()
            .map(|(at, target)| format!(", r{at} = 'E{}.id'", target % references.len()));
        format!("[entity.E{number}]\nfields = {{ id = 'id'{} }}", fields.format(""))
    });
    Diagram::of(&Schema::resolve(&design(&format!(
        "[table.Main]\npartition_key = 'id'\n{}",
        entities.format("\n")
    ))))
}

fn holds(frame: Frame, (x, y): (i32, i32)) -> bool {
    frame.x < x && x < frame.x + frame.width && frame.y < y && y < frame.y + frame.height
}

#[test]
fn an_entity_stands_right_of_those_it_refers_to() {
    let diagram = diagram(&[vec![1, 2], vec![2], vec![], vec![]]);
    let [line, order, customer, alone] =
        diagram.boxes.iter().map(|it| it.frame).collect_array().unwrap();
    assert!(customer.x < order.x && order.x < line.x);
    assert!(alone.y > line.y + line.height);
    assert_eq!(diagram.arrows[0].description, "E0.r0 refers to E1.id");
    assert_eq!(diagram.arrows[0].points.last().unwrap().0, order.x + order.width);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn nothing_overlaps_a_box(references in prop::collection::vec(prop::collection::vec(0..12_usize, 0..4), 1..12)) {
        let diagram = diagram(&references);
        prop_assert_eq!(diagram.arrows.len(), references.iter().flatten().count());
        let frames = diagram.boxes.iter().map(|it| it.frame).collect_vec();
        for (one, other) in frames.iter().tuple_combinations() {
            let apart = |a: &Frame, b: &Frame| a.x + a.width < b.x || a.y + a.height < b.y;
            prop_assert!(apart(one, other) || apart(other, one));
        }
        let canvas = Frame { x: 0, y: 0, width: diagram.width, height: diagram.height };
        for (start, end) in diagram.arrows.iter().flat_map(|arrow| arrow.points.iter().tuple_windows()) {
            let middle = (start.0.midpoint(end.0), start.1.midpoint(end.1));
            prop_assert!(holds(canvas, middle) && !frames.iter().any(|frame| holds(*frame, middle)));
        }
        prop_assert!(frames.iter().all(|it| holds(canvas, (it.x, it.y)) && holds(canvas, (it.x + it.width, it.y + it.height))));
    }
}
