//! The language of each hole: at least every text that it can render.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, Repetition};

use super::relations::Effort;
use super::{Language, Relations};
use crate::design::Function;
use crate::design::field::{FieldType, NumberType, Precision, TextType, TimeForm, TimePart, Zone};
use crate::dynamo::Number;

/// What each [`TimePart`] adds to a timestamp, then the minutes and seconds.
const TIME_STEPS: [&str; 5] = [
    "[0-9]{4}",
    "-(0[1-9]|1[0-2])",
    "-(0[1-9]|[12][0-9]|3[01])",
    "T([01][0-9]|2[0-3])",
    ":[0-5][0-9]:[0-5][0-9]",
];

type Shared = Rc<Language>;

/// Builds each language once.
#[derive(Default)]
pub struct Lexicon {
    holes: RefCell<HashMap<(FieldType, Function), Shared>>,
    regexes: RefCell<HashMap<String, Shared>>,
    overlaps: RefCell<HashMap<(*const Language, *const Language), Overlap>>,
}

/// How the values of one hole can coincide with those of another.
#[derive(Clone)]
pub(super) struct Overlap {
    /// What can follow a whole value of the first within a value of the second.
    pub extensions: Shared,
    pub can_be_equal: bool,
    /// Kept alive, so that their addresses go on identifying them.
    _languages: [Shared; 2],
}

impl Lexicon {
    pub fn hole(&self, field_type: &FieldType, function: Function) -> Shared {
        let key = (field_type.clone(), function);
        if let Some(known) = self.holes.borrow().get(&key) {
            return known.clone();
        }
        let built = match (function, field_type) {
            (Function::Lower | Function::Upper, _) => Rc::new(
                self.hole(field_type, Function::Plain).with_case(function == Function::Upper),
            ),
            (Function::Part(_) | Function::Time(_) | Function::Shard(_), _) => {
                self.hole(&field_type.through(function), Function::Plain)
            }
            (_, FieldType::Text(text)) => Rc::new(text_language(text)),
            (_, FieldType::Enum(values)) => {
                let values = values.iter().map(|value| Hir::literal(value.as_bytes()));
                Rc::new(Language::of_tree(&Hir::alternation(values.collect())))
            }
            (_, FieldType::Bool) => self.regex("false|true".into()),
            (_, FieldType::Period(_) | FieldType::Timestamp(_)) => self.time(field_type, None),
            _ => field_type.numbers().map_or_else(
                || Rc::new(Language::anything()),
                |it| self.regex(number_regex(&it, function)),
            ),
        };
        self.holes.borrow_mut().insert(key, built.clone());
        built
    }

    /// The text of a period or timestamp, or what follows the part `after` in it.
    pub(super) fn time(&self, field_type: &FieldType, after: Option<TimePart>) -> Shared {
        let first = after.map_or(0, |part| part as usize + 1);
        self.regex(match field_type {
            FieldType::Timestamp(form) => TIME_STEPS[first..].concat() + &suffix_regex(*form),
            FieldType::Period(last) => TIME_STEPS[..=*last as usize].iter().skip(first).join(""),
            _ => "(?s:.)*".into(),
        })
    }

    pub(super) fn overlap(&self, shorter: &Shared, longer: &Shared) -> Overlap {
        let work_out = || Overlap {
            extensions: Rc::new(shorter.extensions_into(longer)),
            can_be_equal: Relations::between(shorter, longer, &Effort::new()) & Relations::EQUAL
                != Relations::NONE,
            _languages: [shorter.clone(), longer.clone()],
        };
        self.overlaps
            .borrow_mut()
            .entry((Rc::as_ptr(shorter), Rc::as_ptr(longer)))
            .or_insert_with(work_out)
            .clone()
    }

    fn regex(&self, source: String) -> Shared {
        self.regexes
            .borrow_mut()
            .entry(source)
            .or_insert_with_key(|source| Rc::new(Language::regex(source)))
            .clone()
    }
}

/// Leaves out the length limits, except that of the empty text.
fn text_language(text: &TextType) -> Language {
    let mut allowed =
        ClassUnicode::new(text.excludes.chars().map(|c| ClassUnicodeRange::new(c, c)));
    allowed.negate();
    let sub = Box::new(Hir::class(Class::Unicode(allowed)));
    let allowed =
        Hir::repetition(Repetition { min: u32::from(text.min > 0), max: None, greedy: true, sub });
    let language = Language::regex(text.format.regex()).intersection(&Language::of_tree(&allowed));
    match &text.regex {
        Some(regex) => language.intersection(&Language::of_tree(regex.tree())),
        None => language,
    }
}

fn suffix_regex(form: TimeForm) -> String {
    let fraction = match form.precision {
        Precision::Seconds => "",
        Precision::Millis => r"\.[0-9]{3}",
        Precision::Micros => r"\.[0-9]{6}",
        Precision::Auto => r"(\.[0-9]*[1-9])?",
    };
    let zone = match form.zone {
        Zone::Utc => "Z",
        Zone::Offset => "[+-][0-9]{2}:[0-9]{2}",
        Zone::None => "",
    };
    format!("{fraction}{zone}")
}

fn number_regex(number: &NumberType, function: Function) -> String {
    let fraction = if number.scale == Some(0) { "" } else { r"(\.[0-9]*[1-9])?" };
    let negative = number.min.as_ref().is_none_or(Number::is_negative);
    match (fixed_width(number, function), function) {
        (Some(width), _) => format!("[0-9]{{{width}}}{fraction}"),
        (None, Function::Desc(width)) => format!("-?[0-9]{{{width},}}"),
        (None, Function::Pad(width)) => {
            format!("{}[0-9]{{{width},}}{fraction}", if negative { "-?" } else { "" })
        }
        (None, _) => format!("{}(0|[1-9][0-9]*){fraction}", if negative { "-?" } else { "" }),
    }
}

/// The number of digits before the point, if every value is written with that many and no sign.
pub fn fixed_width(number: &NumberType, function: Function) -> Option<u32> {
    let digits = |bound: &Option<Number>| {
        let text = bound.as_ref().filter(|bound| !bound.is_negative())?.to_string();
        u32::try_from(text.find('.').unwrap_or(text.len())).ok()
    };
    let (least, most) = (digits(&number.min)?, digits(&number.max)?);
    match function {
        Function::Pad(width) | Function::Desc(width) if most <= width => Some(width),
        Function::Desc(_) => None,
        _ => (least == most).then_some(most),
    }
}
