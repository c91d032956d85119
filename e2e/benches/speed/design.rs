//! A seeded design of any size: entities `E0`, `E1`, … that share the collections of their owners.

use std::fmt;

use rand_pcg::{Pcg32, rand_core::Rng};

/// The items in an average item collection.
const COLLECTION: usize = 20;
const STATES: [&str; 3] = ["OPEN", "HELD", "DONE"];

const TABLE: &str = r#"format = 1
name = "Benchmark"

[table.Main]
partition_key = "PK"
sort_key = "SK"

[table.Main.index.GSI1]
partition_key = "GSI1PK"
sort_key = "GSI1SK"
"#;

#[derive(Clone, Copy)]
pub struct Size {
    pub entities: usize,
    pub patterns: usize,
    pub items: usize,
}

pub fn generate(size: Size) -> String {
    let mut random = Pcg32::new(1, 1);
    let entities = (0..size.entities).map(|number| entity(number, size, &mut random));
    let patterns = (0..size.patterns).map(|number| pattern(number, size));
    [TABLE.to_owned()].into_iter().chain(entities).chain(patterns).collect()
}

fn entity(number: usize, size: Size, random: &mut Pcg32) -> String {
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let record = |id| {
        let (owner, state, total) = (below(size.items / COLLECTION), STATES[below(3)], below(1000));
        let at = format!(
            "2026-{:02}-{:02}T{:02}:{:02}:00Z",
            1 + below(12),
            1 + below(28),
            below(24),
            below(60)
        );
        format!(
            "  {{ owner = 'u{owner}', id = 'i{id}', at = '{at}', state = '{state}', total = {total}, title = 'Title of item {id}' }},\n"
        )
    };
    let records = Vec::from_iter((number..size.items).step_by(size.entities).map(record)).concat();
    format!(
        r#"
[entity.E{number}]
identity = ["id"]
records = [
{records}]

[entity.E{number}.fields]
owner = "id"
id = "id"
at = "timestamp"
state = {{ type = "enum", values = {STATES:?} }}
total = "int"
title = "text"

[entity.E{number}.keys]
PK = "OWNER#{{owner}}"
SK = "E{number}#{{id}}"
GSI1PK = {{ template = "E{number}#{{owner}}", when = "state = 'OPEN'" }}
GSI1SK = "{{at}}"
"#
    )
}

fn pattern(number: usize, size: Size) -> String {
    let entity = format!("E{}", number % size.entities);
    let intent = match number / size.entities % 4 {
        0 => format!("SELECT * FROM {entity} WHERE owner = :owner"),
        1 => format!(
            "SELECT * FROM {entity} WHERE owner = :owner AND state = 'OPEN' ORDER BY at DESC"
        ),
        2 => format!("UPDATE {entity} SET total = total + 1 WHERE owner = :owner AND id = :id"),
        _ => format!("INSERT INTO {entity}"),
    };
    format!("\n[pattern.p{number}]\nintent = \"{intent}\"\nexample = {{ owner = \"u1\" }}\n")
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} entities, {} patterns, {} items", self.entities, self.patterns, self.items)
    }
}
