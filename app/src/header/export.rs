//! Downloading the design, or what follows from it.

use std::sync::Arc;

use keywright_engine::design::{Table, file};
use keywright_engine::exchange::{create_table, items};
use leptos::prelude::*;

use super::design_name;
use crate::controls::{Menu, MenuItem};
use crate::download;
use crate::workspace::Workspace;

#[component]
pub fn Export() -> impl IntoView {
    let workspace = Workspace::current();
    let save = move |name: String, text: String| {
        if download::text(&name, &text).is_err() {
            workspace.announce("The browser refused the download.");
        }
    };
    let save_design = move |()| {
        let design = workspace.connection.design.get_untracked();
        save(format!("{}.toml", design_name(&design)), file::write(&design));
    };
    let of_table = move |table: &Arc<Table>| {
        let (name, table) = (table.name().to_string(), StoredValue::new(table.clone()));
        let save_items = move |()| {
            let table = table.get_value();
            save(
                format!("{}.items.jsonl", table.name()),
                items::write(&workspace.sample.read_untracked(), &table),
            );
        };
        let save_definition = move |()| {
            let table = table.get_value();
            save(
                format!("{}.create-table.json", table.name()),
                format!("{:#}\n", create_table::write(&table)),
            );
        };
        view! {
            <h3 class="caption">{name}</h3>
            <MenuItem label="CreateTable input" detail="For aws dynamodb create-table --cli-input-json" on_press=save_definition />
            <MenuItem label="Items" detail="DynamoDB JSON, one item a line" on_press=save_items />
        }
    };
    view! {
        <Menu label="Export">
            <MenuItem label="Design file" detail="TOML, for git and the command line" on_press=save_design />
            {move || workspace.schema.read().tables.iter().map(of_table).collect_view()}
        </Menu>
    }
}
