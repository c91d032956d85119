//! An emulator's process on loopback, and connections to it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use crate::Result;

pub const CONNECTIONS: usize = 8;

/// Well formed and meaningless: dynoxide looks at the shape of a signature.
const HEADERS: &str = "Host: 127.0.0.1\r\nContent-Type: application/x-amz-json-1.0\r\nX-Amz-Date: 20260101T000000Z\r\n\
    Authorization: AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0";

pub struct Server {
    process: Child,
    connections: Vec<BufReader<TcpStream>>,
    /// Until the first answer.
    pub start_time: Duration,
}

impl Server {
    pub fn start(program: &str, arguments: &[&str]) -> Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let mut command = Command::new(program);
        command.args(arguments).args([
            "--host",
            "127.0.0.1",
            "--port",
            &address.port().to_string(),
        ]);
        let started = Instant::now();
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut server = Self { process, connections: Vec::new(), start_time: Duration::ZERO };
        while server.connections.len() < CONNECTIONS {
            match TcpStream::connect(address) {
                Ok(stream) => server
                    .connections
                    .push(stream.set_nodelay(true).map(|()| BufReader::new(stream))?),
                Err(error) if started.elapsed() > Duration::from_secs(10) => {
                    return Err(error.into());
                }
                Err(_) => std::thread::sleep(Duration::from_micros(200)),
            }
        }
        server.send("ListTables", &["{}".into()])?;
        server.start_time = started.elapsed();
        Ok(server)
    }

    /// Sends each body on a connection of its own, and then reads the answers.
    pub fn send(&mut self, operation: &str, bodies: &[String]) -> Result<Vec<String>> {
        for (connection, body) in self.connections.iter_mut().zip(bodies) {
            let request = format!(
                "POST / HTTP/1.1\r\n{HEADERS}\r\nX-Amz-Target: DynamoDB_20120810.{operation}\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            connection.get_mut().write_all(request.as_bytes())?;
        }
        self.connections.iter_mut().take(bodies.len()).map(receive).collect()
    }

    /// User and system time, of every thread.
    pub fn cpu_seconds(&self) -> Result<f64> {
        Ok((self.statistic(14)? + self.statistic(15)?) / 100.0)
    }

    pub fn mebibytes(&self) -> Result<f64> {
        Ok(self.statistic(24)? / 256.0)
    }

    /// A field of `/proc/PID/stat`, in ticks of 10 ms or pages of 4 KiB.
    fn statistic(&self, field: usize) -> Result<f64> {
        let text = fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        Ok(text
            .rsplit(") ")
            .next()
            .and_then(|rest| rest.split(' ').nth(field - 3))
            .ok_or("no such field")?
            .parse()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn receive(connection: &mut BufReader<TcpStream>) -> Result<String> {
    let mut head = String::new();
    while connection.read_line(&mut head)? > 2 {}
    let length =
        head.lines().find_map(|line| line.strip_prefix("content-length: ")).ok_or("no length")?;
    let mut body = vec![0; length.parse()?];
    connection.read_exact(&mut body)?;
    let body = String::from_utf8(body)?;
    if head.starts_with("HTTP/1.1 200") { Ok(body) } else { Err(body.into()) }
}
