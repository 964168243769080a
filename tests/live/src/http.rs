//! As much of an HTTP server as the hosts need: one request for each connection, on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

/// What a provider that is down says.
pub(crate) const REFUSAL: &str = "The model is down";

pub(crate) struct Incoming {
    pub(crate) target: String,
    headers: Vec<(String, String)>,
    /// Null unless the body is JSON.
    pub(crate) body: Value,
}

impl Incoming {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let (_, value) = self
            .headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The target without its query.
    pub(crate) fn route(&self) -> &str {
        self.target
            .split_once('?')
            .map_or(&self.target, |(route, _)| route)
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines();
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let target = first.split(' ').nth(1).ok_or(io::ErrorKind::InvalidData)?;
        let mut request = Self {
            target: target.into(),
            headers: Vec::new(),
            body: Value::Null,
        };
        for line in lines {
            let line = line?;
            let Some((name, value)) = line.split_once(':') else {
                break;
            };
            request.headers.push((name.into(), value.trim().into()));
        }
        let length = request
            .header("content-length")
            .and_then(|length| length.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        request.body = serde_json::from_slice(&body).unwrap_or_default();
        Ok(request)
    }
}

pub(crate) struct Response {
    status: &'static str,
    content_type: &'static str,
    body: String,
}

impl Response {
    fn ok(content_type: &'static str, body: String) -> Self {
        Self {
            status: "200 OK",
            content_type,
            body,
        }
    }

    pub(crate) fn json(value: &Value) -> Self {
        Self::ok("application/json", value.to_string())
    }

    /// Server-sent events, each named after its `type` if it has one.
    pub(crate) fn events(events: &[Value]) -> Self {
        let frame = |event: &Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        Self::ok("text/event-stream", events.iter().map(frame).collect())
    }

    /// Appends the marker with which a chat-completions stream ends.
    pub(crate) fn done(mut self) -> Self {
        self.body.push_str("data: [DONE]\n\n");
        self
    }

    pub(crate) fn not_found() -> Self {
        Self {
            status: "404 Not Found",
            ..Self::ok("text/plain", String::new())
        }
    }

    /// An error that no host retries.
    pub(crate) fn refusal() -> Self {
        let error = json!({ "type": "invalid_request_error", "message": REFUSAL });
        Self {
            status: "400 Bad Request",
            ..Self::json(&json!({ "type": "error", "error": error }))
        }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Self {
            status,
            content_type,
            body,
        } = self;
        let message = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\
             Connection: close\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(message.as_bytes())
    }
}

/// Holds a port until it is dropped.
pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    closed: Arc<AtomicBool>,
}

impl Server {
    pub(crate) fn bind() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        Ok(Self {
            listener,
            address,
            closed: Arc::default(),
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(crate) fn serve(
        &self,
        answer: impl Fn(Incoming) -> Response + Clone + Send + 'static,
    ) -> io::Result<()> {
        let (listener, closed) = (self.listener.try_clone()?, Arc::clone(&self.closed));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if closed.load(Ordering::SeqCst) {
                    break;
                }
                // A thread each, because hosts open connections ahead of need and leave them idle.
                let answer = answer.clone();
                thread::spawn(move || answer(Incoming::read(&stream)?).write(&stream));
            }
        });
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // Wakes the thread that is blocked in `accept`.
        let _ = TcpStream::connect(self.address);
    }
}
