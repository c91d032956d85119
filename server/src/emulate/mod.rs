//! DynamoDB's HTTP, around the engine's endpoint.
//!
//! One thread serves every connection. A call takes microseconds, so handing it to another thread
//! or locking for it would cost more than the call does.

use std::{
    cell::RefCell,
    convert::Infallible,
    rc::Rc,
    time::{Duration, SystemTime},
};

use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    HeaderMap, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{CONTENT_TYPE, HeaderName, HeaderValue, ORIGIN},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use keywright_engine::{
    dynamo::{Endpoint, Error, ErrorKind, Reply, limits, service::Time},
    emulation::Watch,
};
use tokio::{net::TcpListener, task, time::sleep};

static TARGET: HeaderName = HeaderName::from_static("x-amz-target");
static REQUEST_ID: HeaderName = HeaderName::from_static("x-amzn-requestid");
static CHECKSUM: HeaderName = HeaderName::from_static("x-amz-crc32");

pub struct Emulator {
    pub endpoint: Endpoint,
    /// Present with a design.
    pub watch: Option<Watch>,
    pub warn: fn(String),
    pub requests: u64,
}

pub fn now() -> Time {
    Time(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Serves until it is dropped. It must run in a `LocalSet`.
pub async fn serve(listener: TcpListener, emulator: Rc<RefCell<Emulator>>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, until some client hangs up.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let emulator = emulator.clone();
        task::spawn_local(async move {
            let service = service_fn(|request| answer(request, &emulator));
            http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.ok();
        });
    }
}

async fn answer(
    request: Request<Incoming>,
    emulator: &RefCell<Emulator>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, mut body) = request.into_parts();
    let reply = match Limited::new(&mut body, limits::REQUEST_BYTES).collect().await {
        Ok(body) => emulator.borrow_mut().call(&head.headers, &body.to_bytes()),
        Err(_) => {
            // A client that is still sending would see a reset connection, and retry.
            while let Some(Ok(_)) = body.frame().await {}
            Reply::too_large()
        }
    };
    let mut response = Response::<Full<Bytes>>::default();
    *response.status_mut() = StatusCode::from_u16(reply.status).unwrap_or_default();
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/x-amz-json-1.0"));
    headers.insert(&REQUEST_ID, emulator.borrow().requests.into());
    headers.insert(&CHECKSUM, crc32fast::hash(&reply.body).into());
    *response.body_mut() = reply.body.into();
    Ok(response)
}

impl Emulator {
    fn call(&mut self, headers: &HeaderMap, body: &[u8]) -> Reply {
        self.requests += 1;
        // No credentials are checked, so a web page that rebinds its name to this address must be kept out.
        if headers.contains_key(ORIGIN) {
            return Error::new(ErrorKind::AccessDenied, "Requests from web pages are not allowed")
                .into();
        }
        let Some(target) = headers.get(&TARGET).and_then(|target| target.to_str().ok()) else {
            let message = "This is a DynamoDB endpoint. A request needs an X-Amz-Target header";
            return Error::new(ErrorKind::UnknownOperation, message).into();
        };
        self.endpoint.call(target, body, now(), &mut |request, outcome| {
            self.watch
                .iter_mut()
                .flat_map(|watch| watch.observe(request, outcome))
                .for_each(self.warn);
        })
    }
}
