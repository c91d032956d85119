//! From a Query's key condition to the stretch of a table or index that it reads.

use std::ops::Range;

use super::position::{Position, Prefix};
use crate::dynamo::{
    Error, KeyAttribute, KeySchema, KeyType, Name, Value, constant,
    evaluate::Condition,
    syntax::{Comparator, Expr, ExprKind},
};

/// A condition on one attribute, of a kind that a key can answer.
pub struct KeyTest<'a> {
    pub attribute: &'a Name,
    pub test: Test,
}

pub enum Test {
    /// Never `<>`.
    Compare(Comparator, Value),
    Between(Value, Value),
    BeginsWith(Value),
}

/// The positions whose keys meet `condition`.
pub fn key_range(condition: &Expr, key: &KeySchema) -> Result<Range<Position>, Error> {
    let tests = key_tests(condition)?;
    let (given, defined) = (tests.len(), key.attributes().count());
    if given > defined.max(2) {
        return Err(Error::validation(format!(
            "The number of query conditions ({given}) exceeds the number of key attributes defined in the schema ({defined})"
        )));
    }
    let test_of =
        |name: &str| tests.iter().find(|test| **test.attribute == *name).map(|test| &test.test);

    if let Some(absent) = key.partition.iter().find(|attribute| test_of(&attribute.name).is_none())
    {
        return Err(missed(absent));
    }
    if let (Some(sort), true) =
        (key.sort.first(), key.sort.iter().all(|it| test_of(&it.name).is_none()))
        && given > key.partition.len()
    {
        return Err(missed(sort));
    }
    tests.iter().try_for_each(|test| test.check(key))?;
    key.check_values(|name| test_of(name).map(Test::low), None)?;
    key.check_values(|name| test_of(name).map(Test::high), None)?;

    let equal_to = |attribute: &KeyAttribute| test_of(&attribute.name)?.equal_to();
    if let Some(ranged) = key.partition.iter().find(|attribute| equal_to(attribute).is_none()) {
        return Err(not_supported(format!("the partition key {} takes only =", ranged.name)));
    }
    let (fixed, open) = key.sort.split_at(key.sort.iter().map_while(equal_to).count());
    if let [first, later @ ..] = open
        && let Some(named) = later.iter().find(|attribute| test_of(&attribute.name).is_some())
    {
        return Err(Error::validation(format!(
            "RANGE key attributes {} must have equality conditions specified in the query because a condition is present on key attribute {}",
            first.name, named.name
        )));
    }
    let partition = Prefix::partition(key.partition.iter().filter_map(equal_to));
    let prefix = fixed.iter().filter_map(equal_to).fold(partition, Prefix::then);
    Ok(match open.first().and_then(|attribute| test_of(&attribute.name)) {
        Some(test) => test.range(prefix),
        None => prefix.first()..prefix.past(),
    })
}

/// The tests of a key condition that is sound whatever the key.
pub(super) fn key_tests(condition: &Expr) -> Result<Vec<KeyTest<'_>>, Error> {
    let invalid = |error: Error| error.within("KeyConditionExpression");
    Condition::compile(condition).map_err(invalid)?;
    let mut tests = Vec::<KeyTest>::new();
    for part in condition.conjuncts() {
        let test = KeyTest::read(part).ok_or_else(|| unsupported(part))?;
        if tests.iter().any(|earlier| earlier.attribute == test.attribute) {
            let error = Error::validation(
                "KeyConditionExpressions must only contain one condition per key",
            );
            return Err(invalid(error).advising(format!(", and {} has more", test.attribute)));
        }
        tests.push(test);
    }
    Ok(tests)
}

impl<'a> KeyTest<'a> {
    /// Recognises a test of one top-level attribute against constants.
    pub fn read(condition: &'a Expr) -> Option<Self> {
        let value = |expression| constant(expression).ok();
        let (subject, test) = match &condition.kind {
            ExprKind::Compare(Comparator::Ne, ..) => return None,
            ExprKind::Compare(comparator, left, right) if left.as_path().is_some() => {
                (&**left, Test::Compare(*comparator, value(right)?))
            }
            ExprKind::Compare(comparator, left, right) => {
                (&**right, Test::Compare(comparator.flipped(), value(left)?))
            }
            ExprKind::Between(subject, low, high) => {
                (&**subject, Test::Between(value(low)?, value(high)?))
            }
            ExprKind::Call(function, operands)
                if function.name.eq_ignore_ascii_case("begins_with") =>
            {
                let [subject, start] = &operands[..] else { return None };
                (subject, Test::BeginsWith(value(start)?))
            }
            _ => return None,
        };
        Some(Self { attribute: subject.as_attribute()?, test })
    }

    /// The test that `condition` makes of one attribute.
    pub fn on(attribute: &str, condition: &'a Expr) -> Option<Test> {
        Self::read(condition).filter(|read| **read.attribute == *attribute).map(|read| read.test)
    }

    fn check(&self, key: &KeySchema) -> Result<(), Error> {
        let name = self.attribute;
        let Some(attribute) = key.attributes().find(|attribute| attribute.name == *name) else {
            return Err(not_supported(format!("{name} is not part of the key")));
        };
        if KeyType::of(self.test.low()) != Some(attribute.key_type) {
            return Err(Error::invalid_parameter(
                "Condition parameter type does not match schema type",
            )
            .advising(format!(
                ": {name} is {}, not {}",
                attribute.key_type,
                self.test.low().type_name()
            )));
        }
        Ok(())
    }
}

impl Test {
    pub fn equal_to(&self) -> Option<&Value> {
        self.compared_with(Comparator::Eq)
    }

    pub fn compared_with(&self, comparator: Comparator) -> Option<&Value> {
        match self {
            Self::Compare(own, value) if *own == comparator => Some(value),
            _ => None,
        }
    }

    /// Whether a read in this direction can find nothing after `value`.
    pub fn ends_at(&self, value: &Value, descending: bool) -> bool {
        let (closed, bound) =
            if descending { (Comparator::Ge, self.low()) } else { (Comparator::Le, self.high()) };
        let closed = matches!(self, Self::Between(..))
            || self.equal_to().or(self.compared_with(closed)).is_some();
        closed && bound == value
    }

    pub fn low(&self) -> &Value {
        let (Self::Compare(_, low) | Self::Between(low, _) | Self::BeginsWith(low)) = self;
        low
    }

    fn high(&self) -> &Value {
        let (Self::Compare(_, high) | Self::Between(_, high) | Self::BeginsWith(high)) = self;
        high
    }

    fn range(&self, prefix: Prefix) -> Range<Position> {
        let at = |value| prefix.clone().then(value);
        match self {
            Self::Compare(Comparator::Lt, value) => prefix.first()..at(value).first(),
            Self::Compare(Comparator::Le, value) => prefix.first()..at(value).past(),
            Self::Compare(Comparator::Gt, value) => at(value).past()..prefix.past(),
            Self::Compare(Comparator::Ge, value) => at(value).first()..prefix.past(),
            Self::Compare(..) | Self::Between(..) => at(self.low()).first()..at(self.high()).past(),
            Self::BeginsWith(start) => {
                let prefix = prefix.then_starting_with(start);
                prefix.first()..prefix.past()
            }
        }
    }
}

fn unsupported(condition: &Expr) -> Error {
    let operator = match &condition.kind {
        ExprKind::Or(_) => "OR",
        ExprKind::Not(_) => "NOT",
        ExprKind::In(..) => "IN",
        ExprKind::Missing(_) => "IS MISSING",
        ExprKind::Compare(Comparator::Ne, ..) => "<>",
        ExprKind::Call(function, _) if !function.name.eq_ignore_ascii_case("begins_with") => {
            &function.name
        }
        _ if condition.paths().any(|path| !path.steps.is_empty()) => {
            return Error::validation(
                "KeyConditionExpressions cannot have conditions on nested attributes",
            )
            .within("KeyConditionExpression");
        }
        _ => {
            return not_supported(format!(
                "{condition} does not compare one key attribute with values"
            ));
        }
    };
    Error::validation(format!("Invalid operator used in KeyConditionExpression: {operator}"))
}

fn missed(attribute: &KeyAttribute) -> Error {
    Error::validation(format!("Query condition missed key schema element: {}", attribute.name))
}

fn not_supported(reason: String) -> Error {
    Error::validation("Query key condition not supported").advising(format!(": {reason}"))
}
