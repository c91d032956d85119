//! `keywright emulate` beside dynoxide: the server's CPU time for each kind of request. Linux only.
//!
//!     DYNOXIDE=path/to/dynoxide cargo bench -p keywright --no-default-features --bench emulate [ITEMS]

mod server;
mod workloads;

use std::{
    env,
    error::Error,
    time::{Duration, Instant},
};

use server::Server;
use workloads::{WORKLOADS, Workload};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TIME_FOR_EACH: Duration = Duration::from_secs(2);

fn main() -> Result<()> {
    let items = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000);
    let dynoxide = env::var("DYNOXIDE").map_err(|_| "set DYNOXIDE to the path of dynoxide")?;
    let keywright = env::var("KEYWRIGHT").unwrap_or(env!("CARGO_BIN_EXE_keywright").into());
    let mut servers = [Server::start(&keywright, &["emulate"])?, Server::start(&dynoxide, &[])?];

    println!("| {items} items | Keywright | dynoxide | Ratio |\n|---|--:|--:|--:|");
    row("Start (ms)", &mut servers, |server| Ok(server.start_time.as_secs_f64() * 1000.0))?;
    row("Load (s of CPU)", &mut servers, |server| load(server, "Orders", items, workloads::order))?;
    row("Memory after the load (MiB)", &mut servers, |server| server.mebibytes())?;
    row("Load one partition (s of CPU)", &mut servers, |server| {
        load(server, "Feed", items.min(100_000), workloads::post)
    })?;
    for server in &mut servers {
        load(server, "Files", workloads::FILES, workloads::file)?;
    }
    for workload in WORKLOADS {
        row(&format!("{} (µs)", workload.title), &mut servers, |server| {
            microseconds(server, workload, items)
        })?;
    }
    Ok(())
}

fn row(
    title: &str,
    servers: &mut [Server; 2],
    measure: impl Fn(&mut Server) -> Result<f64>,
) -> Result<()> {
    let (ours, theirs) = (measure(&mut servers[0])?, measure(&mut servers[1])?);
    println!("| {title} | {ours:.1} | {theirs:.1} | {:.1}× |", theirs / ours);
    Ok(())
}

fn load(
    server: &mut Server,
    table: &str,
    items: usize,
    item: fn(usize, usize) -> String,
) -> Result<f64> {
    server.send("CreateTable", &[workloads::create_table(table)])?;
    let before = server.cpu_seconds()?;
    let numbers = Vec::from_iter(0..items);
    for round in numbers.chunks(25 * server::CONNECTIONS) {
        let batches = round.chunks(25).map(|batch| {
            let puts =
                Vec::from_iter(batch.iter().map(|number| {
                    format!(r#"{{"PutRequest":{{"Item":{}}}}}"#, item(*number, items))
                }));
            format!(r#"{{"RequestItems":{{"{table}":[{}]}}}}"#, puts.join(","))
        });
        let answers = server.send("BatchWriteItem", &Vec::from_iter(batches))?;
        if answers.iter().any(|answer| answer.contains("PutRequest")) {
            return Err("a batch left items unprocessed".into());
        }
    }
    Ok(server.cpu_seconds()? - before)
}

fn microseconds(server: &mut Server, workload: &Workload, items: usize) -> Result<f64> {
    let (before, started, mut sent) = (server.cpu_seconds()?, Instant::now(), 0);
    while started.elapsed() < TIME_FOR_EACH {
        // A prime stride spreads successive requests over the keys.
        let bodies = (sent..sent + server::CONNECTIONS)
            .map(|serial| (workload.body)(serial * 7919 % items, items));
        for answer in server.send(workload.operation, &Vec::from_iter(bodies))? {
            let found = answer.matches("\"note\"").count();
            if found != workload.items_answered {
                return Err(format!("{} answered with {found} items", workload.title).into());
            }
        }
        sent += server::CONNECTIONS;
    }
    Ok((server.cpu_seconds()? - before) * 1e6 / sent as f64)
}
