//! A port for a NATS server that is known before it starts, and stays the same when it starts again.

use std::net::TcpListener;

use super::Nats;

pub struct NatsPort {
    port: u16,
    arguments: String,
}

impl NatsPort {
    pub fn alone() -> Self {
        Self { port: free_port(), arguments: String::new() }
    }

    /// For servers that form one cluster, each with a route to all.
    pub fn cluster<const SIZE: usize>() -> [Self; SIZE] {
        let routes = [(); SIZE].map(|()| format!("nats://127.0.0.1:{}", free_port()));
        let all = routes.join(",");
        routes.map(|own| Self {
            arguments: format!("--cluster_name test --cluster {own} --routes {all}"),
            ..Self::alone()
        })
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn start(&self) -> Nats {
        let arguments = format!("--port {} {}", self.port, self.arguments);
        Nats::with(&Vec::from_iter(arguments.split_whitespace()))
    }
}

/// Below those that the system hands out, so that no other socket gets it while its server is away.
fn free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| fastrand::u16(10_000..32_000));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}
