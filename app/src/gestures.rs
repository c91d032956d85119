//! Actions that more than one view offers.

use std::time::Duration;

use keywright_engine::design::{Design, Id, Ids, Kind, Place};
use keywright_engine::workbench::add::{self, Addition};
use keywright_engine::workbench::remove;
use leptos::prelude::*;

use crate::address::Tab;
use crate::focus;
use crate::workspace::Workspace;

const NEWS_TIME: Duration = Duration::from_secs(6);

impl Workspace {
    /// Adds a part and opens it, with the focus on `property` or else on its name.
    pub fn create(self, property: Option<&str>, make: impl FnOnce(&Design, &mut Ids) -> Addition) {
        let Addition { id, edits } =
            make(&self.connection.design.get_untracked(), &mut self.connection.ids());
        if self.apply(edits, None) {
            self.address.update(|address| address.tab = Tab::Design);
            self.go_to(&Place { property: property.map(Into::into), ..Place::of(id) });
        }
    }

    pub fn add_entity(self) {
        let schema = self.schema.get_untracked();
        match self.shown.get_untracked().and_then(|id| schema.access(id)) {
            Some(access) => self.create(None, |design, ids| add::entity(design, access.table, ids)),
            None => self.announce("An entity needs a table. Add one first."),
        }
    }

    pub fn rename(self, id: Id, name: &str) -> Result<(), String> {
        let sample = self.sample.get_untracked();
        self.attempt(add::name(sample.design(), sample.schema(), id, name), None)
    }

    /// Asks nothing, since it can be undone, and says what went with the part.
    pub fn remove(self, id: Id) {
        let sample = self.sample.get_untracked();
        let edits = remove::part(&sample, id);
        let news =
            format!("Deleted {}. Undo brings it back.", remove::summary(sample.design(), &edits));
        if self.apply(edits, None) {
            self.announce(&news);
            focus::soon(|| document().query_selector(".inspector").ok()?);
        }
    }

    /// Selects a place's part and puts the focus in the input that stands for it.
    pub fn go_to(self, place: &Place) {
        self.select(Some(place.part));
        let kind = self.connection.design.read_untracked().part(place.part).map(|part| part.kind);
        if kind.is_some_and(Kind::is_row) {
            return;
        }
        let marks = [focus::mark(place), place.part.to_string()];
        focus::soon(move || marks.iter().find_map(|mark| focus::input_marked(mark)));
    }

    /// Shows a notice for a few seconds.
    pub fn announce(self, news: &str) {
        let (notice, news) = (self.connection.notice, Some(news.to_owned()));
        notice.set(news.clone());
        set_timeout(
            move || {
                _ = notice.try_update(|notice| notice.take_if(|it| Some(&*it) == news.as_ref()))
            },
            NEWS_TIME,
        );
    }
}
