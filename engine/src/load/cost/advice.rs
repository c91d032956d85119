//! Which billing mode and table class to choose.

use super::{Accounts, Advice, BillingMode, Prices, mode};
use crate::design::{Table, TableClass};
use crate::load::Direction;
use crate::load::figures::{amount, dollars, percent};

/// A smaller monthly saving is not worth managing capacity for, or changing a class.
const WORTHWHILE: f64 = 1.0;
/// Auto scaling aims no higher than this utilisation.
const TIGHT: f64 = 0.9;

impl Accounts<'_> {
    pub(super) fn advice(&self) -> Advice {
        // The cost on demand, of enough capacity, and of capacity that is used to the full.
        let (mut on_demand, mut enough, mut used) = (0.0, 0.0, 0.0);
        let mut shortages = Vec::new();
        for (home, direction) in
            self.model.stores().flat_map(|home| Direction::BOTH.map(|it| (home, it)))
        {
            let Some(provided) = self.provided.get(&(home.id, direction)) else { continue };
            let deployment = &home.table.deployment;
            let replicas = deployment.replicas() as f64;
            let unit = replicas * self.prices.provisioned(deployment.class, direction);
            on_demand +=
                provided.mean * replicas * self.prices.on_demand(deployment.class, direction);
            enough += provided.enough * unit;
            used += provided.mean * unit;
            if provided.enough > provided.billed {
                let (name, peak, unit) = (home.name(), amount(provided.peak), direction.unit());
                shortages.push(format!(
                    "`{name}` needs {peak} {unit} at the peak, more than its capacity."
                ));
            }
        }
        let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let [provisioned, asked] = [Prices::provisioned, Prices::on_demand]
            .map(|price| price(self.prices, TableClass::Standard, Direction::Write));
        let break_even = if on_demand > 0.0 { used / on_demand } else { ratio(provisioned, asked) };
        let (utilisation, saving) = (ratio(used, enough), (on_demand - enough).abs());
        let (mode, verdict) = match on_demand - enough {
            WORTHWHILE.. => (
                BillingMode::Provisioned,
                format!("Provisioned capacity saves {} a month.", dollars(saving)),
            ),
            _ if saving >= WORTHWHILE => {
                (BillingMode::OnDemand, format!("On demand saves {} a month.", dollars(saving)))
            }
            _ => (
                BillingMode::OnDemand,
                "The two modes differ by less than a dollar, and on demand needs no managing."
                    .into(),
            ),
        };
        let is_short = !shortages.is_empty();
        let mut sentences = shortages;
        sentences.extend(is_short.then(|| {
            format!(
                "Enough capacity would cost {} a month, and the comparison assumes it.",
                dollars(enough)
            )
        }));
        sentences.push(verdict);
        if mode == BillingMode::Provisioned && utilisation > TIGHT {
            sentences.push("That leaves no headroom: traffic above these rates throttles once the burst is spent.".into());
        }
        if break_even > 0.0 {
            sentences.push(format!(
                "Capacity would be {} used on average. Provisioned is cheaper above {}%, that is while it is under {:.2} times the average traffic.",
                percent(utilisation),
                amount(break_even * 100.0),
                1.0 / break_even
            ));
        }
        sentences
            .extend(self.model.schema.tables.iter().filter_map(|table| self.better_class(table)));
        Advice { mode, saving, utilisation, break_even, sentences }
    }

    fn better_class(&self, table: &Table) -> Option<String> {
        let total = |class| {
            table.accesses().map(|it| self.charges(it, mode(table), class).total).sum::<f64>()
        };
        let (other, name) = match table.deployment.class {
            TableClass::Standard => (TableClass::InfrequentAccess, "infrequent-access"),
            TableClass::InfrequentAccess => (TableClass::Standard, "standard"),
        };
        let saving = total(table.deployment.class) - total(other);
        (saving >= WORTHWHILE).then(|| {
            format!(
                "`class = \"{name}\"` would save `{}` {} a month.",
                table.name(),
                dollars(saving)
            )
        })
    }
}
