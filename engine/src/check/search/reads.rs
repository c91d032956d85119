//! Searches for records on which a read differs from its intent.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::trial::{key_of, tables_of};
use super::{Failure, Fault, Pool, Trial, database_of, seeds};
use crate::check::Context;
use crate::check::doubt::Doubt;
use crate::design::{Arguments, Intent, Pattern, Random, Record};
use crate::dynamo::syntax::Expr;
use crate::dynamo::{Database, Item, Name};
use crate::plan::{Gap, Method, Plan, Run};

/// The most records that one search judges, summed over its runs.
const BUDGET: usize = 30_000;
const MAX_RECORDS: usize = 400;
const MIXED_RECORDS: usize = 40;
const MAX_STRANGERS: usize = 6;

pub(in crate::check) fn failing_reads(
    context: &Context<'_>,
    plan: &Plan,
    doubts: &[Doubt],
) -> Vec<Failure> {
    let plan = &unlimited(plan);
    let pattern = &*plan.pattern;
    let suspects = doubts.iter().filter_map(|doubt| {
        if let Doubt::Gap(Gap::Extra(entity)) = doubt { Some(entity) } else { None }
    });
    let suspects = suspects.take(MAX_STRANGERS).collect_vec();
    let conditions = pattern
        .intents
        .iter()
        .flat_map(|intent| &intent.targets)
        .flat_map(|target| &target.conditions);
    let pool = Pool::new(
        pattern.entities().chain(suspects.iter().copied()).map(|entity| &**entity),
        conditions,
    );
    let (Some(mut start), Some(intent)) =
        (seeds::fitted(context, pattern, &pool), pattern.intents.first())
    else {
        return Vec::new();
    };
    let strangers =
        suspects.iter().filter(|suspect| pattern.entities().all(|entity| entity.id != suspect.id));
    start.records.extend(strangers.filter_map(|entity| {
        Some(seeds::aligned(context.example(entity)?, intent, &start.arguments))
    }));

    let mut search =
        Search { context, plan, pool: &pool, found: Vec::new(), budget: BUDGET * 2 / 3 };
    search.around(&start.records, &seeds::argument_variants(pattern, &start.arguments, &pool));
    search.budget += BUDGET / 3;
    let key_conditions = plan
        .statements()
        .into_iter()
        .filter_map(|statement| statement.condition)
        .take(4)
        .collect_vec();
    for (entity, condition) in suspects.into_iter().cartesian_product(&key_conditions) {
        if search.found.is_empty() && search.budget > 0 {
            for Trial { records, arguments } in
                seeds::meeting(context, pattern, entity, condition, &start.arguments)
            {
                search.around(&records, &[arguments]);
            }
        }
    }
    search.found
}

struct Search<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    pool: &'a Pool,
    found: Vec<Failure>,
    budget: usize,
}

impl Search<'_> {
    /// Runs the plan on many variants of `seeds` at once, then confirms what it sees on the culprits alone.
    fn around(&mut self, seeds: &[Record], arguments: &[Arguments]) {
        if !self.found.is_empty() || self.budget == 0 {
            return;
        }
        let worlds =
            worlds(&self.plan.pattern, seeds.iter().map(|seed| self.variants(seed)).collect());
        // A second fault is worth a short look only.
        let mut patience = 8;
        for arguments in arguments {
            for world in &worlds {
                // A long condition makes each record dearer to judge.
                let weight = 1 + self.plan.pattern.parameters.len() / 8;
                self.budget = self.budget.saturating_sub((world.records.len() + 10) * weight);
                let Some((_, faults)) =
                    world.judge(self.plan, arguments).filter(|_| self.budget > 0)
                else {
                    continue;
                };
                for (fault, records) in faults {
                    if self.found.iter().all(|failure| failure.fault != fault) {
                        self.found.extend(
                            self.confirm(fault, Trial { records, arguments: arguments.clone() }),
                        );
                    }
                }
            }
            patience -= usize::from(!self.found.is_empty());
            if patience == 0 || self.budget == 0 {
                return;
            }
        }
    }

    /// The seed with the fields that matter changed, each variant under a primary key of its own if a
    /// field is free to give it one.
    fn variants(&self, seed: &Record) -> Vec<Record> {
        let (entity, pattern) = (&seed.entity, &self.plan.pattern);
        let conditions = pattern
            .intents
            .iter()
            .flat_map(|intent| &intent.targets)
            .flat_map(|target| &target.conditions);
        let ordered = pattern
            .intents
            .iter()
            .flat_map(|intent| &intent.order)
            .map(|order| order.by.name.clone());
        let asked = conditions
            .flat_map(|condition| condition.fields())
            .chain(ordered)
            .unique()
            .collect_vec();
        let statements = self.plan.statements();
        let tested = statements
            .iter()
            .flat_map(|statement| &statement.condition)
            .flat_map(Expr::paths)
            .map(|path| path.root.name.clone());
        let access = self
            .plan
            .access()
            .and_then(|id| entity.table.accesses().find(|access| access.id == id));
        let keys =
            access.iter().flat_map(|access| access.key().attributes()).map(|key| key.name.clone());
        let fields: Vec<Name> = asked
            .iter()
            .cloned()
            .chain(tested.chain(keys).flat_map(|it| entity.fields_behind(&it)))
            .unique()
            .collect();

        let singles = self.pool.variants(seed, &fields).take(MAX_RECORDS).collect_vec();
        let mut random = Random::new(0);
        let mixed = (0..MIXED_RECORDS).filter_map(|_| {
            let (first, second) = (random.pick(&singles)?, random.pick(&singles)?);
            let changes =
                second.fields.iter().filter(|(name, value)| seed.fields.get(name) != Some(*value));
            Some(Record {
                fields: first
                    .fields
                    .iter()
                    .chain(changes)
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect(),
                ..seed.clone()
            })
        });
        let in_key = entity.primary_key_fields();
        let free = entity
            .identity
            .iter()
            .rev()
            .filter(|name| in_key.contains(name) && !asked.contains(name))
            .find_map(|name| entity.field(name));
        let all =
            singles.iter().cloned().chain(mixed).zip(1..).map(|(record, serial)| match free {
                Some(free) if record.fields.get(&free.name) == seed.fields.get(&free.name) => {
                    Pool::renumbered(&record, free, serial).unwrap_or(record)
                }
                _ => record,
            });
        std::iter::once(seed.clone()).chain(all).collect()
    }

    fn confirm(&self, fault: Fault, trial: Trial) -> Option<Failure> {
        let replay = |trial: &Trial| {
            let valid = trial.has_valid_records() && trial.has_valid_arguments(&self.plan.pattern);
            let (run, faults) = World::new(&self.plan.pattern, trial.records.clone())
                .filter(|_| valid)?
                .judge(self.plan, &trial.arguments)?;
            faults.into_iter().find(|(seen, _)| *seen == fault).map(|(_, culprits)| (run, culprits))
        };
        let fails = |trial: &Trial| replay(trial).is_some();
        let trial = self.with_own_identities(trial).find(fails)?.made_familiar(self.context, fails);
        let (run, mut culprits) = replay(&trial)?;
        culprits.truncate(if fault == Fault::Order { 2 } else { 1 });
        Some(Failure { fault, trial, run, culprits })
    }

    /// The trial cut down to its first record, as it is, and with another identity for its last record.
    fn with_own_identities(&self, trial: Trial) -> impl Iterator<Item = Trial> {
        let others = trial
            .records
            .last()
            .map_or(Vec::new(), |last| self.pool.variants(last, &last.entity.identity).collect());
        let alone = Trial {
            records: trial.records.iter().take(1).cloned().collect(),
            arguments: trial.arguments.clone(),
        };
        [alone, trial.clone()].into_iter().chain(others.into_iter().map(move |other| {
            let mut changed = trial.clone();
            changed.records.pop();
            changed.records.push(other);
            changed
        }))
    }
}

/// A fault, and the records that it takes to show it, the culprits first.
type Seen = (Fault, Vec<Record>);

/// Records that can be stored together, and the database that holds them.
struct World {
    records: Vec<Record>,
    by_key: HashMap<Item, usize>,
    database: Database,
}

/// Deals the records into as few worlds as their primary keys allow.
fn worlds(pattern: &Pattern, by_seed: Vec<Vec<Record>>) -> Vec<World> {
    let mut taken: HashMap<Item, usize> = HashMap::new();
    let storable = by_seed
        .into_iter()
        .flatten()
        .filter(|record| record.entity.table.definition.check_item(&record.item()).is_ok());
    let dealt = storable.filter_map(|record| {
        Some((*taken.entry(key_of(&record)?).and_modify(|layer| *layer += 1).or_insert(0), record))
    });
    let layers = dealt.into_group_map().into_iter().sorted_by_key(|(layer, _)| *layer);
    layers.filter_map(|(_, records)| World::new(pattern, records)).collect()
}

impl World {
    fn new(pattern: &Pattern, records: Vec<Record>) -> Option<Self> {
        let by_key = records
            .iter()
            .enumerate()
            .map(|(at, record)| Some((key_of(record)?, at)))
            .collect::<Option<_>>()?;
        Some(Self { database: database_of(tables_of(pattern), &records)?, by_key, records })
    }

    /// Each fault of one run.
    fn judge(&self, plan: &Plan, arguments: &Arguments) -> Option<(Run, Vec<Seen>)> {
        let intents = &plan.pattern.intents;
        let run = plan.run(&self.database, arguments).ok()?;
        let find = |item: &Item| {
            tables_of(&plan.pattern)
                .find_map(|table| self.by_key.get(&table.definition.key_of(item)?))
                .copied()
        };
        let got = run.response.items.iter().filter_map(find).collect_vec();
        let is_wanted =
            |at: &usize| intents.iter().any(|intent| intent.selects(&self.records[*at], arguments));
        let (right, extra): (Vec<usize>, Vec<usize>) = got.iter().copied().partition(is_wanted);
        let came: HashSet<usize> = got.iter().copied().collect();
        let missing = (0..self.records.len()).find(|at| !came.contains(at) && is_wanted(at));
        // Only a request with a `LIMIT` of its own needs other records to miss one.
        let crowd = got.iter().copied().filter(|_| {
            plan.pattern.requests.iter().any(|request| request.statement.limit.is_some())
        });
        let misordered =
            intents.iter().exactly_one().ok().and_then(|intent| self.misordered(intent, &right));
        let faults = [
            (
                Fault::Missing,
                missing.map(|missing| std::iter::once(missing).chain(crowd).collect()),
            ),
            (Fault::Extra, extra.first().map(|extra| vec![*extra])),
            (Fault::Order, misordered),
        ];
        let faults = faults.into_iter().filter_map(|(fault, positions)| {
            Some((fault, positions?.iter().map(|at| self.records[*at].clone()).collect()))
        });
        Some((run, faults.collect()))
    }

    /// Two records that came in the wrong order: of all such, those that were made first and so are plainest.
    fn misordered(&self, intent: &Intent, got: &[usize]) -> Option<Vec<usize>> {
        let ranked = got
            .iter()
            .map(|at| (*at, intent.sort_key(&self.records[*at])))
            .filter(|(_, rank)| rank.first().is_some_and(Option::is_some))
            .collect_vec();
        if ranked.is_sorted_by_key(|(_, rank)| rank) {
            return None;
        }
        let pairs = ranked
            .iter()
            .tuple_combinations()
            .filter(|((_, first), (_, second))| first > second)
            .map(|((first, _), (second, _))| (*first, *second));
        let mut pairs =
            pairs.k_smallest_by_key(32, |(first, second)| (*first.max(second), *first.min(second)));
        pairs
            .find(|(first, second)| {
                intent.demanded_order(&self.records[*first], &self.records[*second]).is_gt()
            })
            .map(|pair| vec![pair.0, pair.1])
    }
}

/// Proofs compare whole answers, and whole items tell their records.
fn unlimited(plan: &Plan) -> Plan {
    let mut pattern = (*plan.pattern).clone();
    let wanted = pattern.intents.iter_mut().filter_map(|intent| intent.limit.take()).min();
    for statement in pattern.requests.iter_mut().map(|request| &mut request.statement) {
        statement.limit.take_if(|own| wanted.is_some_and(|wanted| *own >= wanted));
        statement.projection = None;
    }
    let mut method = plan.method.clone();
    if let Method::Read(read) = &mut method {
        read.projection = None;
    }
    Plan { pattern: Arc::new(pattern), method }
}
