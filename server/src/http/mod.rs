//! The HTTP interface.

mod assets;
mod error;

use axum::{
    Router,
    http::{HeaderMap, HeaderName},
    routing::get,
};

pub fn router() -> Router {
    Router::new().fallback(get(assets::serve))
}

/// The members of a comma-separated header.
fn header_list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}
