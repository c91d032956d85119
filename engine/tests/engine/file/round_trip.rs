use keywright_engine::design::file::{read, write};

#[test]
fn shop_is_written_as_it_was_read() {
    assert_eq!(write(&read(super::SHOP).unwrap().0), super::SHOP);
}
