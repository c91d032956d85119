//! On-demand backups and point-in-time recovery.

use std::time::Duration;

use imbl::Vector;

use super::{Managed, Service, Settings, Time};
use crate::dynamo::{Change, Error, ErrorKind, IndexDefinition, Item, Name, Table, limits};

/// A table as it was at one time. It shares its items with the table.
#[derive(Clone, Debug)]
pub struct Backup {
    /// Absent from a point in time, which is no backup of its own.
    pub serial: Option<u64>,
    pub name: Name,
    pub time: Time,
    pub table: Table,
    pub table_serial: u64,
    pub table_created: Time,
    pub settings: Settings,
}

/// Where a table came from.
#[derive(Clone, Debug)]
pub struct Restored {
    pub table: Name,
    pub backup: Option<u64>,
    pub time: Time,
}

/// The changes of the recovery window. Undoing them leads back to any moment in it.
#[derive(Clone, Debug)]
pub(super) struct History {
    days: u8,
    earliest: Time,
    changes: Vector<(Time, Option<Item>, Option<Item>)>,
}

impl Service {
    pub fn create_backup(&mut self, table: &str, name: &str) -> Result<&Backup, Error> {
        let backup = self.copy(table)?;
        self.serial += 1;
        let backup = Backup { serial: Some(self.serial), name: name.into(), ..backup };
        Ok(self.backups.entry(self.serial).or_insert(backup))
    }

    /// Every backup, oldest first. They outlive their tables.
    pub fn backups(&self) -> impl Iterator<Item = &Backup> {
        self.backups.values()
    }

    pub fn delete_backup(&mut self, serial: u64) -> Option<Backup> {
        self.backups.remove(&serial)
    }

    /// Keeps `days` of history from now on, or with `None` drops it.
    pub fn set_recovery(&mut self, table: &str, days: Option<u8>) -> Result<(), Error> {
        self.backed_up(table)?;
        let now = self.now;
        let history = &mut self.managed_mut(table)?.history;
        *history = days.map(|days| {
            let kept =
                history.take().unwrap_or(History { days, earliest: now, changes: Vector::new() });
            let mut kept = History { days: days.clamp(1, limits::RECOVERY_DAYS), ..kept };
            kept.trim(now);
            kept
        });
        Ok(())
    }

    /// The length of the recovery window in days, and its earliest time, if recovery is on.
    pub fn recovery(&self, table: &str) -> Result<Option<(u8, Time)>, Error> {
        Ok(self
            .backed_up(table)?
            .1
            .history
            .as_ref()
            .map(|history| (history.days, history.earliest)))
    }

    /// A table with every write up to and including `time`.
    pub fn point_in_time(&self, table: &str, time: Time) -> Result<Backup, Error> {
        let Some(history) = &self.backed_up(table)?.1.history else {
            let message = format!("Point in time recovery is not enabled for table '{table}'");
            return Err(Error::new(ErrorKind::PointInTimeRecoveryUnavailable, message));
        };
        // Some clients send whole seconds, and so round the earliest time down.
        if time.whole_seconds() < history.earliest.whole_seconds() || time > self.now {
            let message = "RestoreDateTime must be between EarliestRestorableDateTime and LatestRestorableDateTime";
            return Err(Error::new(ErrorKind::InvalidRestoreTime, message));
        }
        let mut backup = Backup { time, ..self.copy(table)? };
        for (_, before, after) in history.changes.iter().rev().take_while(|(made, ..)| *made > time)
        {
            backup.table.undo(before.as_ref(), after.as_ref());
        }
        Ok(backup)
    }

    /// Makes a new table of a backup, which may come from another region's service. The table has
    /// the given indexes, and no stream, TTL, recovery, tags or deletion protection.
    pub fn restore(
        &mut self,
        backup: &Backup,
        target: &str,
        indexes: Vec<IndexDefinition>,
    ) -> Result<(), Error> {
        if self.tables.contains_key(target) {
            return Err(Error::new(
                ErrorKind::TableAlreadyExists,
                format!("Table already exists: {target}"),
            ));
        }
        let source = backup.table.definition();
        if let Some(index) = indexes.iter().find(|index| !source.indexes.contains(index)) {
            return Err(Error::validation(format!(
                "Index {} does not match a secondary index that existed in the source table and cannot be created during the restore operation",
                index.name
            )));
        }
        let mut settings =
            Settings { protected: false, tags: Default::default(), ..backup.settings.clone() };
        settings
            .provisioned_indexes
            .retain(|name, _| indexes.iter().any(|index| index.name == *name));
        self.add_table(backup.table.redefined(target.into(), indexes)?, settings)?;
        let restored =
            Restored { table: source.name.clone(), backup: backup.serial, time: backup.time };
        self.managed_mut(target)?.restored = Some(restored);
        Ok(())
    }

    fn copy(&self, name: &str) -> Result<Backup, Error> {
        let (table, managed) = self.backed_up(name)?;
        Ok(Backup {
            serial: None,
            name: name.into(),
            time: self.now,
            table: table.clone(),
            table_serial: managed.serial,
            table_created: managed.created,
            settings: managed.settings.clone(),
        })
    }

    /// The backup calls have their own error for a missing table.
    fn backed_up(&self, name: &str) -> Result<(&Table, &Managed), Error> {
        self.table(name)
            .map_err(|_| Error::new(ErrorKind::TableNotFound, format!("Table not found: {name}")))
    }
}

impl History {
    pub fn push(&mut self, time: Time, change: &Change) {
        self.changes.push_back((time, change.before.clone(), change.after.clone()));
    }

    pub fn trim(&mut self, now: Time) {
        self.earliest = self.earliest.max(now - Duration::from_hours(24 * u64::from(self.days)));
        while self
            .changes
            .front()
            .is_some_and(|(time, ..)| time.whole_seconds() < self.earliest.whole_seconds())
        {
            self.changes.pop_front();
        }
    }
}
