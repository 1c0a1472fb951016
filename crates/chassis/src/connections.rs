//! The public port's connections: only so many are served, and none stays open unused.

use std::io::{self, IoSlice};
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::extract::Request;
use daymarch_api::Failure;
use futures::{Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep, sleep};
use tonic::Status;
use tonic::transport::server::{Connected, TlsConnectInfo};

use crate::Quotas;

/// So many connections beyond the limit are kept for so long, to be told of it. Any more are closed at once.
const EXCESS: usize = 256;
const EXCESS_LIFE: Duration = Duration::from_secs(10);
/// A connection that takes fewer bytes in a period is not reading an answer, though it may be trading pings.
const LEAST_PROGRESS: usize = 1024;
/// The wait after a failure to accept, such as when file descriptors have run out.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// What a call knows of its connection. Every request to the public port has one among its extensions.
#[derive(Clone)]
pub struct ConnectionInfo(Arc<Usage>);

struct Usage {
    address: IpAddr,
    /// The limit that the connection is beyond.
    exceeded: Option<usize>,
    calls: AtomicUsize,
    /// Whether a call has ended in this period.
    was_used: AtomicBool,
}

/// Keeps a connection open until it is dropped.
pub struct InUse(ConnectionInfo);

impl ConnectionInfo {
    pub fn address(&self) -> IpAddr {
        self.0.address
    }

    /// Refuses a call on a connection that is beyond the limit.
    pub fn admit(&self) -> Result<(), Status> {
        let Some(most) = self.0.exceeded else { return Ok(()) };
        Err(Failure::Overloaded
            .because(format_args!("The server takes {most} connections at most. Connect again shortly.")))
    }

    pub fn in_use(&self) -> InUse {
        self.0.calls.fetch_add(1, Relaxed);
        InUse(self.clone())
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        let Self(ConnectionInfo(usage)) = self;
        usage.was_used.store(true, Relaxed);
        usage.calls.fetch_sub(1, Relaxed);
    }
}

/// When a request came to the public port. That is before tonic starts the timer for its deadline.
#[derive(Clone, Copy)]
pub struct Arrival(pub Instant);

pub(crate) fn stamp_arrival<B>(mut request: Request<B>) -> Request<B> {
    request.extensions_mut().insert(Arrival(Instant::now()));
    request
}

/// Gives a request to the public port its [`ConnectionInfo`], and marks that as in use.
pub(crate) fn track_usage(request: &mut Request) -> Option<InUse> {
    if let Some(info) = request.extensions().get::<TlsConnectInfo<ConnectionInfo>>().map(|tls| tls.get_ref().clone()) {
        request.extensions_mut().insert(info);
    }
    request.extensions().get().map(ConnectionInfo::in_use)
}

pub(crate) fn limited(
    incoming: impl Stream<Item = io::Result<TcpStream>>,
    Quotas { connections, stall, .. }: Quotas,
) -> impl Stream<Item = io::Result<Connection>> {
    let [served, excess] = [connections, EXCESS].map(|most| Arc::new(Semaphore::new(most)));
    let admit = move |socket: TcpStream| {
        let (permit, exceeded, period) = match served.clone().try_acquire_owned() {
            Ok(permit) => (permit, None, stall),
            Err(_) => (excess.clone().try_acquire_owned().ok()?, Some(connections), EXCESS_LIFE),
        };
        let address = socket.peer_addr().ok()?.ip().to_canonical();
        let info = ConnectionInfo(Arc::new(Usage { address, exceeded, calls: 0.into(), was_used: false.into() }));
        Some(Ok(Connection { socket, info, period, period_end: Box::pin(sleep(period)), written: 0, _permit: permit }))
    };
    let sockets = incoming.filter_map(async |accepted| {
        if let Err(error) = &accepted {
            tracing::warn!(%error, "a connection cannot be accepted");
            sleep(ACCEPT_BACKOFF).await;
        }
        accepted.ok()
    });
    sockets.filter_map(move |socket| std::future::ready(admit(socket)))
}

/// A socket that fails once it has gone unused for a whole period.
pub(crate) struct Connection {
    socket: TcpStream,
    info: ConnectionInfo,
    period: Duration,
    period_end: Pin<Box<Sleep>>,
    /// In this period.
    written: usize,
    _permit: OwnedSemaphorePermit,
}

impl Connection {
    /// Passes on what the socket says, unless that is to wait and it has been waited for long enough.
    fn unless_stalled<T>(&mut self, context: &mut Context<'_>, polled: Poll<io::Result<T>>) -> Poll<io::Result<T>> {
        if polled.is_ready() {
            return polled;
        }
        loop {
            ready!(self.period_end.as_mut().poll(context));
            let Usage { exceeded, calls, was_used, .. } = &*self.info.0;
            let (has_calls, written) = (calls.load(Relaxed) > 0, std::mem::take(&mut self.written));
            if exceeded.is_some() || !(was_used.swap(false, Relaxed) || has_calls || written >= LEAST_PROGRESS) {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            self.period_end.as_mut().reset(Instant::now() + self.period);
        }
    }
}

impl Connected for Connection {
    type ConnectInfo = ConnectionInfo;

    fn connect_info(&self) -> ConnectionInfo {
        self.info.clone()
    }
}

impl AsyncRead for Connection {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let polled = Pin::new(&mut self.socket).poll_read(context, buffer);
        self.unless_stalled(context, polled)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let polled = Pin::new(&mut self.socket).poll_write_vectored(context, slices);
        self.unless_stalled(context, polled).map_ok(|count| {
            self.written += count;
            count
        })
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
