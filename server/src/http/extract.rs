//! What handlers take from a request: the rights of its token, and the design file in its body.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{StatusCode, header, request::Parts},
};
use keywright_engine::exchange::text;

use super::{App, error::ApiError};
use crate::store::{Grant, Token};

impl FromRequestParts<App> for Grant {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let unknown =
            || ApiError::not_found("No workspace has this link. Check that all of it was copied.");
        let path = Path::<String>::from_request_parts(parts, app).await;
        let token = path.ok().and_then(|text| Token::parse(&text)).ok_or_else(unknown)?;
        app.store.grant(&token)?.ok_or_else(unknown)
    }
}

pub struct FileText(pub String);

impl FromRequest<App> for FileText {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> Result<Self, ApiError> {
        let too_large = || {
            let message = format!("A design file may hold at most {} MiB.", text::MAX_BYTES >> 20);
            ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", message)
        };
        // A declared length is refused before any of the body is read.
        let length = request.headers().get(header::CONTENT_LENGTH);
        let length = length.and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
        if length > Some(text::MAX_BYTES as u64) {
            return Err(too_large());
        }
        let body =
            Bytes::from_request(request, app).await.map_err(|error| match error.status() {
                StatusCode::PAYLOAD_TOO_LARGE => too_large(),
                status => ApiError::new(status, "bad-request", error.body_text()),
            })?;
        text::decode(&body).map(Self).map_err(|(error, _)| error.into())
    }
}
