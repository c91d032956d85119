//! `keywright serve`.

use std::{io, path::PathBuf};

use tokio::net::TcpListener;

/// Serve the workbench and print its URL
#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 5399)]
    port: u16,
    /// The folder that holds the workspaces
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Serve {
    #[tokio::main]
    pub async fn run(self) -> io::Result<()> {
        let listener = TcpListener::bind((self.host, self.port)).await?;
        println!("Keywright is running at http://{}", listener.local_addr()?);
        axum::serve(listener, crate::http::router()).await
    }
}
