//! Records and requests that show a fault.

use itertools::Itertools;

use crate::design::{Arguments, Design, Edit, Id, Ids, Kind, Record, Sample};
use crate::dynamo::{Item, Request};

#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub records: Vec<(Record, Role)>,
    pub arguments: Arguments,
    /// The items of the records.
    pub items: Vec<Item>,
    /// What was sent. The items of [`Role::Written`] records are not in the table beforehand.
    pub requests: Vec<Request>,
    /// The table or index in which the fault shows.
    pub access: Id,
    pub wanted: String,
    pub got: String,
    pub contrast: Option<Contrast>,
}

/// The part that a record plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It is in the table, and is treated rightly.
    Stored,
    Missed,
    Extra,
    OutOfOrder,
    /// It is in the table, and ends up other than it should.
    Wrong,
    /// The requests write it, or try to.
    Written,
}

/// Two texts, and the character that decides between them.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Contrast {
    /// Each with its label.
    pub texts: [(String, String); 2],
    /// The length in bytes of the beginning that they share. The character after it decides.
    pub shared: usize,
}

impl Counterexample {
    pub(super) fn new(
        access: Id,
        records: impl IntoIterator<Item = (Record, Role)>,
        requests: Vec<Request>,
    ) -> Self {
        let records = records.into_iter().collect_vec();
        let items = records.iter().map(|(record, _)| record.item()).collect();
        let (arguments, wanted, got) = Default::default();
        Self { records, arguments, items, requests, access, wanted, got, contrast: None }
    }

    pub(super) fn given(self, arguments: &Arguments) -> Self {
        Self { arguments: arguments.clone(), ..self }
    }

    pub(super) fn outcome(self, wanted: impl ToString, got: impl ToString) -> Self {
        Self { wanted: wanted.to_string(), got: got.to_string(), ..self }
    }

    pub(super) fn contrasting(self, contrast: Option<Contrast>) -> Self {
        Self { contrast, ..self }
    }

    /// The design with these records in place of its own, and the row of each, to be shown in a grid.
    pub fn sample(&self, design: &Design) -> Option<(Sample, Vec<(Id, Role)>)> {
        let kinds = [Kind::Table, Kind::Entity].map(|kind| design.children(Id::ROOT, kind));
        let owners = kinds.into_iter().flatten().flat_map(|owner| {
            let parts =
                [Kind::Index, Kind::Field, Kind::Key].map(|kind| design.children(owner.0, kind));
            std::iter::once(owner).chain(parts.into_iter().flatten())
        });
        let bare = Design::default()
            .apply(&owners.map(|(id, part)| Edit::add(id, (**part).clone())).collect_vec())
            .ok()?;
        let mut ids = Ids::new(0);
        let free = std::iter::repeat_with(|| ids.next_id()).filter(|id| design.part(*id).is_none());
        let (edits, rows): (Vec<_>, Vec<_>) = free
            .zip(&self.records)
            .map(|(id, (record, role))| (Edit::add(id, record.to_part()), (id, *role)))
            .unzip();
        Some((Sample::new(&bare.apply(&edits).ok()?), rows))
    }
}

impl Contrast {
    pub(super) fn new(texts: [(&str, &str); 2]) -> Self {
        let pairs = texts[0].1.chars().zip(texts[1].1.chars());
        let shared =
            pairs.take_while(|(left, right)| left == right).map(|(c, _)| c.len_utf8()).sum();
        Self { texts: texts.map(|(label, text)| (label.into(), text.into())), shared }
    }

    /// The attribute as two items have it, if it is text.
    pub(super) fn of_attribute(
        attribute: &str,
        [(first_label, first), (second_label, second)]: [(&str, &Item); 2],
    ) -> Option<Self> {
        Some(Self::new([
            (first_label, first.get(attribute)?.as_str()?),
            (second_label, second.get(attribute)?.as_str()?),
        ]))
    }

    /// Each label, and its text before, at and after the deciding character.
    pub fn lines(&self) -> impl Iterator<Item = (&str, [&str; 3])> {
        self.texts.iter().map(|(label, text)| {
            let (before, rest) = text.split_at_checked(self.shared).unwrap_or((text, ""));
            let (deciding, after) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
            (&**label, [before, deciding, after])
        })
    }
}
