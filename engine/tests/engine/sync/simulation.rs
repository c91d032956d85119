//! Random edits, undos, delays, lost connections, closed tabs and restarts always converge.

use std::collections::BTreeSet;

use keywright_engine::design::{Edit, Id, Ids};
use keywright_engine::sync::{Replica, Tab};

use super::network::{Network, through_json};
use crate::document::random::Dice;
use crate::file::{SHOP, design};

#[test]
fn replicas_converge_and_no_edit_is_lost_or_applied_twice() {
    for seed in 0..40 {
        let (mut dice, mut ids) = (Dice::new(seed), Ids::new(seed));
        let mut network = Network::new(design(SHOP), 3);
        let mut marks = BTreeSet::new();
        for step in 0..400 {
            let client = dice.below(3);
            let replica = network.replica(client);
            match dice.below(40) {
                0..8 => {
                    let edits = dice.edits(replica.design(), &mut ids);
                    // Some of these are meant to be refused.
                    replica.edit(edits, dice.pick(&[None, Some("typing")])).ok();
                }
                8 => {
                    let mark = Edit::set(Id::ROOT, format!("mark{step}"), step);
                    if replica.edit(vec![mark], None).is_ok() {
                        let last = replica.queue().transactions.pop().unwrap();
                        marks.insert((last.tab, last.counter));
                    }
                }
                9 | 10 => drop(replica.undo()),
                11 => drop(replica.redo()),
                12 => network.cut(client),
                13 if dice.below(4) == 0 => network.restart_server(),
                14 if dice.below(3) == 0 => {
                    let queue = through_json(&replica.queue());
                    *replica = Replica::new(Tab(100 + step.unsigned_abs()));
                    replica.adopt(queue.clone()).unwrap();
                    network.cut(client);
                    // Without locks, a second tab may find the same queue.
                    network.replica(dice.below(3)).adopt(queue).unwrap();
                }
                15..25 => _ = network.send(client),
                _ => _ = network.deliver(client),
            }
        }
        network.settle();
        let logged =
            network.log.iter().map(|entry| (entry.transaction.tab, entry.transaction.counter));
        let logged: BTreeSet<_> = logged.collect();
        assert_eq!(logged.len(), network.log.len(), "seed {seed} applied a transaction twice");
        assert!(marks.is_subset(&logged), "seed {seed} lost an edit");
    }
}
