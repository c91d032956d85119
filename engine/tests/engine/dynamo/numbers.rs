//! Exact decimals: recorded vectors, and `bigdecimal` as the oracle.

use bigdecimal::BigDecimal;
use keywright_engine::dynamo::Number;
use proptest::prelude::*;

use super::fixtures::*;

#[track_caller]
fn number(text: &str) -> Number {
    text.parse().unwrap()
}

#[test]
fn numbers_read_back_in_one_form() {
    let (largest, smallest) = (format!("1{}", "0".repeat(125)), format!("0.{}1", "0".repeat(129)));
    for (given, expected) in [
        ("0042.1200", "42.12"),
        ("+5", "5"),
        (".5", "0.5"),
        ("5.", "5"),
        ("-0", "0"),
        ("+1.50", "1.5"),
        ("1e2", "100"),
        ("0e125", "0"),
        ("1E125", &largest),
        ("1E-130", &smallest),
    ] {
        assert_eq!(number(given).to_string(), expected);
    }
}

#[test]
fn nothing_is_rounded_or_guessed() {
    for malformed in ["1.2.3", "1+2", "+e2", "1e", " 1", "1 ", "", ".", "--1", "1e+-2", "NaN", "٣"]
    {
        refused(malformed.parse::<Number>(), "cannot be converted");
    }
    for (given, phrase) in [
        (&*"1".repeat(39), "38 significant digits"),
        (&"9".repeat(400), "38 significant digits"),
        ("1e126", "overflow"),
        ("10e99999999999", "overflow"),
        ("0e126", "overflow"),
        ("1e9223372036854775808", "cannot be converted"),
        ("1e-131", "underflow"),
        ("0.1e-99999999999", "underflow"),
    ] {
        refused(given.parse::<Number>(), phrase);
    }
}

#[test]
fn stored_form() {
    for (given, expected) in [
        ("0", "80"),
        ("1", "c102"),
        ("999.9", "c20a645b"),
        ("7", "c108"),
        ("-999.9", "3d5c020b66"),
        ("-0.09", "3f5c66"),
        ("0.012345", "c002182e"),
    ] {
        let hex: String =
            number(given).to_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hex, expected, "{given}");
    }
}

#[test]
fn sizes() {
    for (bytes, numbers) in [
        (1, "0 -0"),
        (2, "1 12 15 0042 100 0.15 0.0000001 1E125 1E-100"),
        (3, "123 1234 1010 1.5 1.2 1.200 -42 110 0.012"),
        (4, "1.234 123456 100.5"),
        (5, "3.14159"),
        (20, "12345678901234567890123456789012345678"),
    ] {
        for given in numbers.split(' ') {
            assert_eq!(number(given).size(), bytes, "{given}");
        }
    }
}

#[test]
fn conversions() {
    assert_eq!(Number::from(i64::MIN).to_i128(), Some(i64::MIN.into()));
    assert_eq!(number("1.5").to_i128(), None);
    assert_eq!(number("1e39").to_i128(), None);
    assert_eq!([number("1.250").scale(), number("1200").scale()], [2, 0]);
    assert_eq!(number("-2.5e3").to_f64(), -2500.0);
}

/// Spellings that crowd the edges: runs of nines and zeros, 38 digits, and the ends of the range.
fn spelling() -> impl Strategy<Value = String> {
    let digit = prop_oneof![Just('0'), Just('9'), prop::char::range('0', '9')];
    let digits = prop_oneof![1..4usize, 1..42usize, 36..40usize]
        .prop_flat_map(move |length| prop::collection::vec(digit.clone(), length));
    let power = prop_oneof![4 => -2..3, 2 => -40..40, 1 => -133..-127, 1 => 122..128];
    (any::<bool>(), digits, power).prop_map(|(negative, mut digits, power)| {
        digits.insert(1, '.');
        format!("{}{}e{power}", if negative { "-" } else { "" }, String::from_iter(digits))
    })
}

fn exact(text: &str) -> BigDecimal {
    text.parse().unwrap()
}

/// The value, if DynamoDB can hold it.
fn representable(value: BigDecimal) -> Option<BigDecimal> {
    let in_range = value == exact("0") || (exact("1e-130")..exact("1e126")).contains(&value.abs());
    (in_range && value.normalized().digits() <= 38).then_some(value)
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn agrees_with_bigdecimal(left in spelling(), right in spelling()) {
        let as_exact = |number: Result<Number, _>| number.ok().map(|number| exact(&number.to_string()));
        // Zero is refused for the exponent that it is written with, which a value cannot show.
        prop_assume!(exact(&left) != exact("0") || left.parse::<Number>().is_ok());
        prop_assert_eq!(as_exact(left.parse()), representable(exact(&left)));
        if let (Ok(one), Ok(other)) = (left.parse::<Number>(), right.parse::<Number>()) {
            let (left, right) = (exact(&left), exact(&right));
            prop_assert_eq!(one.cmp(&other), left.cmp(&right));
            prop_assert_eq!(one == other, left == right);
            prop_assert_eq!(one.to_bytes().cmp(&other.to_bytes()), left.cmp(&right));
            prop_assert_eq!(one.to_bytes().len(), one.size());
            prop_assert_eq!(as_exact(one.checked_add(&other)), representable(&left + &right));
            prop_assert_eq!(as_exact(one.checked_sub(&other)), representable(&left - &right));
        }
    }
}
