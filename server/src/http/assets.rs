//! The browser app's files, embedded by the build script.

use axum::{
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

use super::{error::ApiError, header_list};

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

struct Asset {
    url: &'static str,
    media_type: &'static str,
    etag: &'static str,
    plain: &'static [u8],
    /// Content encodings with their bytes, smallest first. Debug builds have none.
    compressed: &'static [(&'static str, &'static [u8])],
}

/// Answers with the file at this path. Any other page's path gets the shell, and the app routes it.
pub async fn serve(uri: Uri, request: HeaderMap) -> Result<Response, ApiError> {
    let find = |url: &str| ASSETS.iter().find(|asset| asset.url == url);
    let path = uri.path();
    if let Some(asset) = find(path) {
        return Ok(asset.respond(&request));
    }
    if !path.starts_with("/w/") && path.contains('.') {
        return Err(ApiError::not_found("There is no such file."));
    }
    let shell = find("/index.html").ok_or_else(|| {
        ApiError::not_found("This keywright was built without its browser app (the `web` feature).")
    })?;
    Ok(shell.respond(&request))
}

impl Asset {
    fn respond(&self, request: &HeaderMap) -> Response {
        let is_hashed = self.url.starts_with("/assets/");
        let caching = if is_hashed { "public, max-age=31536000, immutable" } else { "no-cache" };
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::ETAG, self.etag),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "accept-encoding"),
        ];
        if header_list(request, header::IF_NONE_MATCH).any(|etag| etag == self.etag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let is_accepted =
            |name: &str| header_list(request, header::ACCEPT_ENCODING).any(|offer| offer == name);
        match self.compressed.iter().find(|(name, _)| is_accepted(name)) {
            Some(&(name, bytes)) => {
                let encoding = [(header::CONTENT_ENCODING, HeaderValue::from_static(name))];
                (headers, encoding, bytes).into_response()
            }
            None => (headers, self.plain).into_response(),
        }
    }
}
