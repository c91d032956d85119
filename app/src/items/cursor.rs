//! The selected row and cell of a grid, and the keys that move them.

use keywright_engine::{
    design::{Edit, Id},
    dynamo::Name,
    workbench::{grid::Grid, records},
};
use leptos::{ev::KeyboardEvent, prelude::*};

use super::{Sheet, editor::Draft, scroller::Scroller};
use crate::workspace::Workspace;

/// The `id` of the selected row's element, and of the selected cell's.
pub const ROW_ELEMENT: &str = "selected-row";
pub const CELL_ELEMENT: &str = "selected-cell";

#[derive(Clone, Copy)]
pub struct Cursor {
    pub row: RwSignal<Option<Id>>,
    /// Where that row is, if the grid has it.
    pub line: Memo<Option<usize>>,
    /// The selected cell of that row.
    pub cell: RwSignal<Option<Name>>,
    pub draft: RwSignal<Option<Draft>>,
    grid: Signal<Grid>,
    workspace: Workspace,
}

impl Cursor {
    pub fn new(grid: Signal<Grid>, row: RwSignal<Option<Id>>) -> Self {
        let line = Memo::new(move |_| grid.read().line_of(row.get()?));
        let (cell, draft) = (RwSignal::new(None), RwSignal::new(None));
        Self { row, line, cell, draft, grid, workspace: Workspace::current() }
    }

    pub fn select(self, row: Id, cell: Option<Name>) {
        self.row.set(Some(row));
        self.cell.set(cell);
    }

    /// The element that assistive technology should announce.
    pub fn active_element(self) -> Option<&'static str> {
        self.line.get().map(|_| if self.cell.read().is_some() { CELL_ELEMENT } else { ROW_ELEMENT })
    }

    pub fn press(self, event: &KeyboardEvent, sheet: Sheet, scroller: Scroller) {
        if event.target() != event.current_target() || event.alt_key() {
            return;
        }
        let page = scroller.viewport.get_untracked().lines_per_page() as isize;
        let editable = sheet.editable.get_untracked();
        match (event.key().as_str(), event.ctrl_key() || event.meta_key()) {
            ("ArrowDown", false) => self.move_by(1),
            ("ArrowUp", false) => self.move_by(-1),
            ("PageDown", false) => self.move_by(page),
            ("PageUp", false) => self.move_by(-page),
            ("Home", _) | ("ArrowUp", true) => self.move_by(isize::MIN),
            ("End", _) | ("ArrowDown", true) => self.move_by(isize::MAX),
            ("ArrowRight", false) => drop(self.step_cell(1)),
            ("ArrowLeft", false) => drop(self.step_cell(-1)),
            ("Enter" | "F2", false) => self.edit(),
            ("Delete" | "Backspace", false) if editable => self.delete(),
            ("d", true) if editable => self.duplicate(),
            ("Escape", false) => self.row.set(None),
            _ => return,
        }
        event.prevent_default();
        scroller.reveal(Vec::from_iter(self.line.get_untracked()));
    }

    /// Selects the next or the previous cell that can be edited, and says whether there was one.
    pub fn step_cell(self, step: isize) -> bool {
        let cells = self.editable_cells();
        let current =
            cells.iter().position(|name| Some(name) == self.cell.read_untracked().as_ref());
        let next = current.map_or(Some(0), |at| at.checked_add_signed(step));
        next.and_then(|at| cells.get(at)).map(|name| self.cell.set(Some(name.clone()))).is_some()
    }

    /// Opens the selected cell for typing.
    pub fn edit(self) {
        self.step_cell(0);
        let grid = self.grid.read_untracked();
        let sample = grid.listing().sample();
        let row = self.row.get_untracked().and_then(|id| sample.row(id));
        let cell = row.zip(self.cell.get_untracked());
        self.draft.set(cell.map(|(row, name)| Draft::of(sample, row, name)));
    }

    /// Applies what was typed and closes the input, unless the text is not a value.
    pub fn commit(self) -> bool {
        let Some(draft) = self.draft.try_get_untracked().flatten() else { return true };
        let edits = self.workspace.sample.with_untracked(|sample| draft.edits(sample));
        let done = edits.is_ok_and(|edits| self.workspace.apply(edits, None));
        if done {
            self.draft.set(None);
        }
        done
    }

    pub fn duplicate(self) {
        let Some(row) = self.shown_row() else { return };
        let copy = self.workspace.sample.with_untracked(|it| records::duplicate(it, it.row(row)?));
        self.row.set(super::add_row(self.workspace, copy).or(Some(row)));
    }

    /// The selection passes to a neighbour, so that the keyboard keeps its place.
    pub fn delete(self) {
        let Some((row, line)) = self.shown_row().zip(self.line.get_untracked()) else { return };
        let neighbour = self.grid.with_untracked(|grid| {
            grid.row_at(line + 1).or_else(|| grid.row_at(line.checked_sub(1)?))
        });
        if self.workspace.apply(vec![Edit::remove(row)], None) {
            self.row.set(neighbour);
        }
    }

    pub fn derive_keys(self, row: Id) {
        let edits =
            self.workspace.sample.with_untracked(|sample| records::derive_keys(sample, row));
        self.workspace.apply(edits, None);
        self.row.set(Some(row));
    }

    fn shown_row(self) -> Option<Id> {
        self.line.get_untracked().and(self.row.get_untracked())
    }

    fn move_by(self, step: isize) {
        let row = self.grid.with_untracked(|grid| {
            let wanted = match self.line.get_untracked() {
                None if step < isize::MAX => 0,
                line => {
                    line.unwrap_or(0).saturating_add_signed(step).min(grid.len().checked_sub(1)?)
                }
            };
            // An item that a write would add cannot be selected.
            if step < 0 {
                (0..=wanted).rev().find_map(|line| grid.row_at(line))
            } else {
                (wanted..grid.len()).find_map(|line| grid.row_at(line))
            }
        });
        if let Some(row) = row {
            self.select(row, None);
        }
    }

    fn editable_cells(self) -> Vec<Name> {
        let line = self.line.get_untracked().and_then(|at| self.grid.read_untracked().line(at));
        line.iter().flat_map(|line| line.editable().cloned()).collect()
    }
}
