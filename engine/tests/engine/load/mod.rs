//! Load and cost: the flow model, its words, its remedies and the bill.

mod behaviour;
mod cost;
mod experiments;
mod input;
mod oracle;
mod remedies;
mod shapes;
mod warnings;

use itertools::Itertools;
use keywright_engine::design::Design;
use keywright_engine::load::{Model, Settings, Simulation, Traffic};

use crate::file::design;

pub const CELEBRITY: &str = include_str!("../../../../public/examples/celebrity.toml");
pub const STATUS_INDEX: &str = include_str!("../../../../public/examples/status-index.toml");
pub const TIME_SERIES: &str = include_str!("../../../../public/examples/time-series.toml");

/// One table of small events. Each `$` slot takes further lines or options.
const EVENTS: &str = r#"
format = 1

[table.Events]
partition_key = "PK"
sort_key = "SK"
$table

[entity.Event]
count = 500_000

[entity.Event.fields]
owner = { type = "id", $owner }
eventId = "id"
at = "timestamp"
topic = { type = "id", distinct = 1 }
seen = "int"
body = { type = "text", bytes = 100 }

[entity.Event.keys]
PK = "{owner}"
SK = "$sort"
"#;

#[derive(Clone, Copy)]
pub struct Events<'a> {
    table: &'a str,
    owner: &'a str,
    sort: &'a str,
}

/// Many owners, each with events in no order.
const SPREAD: Events = Events { table: "", owner: "distinct = 1_000_000", sort: "{eventId}" };
const ONE_KEY: Events = Events { owner: "distinct = 1", ..SPREAD };
const BY_TOPIC: &str = "[table.Events.index.ByTopic]\npartition_key = 'topic'\nsort_key = 'at'";

const PUT: &str = "INSERT INTO Event";
const GET: &str = "SELECT * FROM Event WHERE owner = :owner AND eventId = :eventId";
const TOUCH: &str = "UPDATE Event SET seen = seen + 1 WHERE owner = :owner AND eventId = :eventId";

impl Events<'_> {
    fn with(self, rest: &[&str]) -> String {
        let text = EVENTS.replace("$table", self.table).replace("$owner", self.owner);
        format!("{}\n{}", text.replace("$sort", self.sort), rest.join("\n"))
    }
}

fn pattern(name: &str, intent: &str, rate: u32) -> String {
    format!("[pattern.{name}]\nintent = \"{intent}\"\nrate = {rate}")
}

#[track_caller]
fn sound(design: &Design) -> Model {
    let model = Model::new(design);
    assert_eq!(model.schema().diagnostics, []);
    model
}

/// The model, and settings for its first scenario.
#[track_caller]
fn model(text: &str) -> (Model, Settings) {
    let model = sound(&design(text));
    let scenario = model.schema().scenarios.first().and_then(|scenario| scenario.id);
    (model, Settings { scenario, ..Settings::default() })
}

#[track_caller]
fn simulate(text: &str) -> Simulation {
    simulate_with(text, |_| {})
}

/// Every simulation in these tests is also checked for losing or inventing requests.
#[track_caller]
fn simulate_with(text: &str, adjust: impl FnOnce(&mut Settings)) -> Simulation {
    let (model, mut settings) = model(text);
    adjust(&mut settings);
    let simulation = model.simulate(&settings).unwrap();
    for pattern in &simulation.patterns {
        let mut backlog = 0.0;
        for minute in &pattern.minutes {
            let accounted = minute.served + minute.throttled + (minute.backlog - backlog) / 60.0;
            assert!(
                (accounted - minute.offered).abs() <= 1e-6 * minute.offered.max(1.0),
                "{minute:?}"
            );
            assert!(minute.served >= 0.0 && minute.throttled >= -1e-9, "{minute:?}");
            backlog = minute.backlog;
        }
    }
    let blamed: f64 =
        simulation.refusals.iter().filter(|it| !it.delayed).map(|it| it.requests).sum();
    near(
        blamed + 1_000.0,
        simulation.overall().throttled * f64::from(simulation.clock.seconds) + 1_000.0,
    );
    simulation
}

#[track_caller]
fn minutes<'a>(simulation: &'a Simulation, pattern: &str) -> &'a [Traffic] {
    &simulation.patterns.iter().find(|it| &*it.name == pattern).unwrap().minutes
}

/// The served rates at which a pattern stays for at least two minutes.
fn plateaus(simulation: &Simulation, pattern: &str) -> Vec<u32> {
    let served = minutes(simulation, pattern).iter().map(|it| it.served.round() as u32);
    served.dedup_with_count().filter(|(minutes, _)| *minutes > 1).map(|(_, it)| it).collect()
}

fn reasons(simulation: &Simulation) -> Vec<String> {
    simulation.refusals.iter().map(|it| it.reason.to_string()).unique().collect()
}

#[track_caller]
fn near(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() <= expected.abs() * 0.005 + 1e-9,
        "{actual} is not {expected}"
    );
}
