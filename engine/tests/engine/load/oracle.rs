//! The flow model against a simulation that sends requests one at a time, through token buckets.

use keywright_engine::design::Random;
use keywright_engine::dynamo::{Value, partition_hash};

use super::*;

const DESIGNS: u64 = 16;
const MINUTES: usize = 2;
const TICKS: usize = 10;
const INDEX_BUFFER: f64 = 4_000.0;
const BURST_SECONDS: f64 = 10.0;

/// A table keyed by owner, with a global index keyed by topic.
#[derive(Debug)]
struct Case {
    owners: (usize, f64),
    topics: (usize, f64),
    /// Whole kilobytes, less a little.
    item_units: f64,
    index_projects_all: bool,
    /// Read and write units of the table, and write units of the index.
    provisioned: Option<[f64; 3]>,
    /// Of inserts, updates that leave the index keys alone, and strong reads.
    rates: [f64; 3],
}

/// Tokens of one table or index in one direction.
struct Buckets {
    overall: Bucket,
    partitions: Vec<Bucket>,
}

#[derive(Clone)]
struct Bucket {
    tokens: f64,
    rate: f64,
    most: f64,
}

#[test]
fn the_flows_agree_with_single_requests_within_three_percent() {
    let mut seen = Vec::new();
    for seed in 0..DESIGNS {
        let random = &mut Random::new(seed);
        let case = Case::random(random);
        let simulation = simulate_with(&case.text(), |settings| {
            settings.minutes = Some(MINUTES as u32);
            settings.assumptions.index_buffer = INDEX_BUFFER;
            settings.assumptions.initial_burst = BURST_SECONDS;
        });
        for (pattern, expected) in simulation.patterns.iter().zip(case.served_one_by_one(random)) {
            let served = pattern.overall().served;
            assert!(
                (served - expected).abs() <= 0.03 * expected,
                "{}: {served} against {expected} in {case:?}",
                pattern.name
            );
        }
        seen.extend(reasons(&simulation));
    }
    // Agreement would mean little if few limits were reached.
    assert!(seen.iter().unique().count() >= 5, "{seen:?}");
}

impl Case {
    fn random(random: &mut Random) -> Self {
        let mut pick = |choices: &[f64]| *random.pick(choices).unwrap();
        let provisioned =
            [pick(&[900.0, 7_000.0]), pick(&[700.0, 2_500.0]), pick(&[400.0, 3_000.0])];
        Self {
            owners: (pick(&[1.0, 3.0, 40.0, 5_000.0]) as usize, pick(&[0.0, 0.8, 1.5])),
            topics: (pick(&[1.0, 2.0, 30.0, 2_000.0]) as usize, pick(&[0.0, 1.2])),
            item_units: pick(&[1.0, 2.0, 5.0]),
            index_projects_all: pick(&[0.0, 1.0]) > 0.0,
            provisioned: (pick(&[0.0, 1.0]) > 0.0).then_some(provisioned),
            rates: [pick(&[400.0, 900.0, 1_600.0]), pick(&[300.0, 600.0]), pick(&[500.0, 2_000.0])],
        }
    }

    fn text(&self) -> String {
        let capacity = |read, write| format!("capacity = {{ read = {read}, write = {write} }}");
        let [own, of_index] =
            self.provisioned.map_or_else(Default::default, |[read, write, index]| {
                [capacity(read, write), capacity(1.0, index)]
            });
        let projection = if self.index_projects_all { "all" } else { "keys" };
        let spread =
            |(distinct, skew): (usize, f64)| format!("distinct = {distinct}, skew = {skew}");
        let table = format!("{own}\n{BY_TOPIC}\nprojection = '{projection}'\n{of_index}");
        let [put, touch, get] = self.rates.map(|rate| rate as u32);
        let patterns =
            [pattern("put", PUT, put), pattern("touch", TOUCH, touch), pattern("get", GET, get)];
        Events { table: &table, owner: &spread(self.owners), ..SPREAD }
            .with(&[&patterns.join("\n"), "consistent = true"])
            .replace(
                "topic = { type = \"id\", distinct = 1",
                &format!("topic = {{ type = 'id', {}", spread(self.topics)),
            )
            .replace("bytes = 100", &format!("bytes = {}", self.item_units * 1024.0 - 400.0))
    }

    /// The mean rate at which each pattern is served.
    fn served_one_by_one(&self, random: &mut Random) -> [f64; 3] {
        let [read, write, index_write] = self.provisioned.unwrap_or([12_000.0, 4_000.0, 4_000.0]);
        let burst = if self.provisioned.is_some() { BURST_SECONDS } else { 0.0 };
        let table_partitions = (read / 3_000.0).max(write / 1_000.0).ceil() as usize;
        let index_partitions = (index_write / 1_000.0).ceil() as usize;
        let mut reads = Buckets::new(read, burst, 3_000.0, table_partitions);
        let mut writes = Buckets::new(write, burst, 1_000.0, table_partitions);
        let mut index = Buckets::new(index_write, burst, 1_000.0, index_partitions);
        let owners = keys("owner", self.owners, table_partitions);
        let topics = keys("topic", self.topics, index_partitions);
        let entry_units = if self.index_projects_all { self.item_units } else { 1.0 };

        let mut queues = vec![0.0; index_partitions];
        let mut served = [0.0; 3];
        let all_rates: f64 = self.rates.iter().sum();
        let kinds = cumulative(self.rates.into_iter().zip(0..));
        for _ in 0..MINUTES * 60 * TICKS {
            for _ in 0..all_rates as usize / TICKS {
                [&mut reads, &mut writes].into_iter().for_each(|it| it.refill(1.0 / all_rates));
                index.refill(1.0 / all_rates);
                let from = random.index(queues.len());
                for at in (from..queues.len()).chain(0..from) {
                    while queues[at] > 0.0 && index.take(at, entry_units) {
                        queues[at] -= entry_units;
                    }
                }
                let (kind, owner) = (draw(&kinds, random), draw(&owners, random));
                let admitted = match kind {
                    2 => reads.take(owner, (self.item_units / 4.0).ceil()),
                    _ => {
                        queues.iter().sum::<f64>() < INDEX_BUFFER
                            && writes.take(owner, self.item_units)
                    }
                };
                if admitted && (kind == 0 || kind == 1 && self.index_projects_all) {
                    queues[draw(&topics, random)] += entry_units;
                }
                served[kind] += f64::from(admitted);
            }
        }
        served.map(|requests| requests / (MINUTES * 60) as f64)
    }
}

impl Buckets {
    fn new(capacity: f64, burst_seconds: f64, ceiling: f64, partitions: usize) -> Self {
        // A bucket holds a moment's tokens, so that chance arrivals waste none.
        let most = capacity * if burst_seconds > 0.0 { 300.0 } else { 0.2 };
        let partition = Bucket { tokens: 0.0, rate: ceiling, most: ceiling * 0.2 };
        let overall = Bucket { tokens: capacity * burst_seconds, rate: capacity, most };
        Self { overall, partitions: vec![partition; partitions] }
    }

    fn refill(&mut self, seconds: f64) {
        for bucket in self.partitions.iter_mut().chain([&mut self.overall]) {
            bucket.tokens = bucket.most.min(bucket.tokens + bucket.rate * seconds);
        }
    }

    fn take(&mut self, partition: usize, units: f64) -> bool {
        let buckets = [&mut self.overall, &mut self.partitions[partition]];
        let admitted = buckets.iter().all(|bucket| bucket.tokens > 0.0);
        buckets.into_iter().filter(|_| admitted).for_each(|bucket| bucket.tokens -= units);
        admitted
    }
}

/// The partition of every key, by cumulative Zipf weight.
fn keys(stem: &str, (distinct, skew): (usize, f64), partitions: usize) -> Vec<(f64, usize)> {
    cumulative((1..=distinct).map(|rank| {
        let hash = partition_hash([&Value::from(format!("{stem}-{rank}"))]) >> 64;
        ((rank as f64).powf(-skew), ((hash * partitions as u128) >> 64) as usize)
    }))
}

fn cumulative(weighted: impl Iterator<Item = (f64, usize)>) -> Vec<(f64, usize)> {
    let sums = weighted.scan(0.0, |sum, (weight, outcome)| {
        *sum += weight;
        Some((*sum, outcome))
    });
    sums.collect()
}

fn draw(outcomes: &[(f64, usize)], random: &mut Random) -> usize {
    let point = random.below(1 << 40) as f64 / (1_u64 << 40) as f64 * outcomes.last().unwrap().0;
    outcomes[outcomes.partition_point(|(sum, _)| *sum <= point)].1
}
