//! What the proxy and the forwarder both do with a connection.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::net::UnixStream;
use std::thread;

const LONGEST_HEAD: usize = 64 << 10;

/// The start of an HTTP request or reply, up to its empty line and no further.
pub(super) fn read_head(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && !head.ends_with(b"\n\n") {
        if head.len() > LONGEST_HEAD {
            return Err(io::Error::new(ErrorKind::InvalidData, "the headers are too long"));
        }
        let mut byte = [0];
        stream.read_exact(&mut byte)?;
        head.extend(byte);
    }
    Ok(head)
}

/// Asks a proxy for a tunnel. `headers` is empty or ends with a line break.
pub(super) fn open_tunnel(mut proxy: impl Read + Write, target: &str, headers: &str) -> io::Result<()> {
    proxy.write_all(format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{headers}\r\n").as_bytes())?;
    let reply = String::from_utf8_lossy(&read_head(proxy)?).into_owned();
    match reply.lines().next().and_then(|line| line.split_once(' ')) {
        Some((_, status)) if status.starts_with('2') => Ok(()),
        other => Err(io::Error::other(format!("the proxy answered {:?}", other.unwrap_or_default().1))),
    }
}

/// Copies both ways until both sides have finished, or one fails.
pub(super) fn join(unix: &UnixStream, tcp: &TcpStream) -> io::Result<()> {
    tcp.set_nodelay(true)?;
    let how = |copied: io::Result<u64>| if copied.is_ok() { Shutdown::Write } else { Shutdown::Both };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || tcp.shutdown(how(copy(unix, tcp))))?;
        unix.shutdown(how(copy(tcp, unix)))
    })
}

/// Unlike `io::copy`, this passes on each part as it comes, whatever the two ends are.
pub(super) fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<u64> {
    let (mut buffer, mut copied) = (vec![0; 64 << 10], 0);
    loop {
        let length = match from.read(&mut buffer) {
            Ok(0) => return Ok(copied),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            other => other?,
        };
        to.write_all(buffer.get(..length).unwrap_or_default())?;
        to.flush()?;
        copied += length as u64;
    }
}
