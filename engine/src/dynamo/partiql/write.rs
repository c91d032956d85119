//! `INSERT`, `UPSERT`, `UPDATE` and `DELETE` as PutItem, UpdateItem and DeleteItem.

use super::select::take_equalities;
use crate::dynamo::{
    Delete, Error, Item, Put, Request, TableDefinition, Update, Value, constant,
    syntax::{Action, Expr, ExprKind, Statement, Verb},
    updated,
};

pub fn lower(statement: &Statement, definition: &TableDefinition) -> Result<Request, Error> {
    let (table, returning) = (definition.name.clone(), statement.returning);
    let existence = |function| {
        let partition = definition.key.partition.first()?;
        Some(Expr::call(function, [Expr::attribute(partition.name.clone())]))
    };
    let mut conditions = statement.condition.as_ref().map(Expr::conjuncts).unwrap_or_default();

    if matches!(statement.verb, Verb::Insert | Verb::Upsert) {
        let is_new = existence("attribute_not_exists").into_iter();
        let condition = match statement.verb {
            Verb::Insert => Expr::all(is_new.chain(conditions.into_iter().cloned())),
            _ => (statement.condition.clone())
                .map(|condition| Expr::new(ExprKind::Or(is_new.chain([condition]).collect()))),
        };
        return Ok(Request::Put(Put { table, item: new_item(statement)?, condition, returning }));
    }

    let key = take_equalities(definition.key.attributes(), &mut conditions).map_err(|name| {
        Error::validation(
            "Where clause does not contain a mandatory equality on all key attributes",
        )
        .advising(format!(": {name} has none"))
    })?;
    let key = Item::from_iter(key);
    let conditions = conditions.into_iter().cloned();
    Ok(match statement.verb {
        Verb::Delete => {
            Request::Delete(Delete { table, key, condition: Expr::all(conditions), returning })
        }
        _ => Request::Update(Update {
            table,
            key,
            actions: statement.actions.iter().map(Action::to_plain).collect(),
            condition: Expr::all(existence("attribute_exists").into_iter().chain(conditions)),
            returning,
        }),
    })
}

fn new_item(statement: &Statement) -> Result<Item, Error> {
    match statement.value.as_ref().map(constant).transpose()? {
        Some(Value::M(item)) => updated(&statement.actions, &item),
        None if !statement.actions.is_empty() => updated(&statement.actions, &Item::default()),
        _ => Err(Error::validation(format!(
            "{} needs the item as a map, as in VALUE {{'pk': 'a'}}",
            statement.verb
        ))),
    }
}
