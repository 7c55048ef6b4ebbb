//! A limit on how deeply a server's messages nest. The client library passes over one that is too deep to parse, and
//! its call would then wait out the whole time limit.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

/// The deepest that serde_json reads.
pub(super) const MAX_DEPTH: usize = 127;

/// Follows JSON text, one message a line.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    fn after(&mut self, byte: u8) -> usize {
        match byte {
            b'\n' => *self = Self::default(),
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' => self.depth += 1,
            // Outside a message it is a server's stray log, in which each colour code opens a bracket.
            b'[' if self.depth > 0 => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth
    }
}

pub(in crate::tools) fn depth_of(json: &[u8]) -> usize {
    let mut nesting = Nesting::default();
    json.iter().map(|byte| nesting.after(*byte)).max().unwrap_or(0)
}

/// A server's output, which ends at a message that is too deep.
pub(super) struct Shallow<R> {
    output: R,
    nesting: Nesting,
    was_too_deep: Arc<AtomicBool>,
}

impl<R> Shallow<R> {
    pub(super) fn new(output: R, was_too_deep: Arc<AtomicBool>) -> Self {
        Self { output, nesting: Nesting::default(), was_too_deep }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Shallow<R> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.output).poll_read(context, buffer))?;
        if buffer.filled().iter().skip(before).any(|byte| self.nesting.after(*byte) > MAX_DEPTH) {
            self.was_too_deep.store(true, Ordering::SeqCst);
            buffer.set_filled(before);
            return Poll::Ready(Err(io::ErrorKind::InvalidData.into()));
        }
        Poll::Ready(Ok(()))
    }
}
