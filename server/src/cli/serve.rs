//! `keywright serve`.

use std::{
    io::{self, ErrorKind},
    net::SocketAddr,
    path::PathBuf,
    time::Duration,
};

use axum::serve::ListenerExt;
use directories::ProjectDirs;
use tokio::{net::TcpListener, signal, sync::oneshot, time::timeout};

use super::{Failure, Outcome, output};
use crate::{
    http::{self, PublicUrl, Site},
    store::Store,
};

/// How long requests in progress get to finish. Whatever was acknowledged is on disk already.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "\
Examples:
  keywright serve
  keywright serve --host 0.0.0.0 --data /srv/keywright
  keywright serve --public-url https://keywright.example.com";

/// Serve the workbench and print its URL (the default command)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 5399)]
    port: u16,
    /// The folder that holds the workspaces [default: keywright in your data folder]
    #[arg(long, value_name = "DIR", env = "KEYWRIGHT_DATA")]
    data: Option<PathBuf>,
    /// Where other people reach this server, for links and behind a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// How many workspaces one address may create in a minute
    #[arg(long, value_name = "N", default_value_t = 1000)]
    creations_per_minute: u32,
}

impl Serve {
    pub fn run(self) -> Result<Outcome, Failure> {
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
        let runtime = tokio::runtime::Runtime::new().map_err(cannot_serve)?;
        let outcome = runtime.block_on(self.serve());
        runtime.shutdown_background();
        outcome
    }

    async fn serve(self) -> Result<Outcome, Failure> {
        let listener = listen(&self.host, self.port).await?;
        let address = listener.local_addr().map_err(cannot_serve)?;
        let store = self.open_store()?;
        let stop_requested = stop_signal().map_err(cannot_serve)?;
        output::print(&format!("Keywright is running at {}\n", local_url(address)))?;
        if let Some(public) = &self.public_url {
            tracing::info!(url = public.as_str(), "links use the public address");
        }

        let site = Site { is_loopback: address.ip().is_loopback(), public_url: self.public_url };
        let router = http::router(store, site, self.creations_per_minute);
        // Each keystroke is one small message, which should not wait for another.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let (stop, stopped) = oneshot::channel::<()>();
        let server =
            axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>())
                .with_graceful_shutdown(async { stopped.await.unwrap_or_default() });
        let server = tokio::spawn(server.into_future());

        stop_requested.await;
        tracing::info!("stopping");
        drop(stop);
        timeout(SHUTDOWN_GRACE, server).await.ok();
        Ok(Outcome::Fine)
    }

    fn open_store(&self) -> Result<Store, Failure> {
        const HINT: &str = "--data chooses another folder.";
        let usual = || Some(ProjectDirs::from("", "", "keywright")?.data_local_dir().to_owned());
        let folder = self.data.clone().or_else(usual);
        let folder = folder.ok_or_else(|| Failure::new("you have no data folder").hint(HINT))?;
        let store = Store::open(&folder).map_err(|error| {
            Failure::new(format!("cannot use the data folder {}: {error}", folder.display()))
                .hint(HINT)
        })?;
        tracing::info!(folder = %folder.display(), "keeping workspaces");
        Ok(store)
    }
}

pub(super) async fn listen(host: &str, port: u16) -> Result<TcpListener, Failure> {
    let host = host.trim_matches(['[', ']']);
    TcpListener::bind((host, port)).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => Failure::new(format!("port {port} is in use"))
            .hint("Keywright may be running already. If not, choose another with --port."),
        _ => Failure::new(format!("cannot listen on {host}, port {port}: {error}")),
    })
}

pub(super) fn local_url(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        return format!("http://localhost:{}", address.port());
    }
    format!("http://{address}")
}

#[cfg(unix)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

pub(super) fn cannot_serve(error: io::Error) -> Failure {
    Failure::new(format!("cannot start the server: {error}"))
}
