//! Sets of strings, as automata over characters. Character order is UTF-8 byte order, so what holds
//! here holds for DynamoDB's keys.
//!
//! Whatever is too large to build exactly is replaced by a superset, which keeps proofs sound.

use std::collections::HashMap;

use regex_syntax::hir::{Class, Hir, HirKind};

const MAX_STATES: usize = 2_000;
const MAX_EDGES: usize = 40_000;
/// Counting further multiplies the states of every walk and rarely decides anything.
const MAX_COUNTED: u32 = 64;
const MAX_OPTIONAL: u32 = 4;

/// Starts in state 0. From every other state an accepting one can be reached.
#[derive(Clone, Debug)]
pub struct Language {
    pub(super) states: Vec<State>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub edges: Vec<Edge>,
    pub accepting: bool,
    /// In a concatenation: the part that reads the characters leading here.
    pub part: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub low: char,
    pub high: char,
    pub to: usize,
}

impl Language {
    pub fn anything() -> Self {
        let edges = vec![Edge { low: '\0', high: char::MAX, to: 1 }];
        Self { states: vec![State { edges, accepting: true, part: 0 }; 2] }
    }

    pub fn literal(text: &str) -> Self {
        let step = |(at, c)| State {
            edges: vec![Edge { low: c, high: c, to: at + 1 }],
            ..State::default()
        };
        let end = State { accepting: true, ..State::default() };
        Self { states: text.chars().enumerate().map(step).chain([end]).collect() }
    }

    pub fn regex(source: &str) -> Self {
        regex_syntax::parse(source).map_or_else(|_| Self::anything(), |tree| Self::of_tree(&tree))
    }

    pub fn of_tree(tree: &Hir) -> Self {
        let mut builder = Builder { states: vec![State::default()], edges: 0 };
        let Some(ends) = builder.append(tree, vec![0]) else { return Self::anything() };
        ends.into_iter().for_each(|end| builder.states[end].accepting = true);
        Self { states: builder.states }.trimmed()
    }

    pub fn concatenation<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut states = vec![State::default()];
        let mut ends = vec![0];
        for (part, language) in parts.into_iter().enumerate() {
            let offset = states.len();
            let moved = |edge: &Edge| Edge { to: edge.to + offset, ..*edge };
            for &end in &ends {
                states[end].edges.extend(language.states[0].edges.iter().map(moved));
            }
            if !language.states[0].accepting {
                ends.clear();
            }
            for (at, state) in language.states.iter().enumerate() {
                states.push(State {
                    edges: state.edges.iter().map(moved).collect(),
                    accepting: false,
                    part,
                });
                ends.extend((state.accepting && at > 0).then_some(at + offset));
            }
        }
        ends.into_iter().for_each(|end| states[end].accepting = true);
        Self { states }
    }

    pub fn is_empty(&self) -> bool {
        !self.states[0].accepting && self.states[0].edges.is_empty()
    }

    pub fn accepts_empty_text(&self) -> bool {
        self.states[0].accepting
    }

    /// The lengths, in characters, of the beginnings of `text` that are in the language.
    pub fn accepted_lengths(&self, text: impl IntoIterator<Item = char>) -> Vec<usize> {
        let mut lengths = Vec::from_iter(self.accepts_empty_text().then_some(0));
        let mut current = vec![0];
        for (at, c) in text.into_iter().enumerate() {
            let edges = current.iter().flat_map(|&state| &self.states[state].edges);
            current = edges
                .filter(|edge| (edge.low..=edge.high).contains(&c))
                .map(|edge| edge.to)
                .collect();
            current.sort_unstable();
            current.dedup();
            lengths.extend(
                current.iter().any(|&state| self.states[state].accepting).then_some(at + 1),
            );
        }
        lengths
    }

    pub fn accepts(&self, text: &str) -> bool {
        self.accepted_lengths(text.chars()).last() == Some(&text.chars().count())
    }

    /// Whether some string has a character from `low` to `high`.
    pub fn uses(&self, low: char, high: char) -> bool {
        self.states
            .iter()
            .flat_map(|state| &state.edges)
            .any(|edge| edge.low <= high && low <= edge.high)
    }

    /// The most bytes in a string, unless the language is infinite.
    pub fn longest(&self) -> Option<usize> {
        let mut longest = vec![0; self.states.len()];
        // Edges lead to later states, except those that close a loop.
        for (at, state) in self.states.iter().enumerate().rev() {
            let through = state
                .edges
                .iter()
                .map(|edge| (edge.to > at).then(|| edge.high.len_utf8() + longest[edge.to]));
            longest[at] = through.collect::<Option<Vec<_>>>()?.into_iter().max().unwrap_or(0);
        }
        Some(longest[0])
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut pairs = vec![(0, 0)];
        let mut numbers = HashMap::from([((0, 0), 0)]);
        let mut states = Vec::new();
        while let Some(&(left, right)) = pairs.get(states.len()) {
            if pairs.len() > MAX_STATES {
                return self.clone();
            }
            let (left, right) = (&self.states[left], &other.states[right]);
            let edges = shared_edges(left, right).map(|(low, high, pair)| {
                let to = *numbers.entry(pair).or_insert_with(|| {
                    pairs.push(pair);
                    pairs.len() - 1
                });
                Edge { low, high, to }
            });
            states.push(State {
                edges: edges.collect(),
                accepting: left.accepting && right.accepting,
                part: 0,
            });
        }
        Self { states }.trimmed()
    }

    /// The strings spelt backwards.
    pub fn reversed(&self) -> Self {
        let mut states = vec![State::default(); self.states.len() + 1];
        for (from, state) in self.states.iter().enumerate() {
            for edge in &state.edges {
                let back = Edge { to: from + 1, ..*edge };
                states[edge.to + 1].edges.push(back);
                states[0].edges.extend(self.states[edge.to].accepting.then_some(back));
            }
        }
        states[0].accepting = self.accepts_empty_text();
        states[1].accepting = true;
        Self { states }.trimmed()
    }

    /// At least the strings with their case changed. Beyond ASCII one character can become up to three,
    /// letters among them: the Kelvin sign lowers to `k`, and `ß` uppers to `SS`.
    pub fn with_case(&self, to_upper: bool) -> Self {
        let (changed, letters) =
            if to_upper { (('a', 'z'), ('A', 'Z')) } else { (('A', 'Z'), ('a', 'z')) };
        let flip = |c: char| if to_upper { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
        let mut states = self.states.clone();
        let mut loops = Vec::new();
        for state in &mut states {
            state.edges = std::mem::take(&mut state.edges)
                .into_iter()
                .flat_map(|Edge { low, high, to }| {
                    let clipped = |from: char, until: char| (low.max(from), high.min(until));
                    let (first, last) = clipped(changed.0, changed.1);
                    let before = clipped('\0', char::from(changed.0 as u8 - 1));
                    let after = clipped(char::from(changed.1 as u8 + 1), '\x7f');
                    let mut ranges = vec![before, after];
                    ranges.extend((first <= last).then(|| (flip(first), flip(last))));
                    if !high.is_ascii() {
                        ranges.extend([letters, ('\u{80}', char::MAX)]);
                        loops.push(to);
                    }
                    ranges
                        .into_iter()
                        .filter(|(low, high)| low <= high)
                        .map(move |(low, high)| Edge { low, high, to })
                })
                .collect();
        }
        for to in loops {
            states[to].edges.extend([letters, ('\u{80}', char::MAX)].map(|(low, high)| Edge {
                low,
                high,
                to,
            }));
        }
        Self { states }.trimmed()
    }

    /// Drops repeated edges, and those from which no accepting state can be reached.
    pub(super) fn trimmed(mut self) -> Self {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.edges.iter().for_each(|edge| sources[edge.to].push(from));
        }
        let mut live: Vec<bool> = self.states.iter().map(|state| state.accepting).collect();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&state| live[state]).collect();
        while let Some(state) = pending.pop() {
            pending.extend(
                sources[state]
                    .iter()
                    .filter(|&&source| !std::mem::replace(&mut live[source], true)),
            );
        }
        for state in &mut self.states {
            state.edges.retain(|edge| live[edge.to]);
            state.edges.sort_unstable();
            state.edges.dedup();
        }
        self
    }
}

/// The ranges of characters that both states read, and the pair of states that each leads to.
pub(super) fn shared_edges<'a>(
    left: &'a State,
    right: &'a State,
) -> impl Iterator<Item = (char, char, (usize, usize))> + 'a {
    let pairs = itertools::iproduct!(&left.edges, &right.edges);
    let ranges = pairs.map(|(left, right)| {
        (left.low.max(right.low), left.high.min(right.high), (left.to, right.to))
    });
    ranges.filter(|(low, high, _)| low <= high)
}

/// Glushkov's construction, which needs no empty moves. No edge leads back to state 0.
struct Builder {
    states: Vec<State>,
    edges: usize,
}

impl Builder {
    /// Reads `tree` from any of the states `from`, and gives the states where it can end.
    fn append(&mut self, tree: &Hir, from: Vec<usize>) -> Option<Vec<usize>> {
        let mut ends = match tree.kind() {
            // Ignoring an assertion such as `\b` only adds strings.
            HirKind::Empty | HirKind::Look(_) => from,
            HirKind::Literal(literal) => std::str::from_utf8(&literal.0)
                .ok()?
                .chars()
                .try_fold(from, |from, c| self.step(&from, &[(c, c)]))?,
            HirKind::Class(Class::Unicode(class)) => {
                let mut ranges: Vec<_> =
                    class.iter().map(|range| (range.start(), range.end())).collect();
                // A class such as `\w` has hundreds of ranges beyond ASCII.
                if let Some(first) = ranges
                    .iter()
                    .position(|(low, _)| !low.is_ascii())
                    .filter(|at| ranges.len() > at + 8)
                {
                    ranges.truncate(first + 1);
                    ranges[first].1 = char::MAX;
                }
                self.step(&from, &ranges)?
            }
            HirKind::Class(Class::Bytes(class)) => self.step(
                &from,
                &class
                    .iter()
                    .map(|range| (range.start().into(), range.end().into()))
                    .collect::<Vec<_>>(),
            )?,
            HirKind::Capture(capture) => self.append(&capture.sub, from)?,
            HirKind::Concat(parts) => {
                parts.iter().try_fold(from, |from, part| self.append(part, from))?
            }
            HirKind::Alternation(choices) => choices
                .iter()
                .map(|choice| self.append(choice, from.clone()))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            HirKind::Repetition(repetition) => {
                let (part, least) = (&repetition.sub, repetition.min.min(MAX_COUNTED));
                let mut ends = (0..least).try_fold(from, |from, _| self.append(part, from))?;
                match repetition
                    .max
                    .map(|most| most - least)
                    .filter(|optional| *optional <= MAX_OPTIONAL)
                {
                    Some(optional) => {
                        let mut last = ends.clone();
                        for _ in 0..optional {
                            last = self.append(part, last)?;
                            ends.extend(&last);
                        }
                    }
                    None => ends = self.repeat(part, ends)?,
                }
                ends
            }
        };
        ends.sort_unstable();
        ends.dedup();
        Some(ends)
    }

    fn repeat(&mut self, tree: &Hir, mut ends: Vec<usize>) -> Option<Vec<usize>> {
        let entry = self.states.len();
        self.states.push(State::default());
        ends.extend(self.append(tree, vec![entry])?.into_iter().filter(|end| *end != entry));
        let first_edges = std::mem::take(&mut self.states[entry].edges);
        self.connect(&ends, &first_edges).map(|()| ends)
    }

    fn step(&mut self, from: &[usize], ranges: &[(char, char)]) -> Option<Vec<usize>> {
        let to = self.states.len();
        self.states.push(State::default());
        self.connect(
            from,
            &ranges.iter().map(|&(low, high)| Edge { low, high, to }).collect::<Vec<_>>(),
        )?;
        Some(vec![to])
    }

    fn connect(&mut self, from: &[usize], edges: &[Edge]) -> Option<()> {
        self.edges += from.len() * edges.len();
        (self.edges <= MAX_EDGES && self.states.len() <= MAX_STATES)
            .then(|| from.iter().for_each(|&state| self.states[state].edges.extend(edges)))
    }
}
