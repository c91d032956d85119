//! Client tokens, which make a transaction safe to send again.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use imbl::{OrdMap, Vector};

use super::{Service, Time};
use crate::dynamo::{Error, ErrorKind, Item, Name, Request, Response, read_units};

const LIFETIME: Duration = Duration::from_mins(10);

#[derive(Clone, Debug, Default)]
pub(super) struct Tokens {
    /// A digest of the request that each token came with.
    requests: OrdMap<Name, u64>,
    by_age: Vector<(Time, Name)>,
}

impl Service {
    /// Carries out a transaction, unless it has succeeded under this token in the last ten minutes.
    /// A repeat writes nothing, and is charged for reading its items.
    pub fn execute_once(&mut self, token: &str, request: &Request) -> Result<Response, Error> {
        let Request::TransactWrite(writes) = request else { return self.execute(request) };
        let mut digest = DefaultHasher::new();
        writes.hash(&mut digest);
        match self.tokens.requests.get(token) {
            None => {
                let (response, token) = (self.execute(request)?, Name::from(token));
                self.tokens.requests.insert(token.clone(), digest.finish());
                self.tokens.by_age.push_back((self.now, token));
                Ok(response)
            }
            Some(earlier) if *earlier == digest.finish() => {
                let mut response = Response::default();
                for (table, key) in writes.iter().map(|write| write.target()) {
                    let stored = self.database.table(table).and_then(|table| table.get(key));
                    response.capacity.read(
                        table,
                        None,
                        2.0 * read_units(stored.map_or(0, Item::size), true),
                    );
                }
                Ok(response)
            }
            Some(_) => Err(Error::new(
                ErrorKind::IdempotentParameterMismatch,
                "Specified idempotent token was used with different request parameters within the idempotency window",
            )),
        }
    }
}

impl Tokens {
    pub fn trim(&mut self, now: Time) {
        while let Some((_, token)) = self.by_age.front().filter(|(used, _)| *used + LIFETIME <= now)
        {
            self.requests.remove(token);
            self.by_age.pop_front();
        }
    }
}
