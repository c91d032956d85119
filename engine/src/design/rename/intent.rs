//! Renames a field in intents, where a condition applies to every entity that has its field.

use std::collections::HashSet;
use std::hash::Hash;

use super::field::{Fate, Scope, intents, shared, statement};
use super::rewrite::{Rewrite, shaped_like};
use super::text::Names;
use crate::design::document::{Data, EditError, Id, Part};
use crate::dynamo::Name;
use crate::dynamo::syntax::{Expr, Path, Statement, parse_statement};

pub fn rename(
    rewrite: &mut Rewrite,
    scope: &Scope,
    id: Id,
    pattern: &Part,
) -> Result<(), EditError> {
    let renamed = intents(pattern).iter().map(|intent| renamed(scope, intent));
    let renamed =
        renamed.collect::<Option<_>>().ok_or_else(|| shared(rewrite, "The intent of", pattern))?;
    rewrite.property(id, "intent", |original| shaped_like(original, renamed))
}

/// The intent with the same meaning after the rename, if there is one.
fn renamed(scope: &Scope, intent: &Data) -> Option<Data> {
    let (Some(text), Some(before)) = (intent.as_text(), statement(intent)) else {
        return Some(intent.clone());
    };
    let entities = scope.sources(&before);
    let sharing = Sharing {
        names: &scope.names,
        keeps_old: match scope.fate(entities.iter().copied()) {
            Fate::Absent | Fate::Kept => return Some(intent.clone()),
            fate => fate == Fate::Split,
        },
        has_new: entities.iter().any(|entity| scope.has(*entity, &scope.names.new)),
    };
    let plain = scope.names.in_attributes(text).unwrap_or_else(|| text.to_owned());
    if !sharing.keeps_old && !sharing.has_new {
        return Some(plain.into());
    }
    let after = sharing.statement(&before, &parse_statement(&plain).ok()?)?;
    Some(if after == before { intent.clone() } else { after.to_string().into() })
}

/// How the other entities of one `SELECT` use the two names.
struct Sharing<'a> {
    names: &'a Names,
    keeps_old: bool,
    has_new: bool,
}

impl Sharing<'_> {
    fn statement(&self, before: &Statement, plain: &Statement) -> Option<Statement> {
        let mut ordered = before.order.iter().flat_map(|order| fields(&order.by));
        if ordered.any(|field| field == self.names.old || (self.has_new && field == self.names.new))
        {
            return None;
        }
        let conditions = |statement: &Statement| -> Vec<Expr> {
            statement.condition.iter().flat_map(Expr::conjuncts).cloned().collect()
        };
        let (old_conditions, mut after) = (conditions(before), before.clone());
        let new_conditions = self.clauses(&old_conditions, &conditions(plain), fields)?;
        if new_conditions != old_conditions {
            after.condition = Expr::all(new_conditions);
        }
        if let (Some(old), Some(plain)) = (&before.projection, &plain.projection) {
            after.projection =
                Some(self.clauses(old, plain, |path: &Path| vec![path.root.name.clone()])?);
        }
        Some(after)
    }

    /// Says under each name what was said under the old one: `a = :x` becomes `a = :x AND b = :x`,
    /// and back again once no entity has `a`.
    fn clauses<T: Clone + Eq + Hash>(
        &self,
        before: &[T],
        plain: &[T],
        fields: impl Fn(&T) -> Vec<Name>,
    ) -> Option<Vec<T>> {
        let (mut after, mut renamed) = (Vec::new(), HashSet::new());
        for (old, new) in before.iter().zip(plain) {
            if old == new {
                after.push(old.clone());
                continue;
            }
            if fields(old).iter().any(|field| *field != self.names.old) {
                return None;
            }
            renamed.insert(new);
            after.extend(self.keeps_old.then(|| old.clone()));
            after.extend((!self.has_new).then(|| new.clone()));
        }
        let on_new = before.iter().filter(|clause| fields(clause).contains(&self.names.new));
        (!self.has_new || renamed == on_new.collect()).then_some(after)
    }
}

fn fields(expression: &Expr) -> Vec<Name> {
    expression.paths().map(|path| path.root.name.clone()).collect()
}
