//! A scenario's `load` list as it is written, mistakes included, for a form to edit.

use crate::design::{Data, Design, Edit, Id, parse_duration, spell_duration};
use crate::dynamo::Name;

const TIMES: &[&str] = &["times"];
/// How long after the last point a new one comes.
const NEXT_POINT_SECONDS: u32 = 60;

/// A position that does not exist reads as empty, and changing it does nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Loads(Vec<Data>);

impl Loads {
    pub fn of(design: &Design, scenario: Id) -> Self {
        Self(match design.part(scenario).and_then(|part| part.get("load")) {
            None => Vec::new(),
            Some(Data::List(loads)) => loads.to_vec(),
            Some(load) => vec![load.clone()],
        })
    }

    pub fn edit(self, scenario: Id) -> Edit {
        let value = (!self.0.is_empty()).then(|| Data::list(self.0));
        Edit::Set { id: scenario, key: "load".into(), value }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self) {
        self.0.push(Data::table([("times", 1_i64)]));
    }

    pub fn remove(&mut self, load: usize) {
        if load < self.0.len() {
            self.0.remove(load);
        }
    }

    pub fn get(&self, load: usize, path: &[&str]) -> Option<&Data> {
        path.iter().try_fold(self.0.get(load)?, |data, key| data.get(key))
    }

    pub fn set(&mut self, load: usize, path: &[&str], value: Option<Data>) {
        if let Some(load) = self.0.get_mut(load) {
            *load = with(Some(&*load), path, value).unwrap_or(Data::Table([].into()));
        }
    }

    /// The times and factors of a load's curve. A level curve has one point.
    pub fn points(&self, load: usize) -> Vec<(Name, Data)> {
        match self.get(load, TIMES) {
            None => Vec::new(),
            Some(Data::Table(points)) => points.to_vec(),
            Some(level) => vec![(spell_duration(0).into(), level.clone())],
        }
    }

    /// Continues the curve at its last level.
    pub fn add_point(&mut self, load: usize) {
        let mut points = self.points(load);
        let last = points.iter().filter_map(|(time, _)| parse_duration(time)).max();
        let second = last.map_or(0, |last| last.saturating_add(NEXT_POINT_SECONDS));
        let factor = points.last().map_or(Data::from(1_i64), |(_, factor)| factor.clone());
        points.push((spell_duration(second).into(), factor));
        self.set_points(load, points);
    }

    /// `None` removes the point.
    pub fn set_point(&mut self, load: usize, point: usize, factor: Option<Data>) {
        let time = self.points(load).get(point).map(|(time, _)| time.clone());
        if let Some(time) = time {
            self.set_points(load, self.points(load));
            self.set(load, &["times", &time], factor);
        }
    }

    /// A time that another point has is not taken, since a table holds each key once.
    pub fn move_point(&mut self, load: usize, point: usize, time: &str) {
        let mut points = self.points(load);
        let is_free = points.iter().all(|(other, _)| **other != *time);
        if let Some((own, _)) = points.get_mut(point).filter(|_| is_free) {
            *own = time.into();
        }
        self.set_points(load, points);
    }

    fn set_points(&mut self, load: usize, points: Vec<(Name, Data)>) {
        self.set(load, TIMES, (!points.is_empty()).then(|| Data::table(points)));
    }
}

/// `data` with `value` at `path`. A table that is left empty goes too.
fn with(data: Option<&Data>, path: &[&str], value: Option<Data>) -> Option<Data> {
    let Some((key, rest)) = path.split_first() else { return value };
    let mut entries = data.and_then(Data::as_table).unwrap_or_default().to_vec();
    let position = entries.iter().position(|(name, _)| **name == **key);
    match (position, with(data.and_then(|data| data.get(key)), rest, value)) {
        (Some(position), Some(inner)) => entries[position].1 = inner,
        (Some(position), None) => drop(entries.remove(position)),
        (None, inner) => entries.extend(inner.map(|inner| (Name::from(*key), inner))),
    }
    (!entries.is_empty()).then(|| Data::table(entries))
}
