//! What holds for every design that edits can reach.

use keywright_engine::design::file::{reread, write};
use keywright_engine::design::{Design, Edit, Ids};

use super::random::{Dice, content};
use crate::file::{ODD, SHOP, design};

/// For each seed, the designs that a run of random edits passes through.
fn histories() -> impl Iterator<Item = Vec<Design>> {
    (0..90).map(|seed| {
        let (mut dice, mut ids) = (Dice::new(seed), Ids::new(seed));
        let mut history = vec![design(dice.pick(&[SHOP, ODD, "format = 1\n"]))];
        for _ in 0..60 {
            let last = history.last().unwrap();
            history.extend(last.apply(&dice.edits(last, &mut ids)).ok());
        }
        history
    })
}

#[test]
fn every_design_is_written_as_toml_that_reads_back_the_same() {
    for edited in histories().flat_map(|history| history.into_iter().rev().step_by(15)) {
        let text = write(&edited);
        text.parse::<toml_edit::DocumentMut>().unwrap_or_else(|error| panic!("{error}\n{text}"));
        let again = design(&text);
        assert_eq!(content(&again), content(&edited), "{text}");
        assert_eq!(write(&again), text);
        assert_eq!(reread(&text, &edited, &mut Ids::new(1000)).unwrap().edits, []);
    }
}

#[test]
fn undo_and_redo_are_exact() {
    for history in histories() {
        let whole = [history[0].clone(), history.last().unwrap().clone()];
        for pair in history.windows(2).chain([&whole[..]]) {
            for (from, to) in [(&pair[0], &pair[1]), (&pair[1], &pair[0])] {
                assert_eq!(&from.apply(&from.edits_to(to)).unwrap(), to);
            }
        }
    }
}

#[test]
fn unrelated_designs_that_share_ids_lead_to_each_other() {
    let (shop, odd) = (design(SHOP), design(ODD));
    assert_eq!(shop.apply(&shop.edits_to(&odd)).unwrap(), odd);
    assert_eq!(odd.apply(&odd.edits_to(&shop)).unwrap(), shop);
}

#[test]
fn rereading_any_text_arrives_at_that_text() {
    for history in histories() {
        let (base, text) = (&history[0], write(history.last().unwrap()));
        let edits = reread(&text, base, &mut Ids::new(1000)).unwrap().edits;
        assert_eq!(write(&base.apply(&edits).unwrap()), text);
    }
}

#[test]
fn designs_and_edits_survive_storage() {
    for history in histories() {
        let last = history.last().unwrap();
        let stored = serde_json::to_string(&(last, history[0].edits_to(last))).unwrap();
        let (design, edits): (Design, Vec<Edit>) = serde_json::from_str(&stored).unwrap();
        assert_eq!(&design, last);
        assert_eq!(&history[0].apply(&edits).unwrap(), last);
    }
}
