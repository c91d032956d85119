//! Making a workspace without going through the page.

use crate::{Result, Server};

pub struct Links {
    pub edit: String,
    pub view: String,
}

/// A new workspace that holds the design file `design`.
pub fn create_workspace(server: &Server, design: &str) -> Result<Links> {
    let answer = ureq::post(server.url("/api/workspaces")).send(design)?;
    let links: serde_json::Value = serde_json::from_str(&answer.into_body().read_to_string()?)?;
    let link = |name| links[name].as_str().map(str::to_owned).ok_or("the answer lacks a link");
    Ok(Links { edit: link("edit_url")?, view: link("view_url")? })
}
