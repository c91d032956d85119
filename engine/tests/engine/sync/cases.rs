//! The ways in which editing together goes wrong, one at a time.

use keywright_engine::design::file::write;
use keywright_engine::design::{Data, Design, Edit, Id, Ids, Kind, Part};
use keywright_engine::sync::{
    Access, ClientMessage, Hello, Ledger, PROTOCOL, Replica, ServerMessage, Status, Tab,
};

use super::network::Network;
use crate::file::{SHOP, design, id};

const PATTERN: &str = "pattern/customer";

fn two_editors() -> Network {
    Network::new(design(SHOP), 2)
}

fn shop_id(path: &str) -> Id {
    id(&design(SHOP), path)
}

fn get(design: &Design, key: &str) -> Option<Data> {
    design.part(shop_id(PATTERN))?.get(key).cloned()
}

impl Network {
    #[track_caller]
    fn edit(&mut self, client: usize, edit: Edit) {
        self.replica(client).edit(vec![edit], None).unwrap();
    }

    /// Sets a property of the pattern, as typing in its input does.
    fn enter(&mut self, client: usize, key: &str, value: impl Into<Data>) {
        self.replica(client)
            .edit(vec![Edit::set(shop_id(PATTERN), key, value)], Some(key))
            .unwrap();
    }
}

#[test]
fn an_edit_whose_acknowledgement_was_lost_applies_once() {
    let mut network = two_editors();
    network.enter(0, "rate", 1);
    assert_eq!(network.replica(0).status(), Status::Saving);
    network.send(0);
    network.restart_server();
    assert_eq!(network.replica(0).status(), Status::Offline);
    network.settle();
    assert_eq!(network.log.len(), 1);
}

#[test]
fn a_missed_entry_forces_a_fresh_snapshot() {
    let mut network = two_editors();
    network.enter(0, "rate", 1);
    network.enter(0, "title", "T");
    while network.send(0) {}
    network.clients[1].down.pop_front();
    assert_eq!(get(&network.settle(), "rate"), Some(1.into()));
}

#[test]
fn the_last_write_to_a_property_wins_without_flicker() {
    let mut network = two_editors();
    network.enter(0, "title", "T");
    network.enter(0, "rate", 1);
    network.enter(1, "rate", 2);
    while network.send(0) || network.send(1) {}
    while network.deliver(1) {
        assert_eq!(get(network.replica(1).design(), "rate"), Some(2.into()));
    }
    assert_eq!(get(&network.settle(), "title"), Some("T".into()));
}

#[test]
fn an_edit_to_a_deleted_part_is_dropped_and_its_author_told() {
    let mut network = two_editors();
    network.edit(0, Edit::remove(shop_id(PATTERN)));
    network.enter(1, "rate", 1);
    assert_eq!(network.settle().part(shop_id(PATTERN)), None);
    assert_eq!(network.clients[1].notices, ["Someone else deleted what you were editing."]);
}

#[test]
fn a_rename_and_its_undo_carry_other_peoples_references_along() {
    let mut network = two_editors();
    network.enter(0, "intent", "SELECT * FROM Order");
    network.edit(1, Edit::rename(shop_id("entity/Order"), "Sale"));
    assert_eq!(get(&network.settle(), "intent"), Some("SELECT * FROM Sale".into()));
    network.replica(1).undo().unwrap();
    assert_eq!(get(&network.settle(), "intent"), Some("SELECT * FROM Order".into()));
}

#[test]
fn an_edit_that_crosses_a_rename_follows_it() {
    let mut network = two_editors();
    network.edit(0, Edit::rename(shop_id("entity/Order"), "Sale"));
    network.edit(0, Edit::rename(shop_id("entity/Order/fields/total"), "amount"));
    while network.send(0) {}
    network.restart_server();
    let record = shop_id("entity/Order/records/0");
    network.enter(1, "intent", "SELECT total FROM Order");
    network.edit(1, Edit::set(record, "total", 7));
    let merged = network.settle();
    assert_eq!(get(&merged, "intent"), Some("SELECT amount FROM Sale".into()));
    let record = merged.part(record).unwrap();
    assert_eq!((record.get("amount"), record.get("total")), (Some(&7.into()), None));
}

#[test]
fn a_rejected_transaction_rolls_back_whole_with_its_reason() {
    let mut network = two_editors();
    network.edit(0, Edit::rename(shop_id("entity/Order"), "Sale"));
    let edits =
        vec![Edit::set(Id::ROOT, "name", "Mine"), Edit::rename(shop_id("entity/Customer"), "Sale")];
    network.replica(1).edit(edits, None).unwrap();
    assert_eq!(network.settle().root().get("name"), Some(&"Shop".into()));
    let notice = "A change was not saved. Another entity is already named `Sale`.";
    assert_eq!(network.clients[1].notices, [notice]);
}

#[test]
fn keystrokes_undo_as_one_step_around_other_peoples_edits() {
    let mut network = two_editors();
    network.enter(0, "title", "A");
    network.enter(1, "rate", 5);
    network.settle();
    network.enter(0, "title", "AB");
    network.enter(0, "title", "ABC");
    network.replica(0).undo().unwrap();
    let undone = network.settle();
    assert_eq!((get(&undone, "title"), get(&undone, "rate")), (None, Some(5.into())));
    assert!(!network.replica(0).can_undo());
    network.replica(0).redo().unwrap();
    assert_eq!(get(&network.settle(), "title"), Some("ABC".into()));
}

#[test]
fn undo_spares_a_later_edit_by_someone_else() {
    let mut network = two_editors();
    let (added, both) =
        (Ids::new(1).next_id(), ["rate", "title"].map(|key| Edit::set(shop_id(PATTERN), key, 1)));
    network.edit(0, Edit::add(added, Part::new(Kind::Entity, Id::ROOT, "New")));
    network.replica(0).edit(both.into(), None).unwrap();
    network.settle();
    network.enter(1, "rate", 2);
    network.edit(1, Edit::set(added, "count", 3));
    network.settle();
    network.replica(0).undo().unwrap();
    let refusal = network.replica(0).undo().unwrap_err();
    assert_eq!(refusal.message, "Someone else has changed that since, so it stays as it is.");
    let undone = network.settle();
    assert_eq!((get(&undone, "title"), get(&undone, "rate")), (None, Some(2.into())));
    assert!(undone.part(added).is_some());
}

#[test]
fn undo_restores_ids_places_and_comments() {
    let mut network = two_editors();
    network.edit(0, Edit::remove(shop_id("entity/Order")));
    network.edit(0, Edit::remove(shop_id("entity/Customer")));
    network.settle();
    network.replica(0).undo().unwrap();
    network.replica(0).undo().unwrap();
    assert_eq!(network.settle(), design(SHOP));
    assert_eq!(write(network.ledger.design()), SHOP);
}

#[test]
fn a_restored_backup_replaces_what_clients_hold_and_keeps_their_pending_edits() {
    let mut network = two_editors();
    network.enter(0, "title", "Pending");
    network.ledger = Ledger::new(design(&SHOP.replace("1000", "9")), 1).with_epoch(2);
    network.cut(0);
    network.cut(1);
    let restored = network.settle();
    assert_eq!(
        (get(&restored, "title"), get(&restored, "rate")),
        (Some("Pending".into()), Some(9.into()))
    );
}

#[test]
fn a_failed_write_is_not_called_saved() {
    let mut network = two_editors();
    network.enter(0, "rate", 1);
    network.replica(0).outgoing();
    network.clients[0]
        .down
        .push_back(ServerMessage::Failed { reason: "The disk is full.".to_owned() });
    network.deliver(0);
    assert_eq!(network.replica(0).status(), Status::Offline);
    assert_eq!(get(&network.settle(), "rate"), Some(1.into()));
}

#[test]
fn another_protocol_asks_for_a_reload_and_keeps_the_queue() {
    let mut network = two_editors();
    network.enter(0, "rate", 1);
    let hello = Hello { protocol: PROTOCOL + 1, known: None, tabs: Vec::new() };
    let answer = network.ledger.greet(&hello, Access::View);
    let replica = network.replica(0);
    replica.receive(answer);
    replica.disconnect();
    assert_eq!((replica.status(), replica.queue().transactions.len()), (Status::Outdated, 1));
}

#[test]
fn a_viewer_cannot_edit() {
    let mut viewer = Replica::new(Tab(1));
    let ClientMessage::Hello(hello) = viewer.connect() else {
        panic!("a connection opens with a hello")
    };
    viewer.receive(Ledger::new(design(SHOP), 1).greet(&hello, Access::View));
    assert!(viewer.edit(vec![Edit::set(Id::ROOT, "name", "Mine")], None).is_err());
    assert_eq!(viewer.outgoing(), []);
    assert_eq!(viewer.design(), &design(SHOP));
}
