//! One case of a proof: what has been assumed of the terms, and what follows.

use itertools::iproduct;

use super::Term;
use crate::design::field::Meaning;
use crate::dynamo::Value;
use crate::dynamo::syntax::Comparator;

/// The terms of one problem.
pub(super) struct Universe {
    pub terms: Vec<Term>,
    /// For each view: whether it rounds down, and each term with its image.
    pub images: Vec<(bool, Vec<(usize, usize)>)>,
    pub facts: usize,
}

/// A leaf of a formula, with terms and facts by number.
#[derive(Clone, Copy)]
pub(super) enum Literal {
    Compare(usize, Comparator, usize),
    BeginsWith(usize, usize, bool),
    Fact(usize, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Unknown,
    AtMost,
    Below,
}

#[derive(Clone)]
pub(super) struct Situation {
    size: usize,
    /// How each term stands to each other, closed under transitivity.
    order: Vec<Order>,
    distinct: Vec<(usize, usize)>,
    prefixes: Vec<(usize, usize, bool)>,
    facts: Vec<Option<bool>>,
    contradictory: bool,
}

impl Situation {
    pub fn new(universe: &Universe) -> Self {
        let order = iproduct!(&universe.terms, &universe.terms).map(|pair| match pair {
            (left, right) if std::ptr::eq(left, right) => Order::AtMost,
            (Term::Constant(left), Term::Constant(right))
                if left.compare(right).is_some_and(|it| it.is_lt()) =>
            {
                Order::Below
            }
            _ => Order::Unknown,
        });
        let mut situation = Self {
            size: universe.terms.len(),
            order: order.collect(),
            distinct: Vec::new(),
            prefixes: Vec::new(),
            facts: vec![None; universe.facts],
            contradictory: false,
        };
        for (_, pairs) in universe.images.iter().filter(|(rounds_down, _)| *rounds_down) {
            for &(term, image) in pairs {
                situation.learn(image, term, Order::AtMost);
            }
        }
        situation
    }

    pub fn assume(&mut self, literal: Literal) {
        match literal {
            Literal::Compare(left, Comparator::Ne, right) => self.distinct.push((left, right)),
            Literal::Compare(left, Comparator::Eq, right) => {
                self.learn(left, right, Order::AtMost);
                self.learn(right, left, Order::AtMost);
            }
            Literal::Compare(low, Comparator::Le, high)
            | Literal::Compare(high, Comparator::Ge, low) => {
                self.learn(low, high, Order::AtMost);
            }
            Literal::Compare(low, Comparator::Lt, high)
            | Literal::Compare(high, Comparator::Gt, low) => {
                self.learn(low, high, Order::Below);
            }
            Literal::BeginsWith(text, prefix, truth) => {
                self.prefixes.push((text, prefix, truth));
                if truth {
                    self.learn(prefix, text, Order::AtMost);
                }
            }
            Literal::Fact(fact, truth) => {
                self.contradictory |= self.facts[fact].replace(truth) == Some(!truth)
            }
        }
    }

    /// Draws conclusions until there are no more. False if they contradict each other.
    pub fn settle(&mut self, universe: &Universe) -> bool {
        let mut changed = true;
        while changed && !self.contradictory {
            changed = false;
            for (left, right) in self.distinct.clone() {
                for (low, high) in [(left, right), (right, left)] {
                    changed |=
                        self.get(low, high) == Order::AtMost && self.learn(low, high, Order::Below);
                }
            }
            for (monotone, pairs) in &universe.images {
                for (&(low, low_image), &(high, high_image)) in iproduct!(pairs, pairs) {
                    let carries = self.get(low, high) != Order::Unknown
                        && (*monotone || self.get(high, low) != Order::Unknown);
                    changed |= carries && self.learn(low_image, high_image, Order::AtMost);
                }
            }
        }
        !self.contradictory && self.prefixes_agree(universe)
    }

    pub fn truth(&self, literal: Literal) -> Option<bool> {
        match literal {
            Literal::Fact(fact, truth) => self.facts[fact].map(|known| known == truth),
            Literal::BeginsWith(text, prefix, truth) => self
                .prefixes
                .iter()
                .find(|known| (known.0, known.1) == (text, prefix))
                .map(|known| known.2 == truth),
            Literal::Compare(left, comparator, right) => {
                let (up, down) = (self.get(left, right), self.get(right, left));
                let differ = up.max(down) == Order::Below || self.distinct.contains(&(left, right));
                let open = [(down == Order::Unknown, -1), (!differ, 0), (up == Order::Unknown, 1)];
                let mut results = open
                    .into_iter()
                    .filter(|(open, _)| *open)
                    .map(|(_, sign)| comparator.holds(sign.cmp(&0)));
                let first = results.next()?;
                results.all(|result| result == first).then_some(first)
            }
        }
    }

    fn prefixes_agree(&self, universe: &Universe) -> bool {
        let constant = |term| {
            universe.terms.iter().enumerate().find_map(|(at, candidate)| match candidate {
                Term::Constant(Meaning::Value(Value::S(text))) if self.equal(at, term) => {
                    Some(text)
                }
                _ => None,
            })
        };
        let begins = |text, prefix| match self.equal(text, prefix) {
            true => Some(true),
            false => Some(constant(text)?.starts_with(&**constant(prefix)?)),
        };
        let inherited = |text, prefix| {
            self.prefixes.iter().any(|&(other, longer, truth)| {
                truth && self.equal(text, other) && begins(longer, prefix) == Some(true)
            })
        };
        self.prefixes.iter().all(|&(text, prefix, truth)| {
            begins(text, prefix) != Some(!truth) && (truth || !inherited(text, prefix))
        })
    }

    fn get(&self, low: usize, high: usize) -> Order {
        self.order[low * self.size + high]
    }

    fn equal(&self, left: usize, right: usize) -> bool {
        self.get(left, right).min(self.get(right, left)) != Order::Unknown
    }

    /// Says whether this was news.
    fn learn(&mut self, low: usize, high: usize, order: Order) -> bool {
        if self.get(low, high) >= order {
            return false;
        }
        let known = |pair: &(usize, Order)| pair.1 != Order::Unknown;
        let below: Vec<_> =
            (0..self.size).map(|term| (term, self.get(term, low))).filter(known).collect();
        let above: Vec<_> =
            (0..self.size).map(|term| (term, self.get(high, term))).filter(known).collect();
        for (&(first, to_low), &(last, from_high)) in iproduct!(&below, &above) {
            let cell = &mut self.order[first * self.size + last];
            *cell = (*cell).max(order).max(to_low).max(from_high);
            self.contradictory |= first == last && *cell == Order::Below;
        }
        true
    }
}
