//! DynamoDB's exact decimals.

use std::{cmp::Ordering, fmt, ops::Neg, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Error;

/// A decimal of up to 38 significant digits: zero, or a magnitude from 1E-130 to just below 1E126.
///
/// Nothing is ever rounded. What does not fit is an error.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Number {
    /// The significant digits, with no trailing zero, so that each value has one form. Held as two
    /// halves because the alignment of a `u128` would make every `Value` a third larger.
    halves: [u64; 2],
    /// The power of ten of the last digit.
    exponent: i16,
    digits: u8,
    negative: bool,
}

pub(super) const UNDERFLOW: &str =
    "Number underflow. Attempting to store a number with magnitude smaller than supported range";

const MAX_DIGITS: u32 = 38;
const MAX_POWER: i64 = 125;
const MIN_POWER: i64 = -130;
/// A negative number with this many digit pairs is encoded without its closing byte.
const MAX_PAIRS: usize = 20;

impl Number {
    pub const ZERO: Self = Self { halves: [0, 0], exponent: 0, digits: 0, negative: false };

    pub fn checked_add(&self, other: &Self) -> Result<Self, Error> {
        let (coarse, fine) =
            if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        if coarse.is_zero() {
            return Ok(fine.clone());
        }
        if fine.is_zero() {
            return Ok(coarse.clone());
        }
        // A sum that fits in 38 digits has aligned terms below 2E38, which a `u128` holds.
        let aligned = 10u128
            .checked_pow(coarse.exponent.abs_diff(fine.exponent).into())
            .and_then(|shift| coarse.coefficient().checked_mul(shift))
            .ok_or_else(too_precise)?;
        let sum = if coarse.negative == fine.negative {
            aligned.checked_add(fine.coefficient()).ok_or_else(too_precise)?
        } else {
            aligned.abs_diff(fine.coefficient())
        };
        let negative = if aligned >= fine.coefficient() { coarse.negative } else { fine.negative };
        Self::checked(negative, sum, fine.exponent.into())
    }

    pub fn checked_sub(&self, other: &Self) -> Result<Self, Error> {
        self.checked_add(&-other.clone())
    }

    /// The value, if it is an integer within range.
    pub fn to_i128(&self) -> Option<i128> {
        let shift = 10i128.checked_pow(self.exponent.try_into().ok()?)?;
        let magnitude = i128::try_from(self.coefficient()).ok()?.checked_mul(shift)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// The nearest float: for rates and counts, never for stored values.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or_default()
    }

    pub fn is_zero(&self) -> bool {
        self.digits == 0
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// How many digits follow the decimal point.
    pub fn scale(&self) -> u32 {
        self.exponent.min(0).unsigned_abs().into()
    }

    /// The bytes that the number adds to an item.
    pub fn size(&self) -> usize {
        let pairs = self.pair_count();
        1 + pairs + usize::from(self.negative && pairs < MAX_PAIRS)
    }

    /// DynamoDB's stored form, which sorts in numeric order and feeds the partition hash.
    pub fn to_bytes(&self) -> Vec<u8> {
        if self.is_zero() {
            return vec![0x80];
        }
        let mut coefficient = self.coefficient();
        // An odd exponent leaves the last digit alone in the upper half of its pair.
        let (mut base, mut weight) = if self.exponent % 2 == 0 { (100, 1) } else { (10, 10) };
        let mut bytes = Vec::with_capacity(self.size());
        while coefficient > 0 {
            let pair = (coefficient % base) as u8 * weight;
            bytes.push(if self.negative { 101 - pair } else { pair + 1 });
            coefficient /= base;
            (base, weight) = (100, 1);
        }
        let hundreds = self.leading_power().div_euclid(2) + 1;
        bytes.push(if self.negative { 63 - hundreds } else { 192 + hundreds } as u8);
        bytes.reverse();
        if bytes.len() < self.size() {
            bytes.push(102);
        }
        bytes
    }

    /// The canonical text without its sign, in pieces and with no allocation.
    pub(super) fn spell_magnitude(&self, mut emit: impl FnMut(&str)) {
        let mut buffer = itoa::Buffer::new();
        let digits = match self.halves {
            [0, low] => buffer.format(low),
            _ => buffer.format(self.coefficient()),
        };
        let scale = self.scale() as usize;
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        emit(if whole.is_empty() { "0" } else { whole });
        (0..self.exponent).for_each(|_| emit("0"));
        if scale > 0 {
            emit(".");
            (fraction.len()..scale).for_each(|_| emit("0"));
            emit(fraction);
        }
    }

    fn checked(negative: bool, coefficient: u128, exponent: i64) -> Result<Self, Error> {
        match exponent.saturating_add(coefficient.checked_ilog10().unwrap_or(0).into()) {
            power if power > MAX_POWER => Err(Error::validation(
                "Number overflow. Attempting to store a number with magnitude larger than supported range",
            )),
            power if power < MIN_POWER => Err(Error::validation(UNDERFLOW)),
            _ => Some(Self::normalised(negative, coefficient, exponent as i16))
                .filter(|number| u32::from(number.digits) <= MAX_DIGITS)
                .ok_or_else(too_precise),
        }
    }

    fn normalised(negative: bool, mut coefficient: u128, mut exponent: i16) -> Self {
        if coefficient == 0 {
            return Self::ZERO;
        }
        while coefficient.is_multiple_of(10) {
            coefficient /= 10;
            exponent += 1;
        }
        let halves = [(coefficient >> 64) as u64, coefficient as u64];
        Self { halves, exponent, digits: coefficient.ilog10() as u8 + 1, negative }
    }

    fn coefficient(&self) -> u128 {
        (u128::from(self.halves[0]) << 64) | u128::from(self.halves[1])
    }

    /// The power of ten of the first digit.
    fn leading_power(&self) -> i16 {
        self.exponent + i16::from(self.digits) - 1
    }

    /// Digit pairs, aligned on the decimal point.
    fn pair_count(&self) -> usize {
        (self.leading_power().div_euclid(2) - self.exponent.div_euclid(2) + 1) as usize
    }

    fn signum(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.is_zero()) }
    }
}

fn too_precise() -> Error {
    Error::validation("Attempting to store more than 38 significant digits in a Number")
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || {
            Error::validation(format!(
                "The parameter cannot be converted to a numeric value: {text}"
            ))
        };
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (negative, mantissa) = split_sign(mantissa);
        let (power_negative, power) = split_sign(power);
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        let all_digits = digits().chain(power.bytes()).all(|byte| byte.is_ascii_digit());
        if !all_digits || power.is_empty() || digits().next().is_none() {
            return Err(malformed());
        }

        let trailing_zeros = digits().rev().take_while(|&digit| digit == b'0').count();
        let coefficient = digits()
            .take(whole.len() + fraction.len() - trailing_zeros)
            .try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))
            .ok_or_else(too_precise)?;
        let power: i64 = power.parse().map_err(|_| malformed())?;
        // Even zero is refused for an exponent out of range.
        let shift =
            if coefficient == 0 { 0 } else { trailing_zeros as i64 - fraction.len() as i64 };
        Self::checked(
            negative,
            coefficient,
            if power_negative { -power } else { power }.saturating_add(shift),
        )
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.spell_magnitude(|piece| text += piece);
        f.pad_integral(!self.negative, "", &text)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let width = self.digits.max(other.digits);
        let padded =
            |number: &Self| number.coefficient() * 10u128.pow((width - number.digits).into());
        self.signum().cmp(&other.signum()).then_with(|| {
            let magnitudes = (self.leading_power().cmp(&other.leading_power()))
                .then_with(|| padded(self).cmp(&padded(other)));
            if self.negative { magnitudes.reverse() } else { magnitudes }
        })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::normalised(value < 0, value.unsigned_abs().into(), 0)
    }
}

impl TryFrom<i128> for Number {
    type Error = Error;

    fn try_from(value: i128) -> Result<Self, Error> {
        Self::checked(value < 0, value.unsigned_abs(), 0)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
