//! Scenarios: how the patterns' rates change over time.

use itertools::Itertools;

use super::Schema;
use super::curve::{Curve, parse_duration, spell_duration};
use super::properties::{Node, Properties, Read, Report};
use crate::design::{Data, Diagnostic, Id, Part};
use crate::dynamo::Name;

const MOST_LOADS: usize = 32;
const MOST_TIMES: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// `None` for the steady hour that every design has.
    pub id: Option<Id>,
    pub name: Name,
    pub title: Option<Name>,
    pub minutes: u32,
    /// The time of day at which it begins, in seconds after midnight UTC.
    pub start: u32,
    pub loads: Vec<Load>,
    /// Whether it resolved without an error.
    pub complete: bool,
}

/// One change to some patterns' traffic. The curves of several multiply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Load {
    /// All when empty.
    pub patterns: Vec<Name>,
    pub times: Curve,
    pub hot: Option<Hot>,
}

/// One value of a field takes a share of the requests.
#[derive(Clone, Debug, PartialEq)]
pub struct Hot {
    pub field: Name,
    pub share: f64,
    /// Seconds into the scenario.
    pub from: u32,
    pub until: Option<u32>,
}

impl Default for Scenario {
    fn default() -> Self {
        let (id, title, loads) = Default::default();
        Self { id, name: "steady".into(), title, minutes: 60, start: 0, loads, complete: true }
    }
}

impl Scenario {
    /// A week.
    pub const MOST_MINUTES: u32 = 7 * 24 * 60;

    pub(super) fn resolve((id, part): (Id, &Part), schema: &Schema, report: &mut Report) -> Self {
        let mut scenario = Self { id: Some(id), name: part.name.clone(), ..Self::default() };
        let mut properties = Properties::of(id, part);
        let ((), complete) = report.watch(|report| {
            scenario.title = report.optional(&mut properties, "title", Node::text);
            scenario.start = report.optional(&mut properties, "start", time_of_day).unwrap_or(0);
            let minutes = properties.get("minutes").map(|node| report.ok(minutes(&node)));
            // A length that is wrong has its own diagnostic, and puts no time past the end.
            scenario.minutes = minutes.map_or(60, |stated| stated.unwrap_or(Self::MOST_MINUTES));
            if let Some(node) = properties.get("load") {
                scenario.read_loads(&node, schema, report);
            }
            report.optional(&mut properties, "description", Node::text);
            properties.finish(&format!("scenario `{}`", part.name), report);
        });
        Self { complete, ..scenario }
    }

    fn read_loads(&mut self, node: &Node<'_>, schema: &Schema, report: &mut Report) {
        let nodes = node.each();
        if nodes.len() > MOST_LOADS {
            return report.push(node.error(format!("a scenario has at most {MOST_LOADS} loads")));
        }
        for node in nodes {
            let Some(mut settings) = report.ok(node.table()) else { continue };
            let patterns =
                report.optional(&mut settings, "patterns", |node| patterns(node, schema));
            let repeat = report.optional(&mut settings, "repeat", Node::flag).unwrap_or(false);
            let times = report.optional(&mut settings, "times", |node| self.curve(node, repeat));
            let hot = settings.get("hot").and_then(|node| self.hot(&node, schema, report));
            settings.finish("a load", report);
            let (patterns, times) = (patterns.unwrap_or_default(), times.unwrap_or_default());
            self.loads.push(Load { patterns, times, hot });
        }
    }

    fn curve(&self, node: &Node<'_>, repeat: bool) -> Read<Curve> {
        let factor = |node: &Node<'_>| {
            let factor = node.amount()?;
            if factor > MOST_TIMES { Err(node.expected("at most a billion")) } else { Ok(factor) }
        };
        let Ok(points) = node.table() else { return factor(node).map(Curve::level) };
        let points = points.nodes().map(|(time, node)| {
            let second = self.moment(time, &node);
            let second =
                second.map_err(|fault| Diagnostic { place: fault.place.name(), ..fault })?;
            Ok((second, factor(&node)?))
        });
        let points: Vec<_> = points.collect::<Read<_>>()?;
        match points.iter().map(|(second, _)| *second).duplicates().next() {
            Some(second) => Err(node.error(format!("{} is given twice", spell_duration(second)))),
            None => Ok(Curve::new(points, repeat)),
        }
    }

    fn hot(&self, node: &Node<'_>, schema: &Schema, report: &mut Report) -> Option<Hot> {
        let mut settings = report.ok(node.table())?;
        let field = report.ok(settings.require("field", "`hot`").and_then(|it| field(&it, schema)));
        let share = report.ok(settings.require("share", "`hot`").and_then(|node| {
            let share = node.amount().ok().filter(|share| *share <= 1.0);
            share.ok_or_else(|| node.expected("from 0 to 1"))
        }));
        let [from, until] = ["from", "until"]
            .map(|key| report.optional(&mut settings, key, |it| self.moment(&it.text()?, it)));
        settings.finish("`hot`", report);
        let from = from.unwrap_or(0);
        if until.is_some_and(|until| until <= from) {
            report.push(node.error("`until` must come after `from`"));
        }
        Some(Hot { field: field?, share: share?, from, until })
    }

    fn moment(&self, text: &str, node: &Node<'_>) -> Read<u32> {
        let second = parse_duration(text).ok_or_else(|| {
            node.error(format!("`{text}` is not a time")).hint("Write it as 90s, 5m10s or 2h.")
        })?;
        if second > self.minutes * 60 {
            let message = format!("{text} is past the scenario's {} minutes", self.minutes);
            return Err(node.error(message).hint("Raise `minutes`, or choose an earlier time."));
        }
        Ok(second)
    }
}

impl Load {
    pub fn covers(&self, pattern: &Name) -> bool {
        self.patterns.is_empty() || self.patterns.contains(pattern)
    }

    /// An element of a scenario's `load` list.
    pub fn to_data(&self) -> Data {
        let patterns = Data::list(self.patterns.iter().map(|name| &**name));
        let entries = [
            (!self.patterns.is_empty()).then_some(("patterns", patterns)),
            (self.times != Curve::default()).then(|| ("times", self.times.to_data())),
            self.times.repeats().then(|| ("repeat", true.into())),
            self.hot.as_ref().map(|hot| ("hot", hot.to_data())),
        ];
        Data::table(entries.into_iter().flatten())
    }
}

impl Hot {
    pub fn share_at(&self, second: u32) -> f64 {
        let on = second >= self.from && self.until.is_none_or(|until| second < until);
        if on { self.share } else { 0.0 }
    }

    fn to_data(&self) -> Data {
        let time = |second| Data::from(spell_duration(second));
        let entries = [
            Some(("field", Data::from(&*self.field))),
            Some(("share", super::curve::figure(self.share))),
            (self.from > 0).then(|| ("from", time(self.from))),
            self.until.map(|until| ("until", time(until))),
        ];
        Data::table(entries.into_iter().flatten())
    }
}

fn minutes(node: &Node<'_>) -> Read<u32> {
    let minutes = node.count().ok().filter(|it| (1..=Scenario::MOST_MINUTES).contains(it));
    minutes.ok_or_else(|| {
        node.expected(&format!("a whole number from 1 to {} (a week)", Scenario::MOST_MINUTES))
    })
}

fn time_of_day(node: &Node<'_>) -> Read<u32> {
    let time = node.text()?.parse::<jiff::civil::Time>();
    let time = time.map_err(|_| node.expected(r#"a time of day, such as "23:30""#))?;
    Ok(time.duration_since(jiff::civil::Time::midnight()).as_secs() as u32)
}

fn patterns(node: &Node<'_>, schema: &Schema) -> Read<Vec<Name>> {
    let pattern = |node: &Node<'_>| -> Result<Name, Diagnostic> {
        let name = node.text()?;
        let pattern = schema.pattern(&name).ok_or_else(|| {
            let known = schema.patterns.iter().map(|pattern| &pattern.name);
            node.error(format!("there is no pattern `{name}`")).suggesting(&name, known)
        })?;
        match pattern.after.and_then(|id| schema.pattern_by_id(id)) {
            Some(first) => Err(node
                .error(format!("`{name}` takes its traffic from `{}`", first.name))
                .hint("Name that pattern instead.")),
            None => Ok(name),
        }
    };
    node.each().iter().map(pattern).collect()
}

fn field(node: &Node<'_>, schema: &Schema) -> Read<Name> {
    let name = node.text()?;
    let mut known = schema.entities.iter().flat_map(|it| &it.fields).map(|field| &field.name);
    let unknown =
        node.error(format!("no entity has a field `{name}`")).suggesting(&name, known.clone());
    known.find(|known| **known == name).cloned().ok_or(unknown)
}
