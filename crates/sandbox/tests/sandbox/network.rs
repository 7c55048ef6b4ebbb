//! Reaching hosts. Every server is one that the test starts on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::sync::mpsc::{Receiver, channel};

use crate::fixture::{Fixture, granted, reaching, run_with};

/// Answers any request with `hello`, and accepts a tunnel as if it led to itself. Gives its port and the lines it read.
fn server() -> (u16, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (heard, lines)) = (listener.local_addr().unwrap().port(), channel());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut is_tunnel = false;
            for line in BufReader::new(&stream).lines().map_while(Result::ok) {
                is_tunnel |= line.starts_with("CONNECT");
                let _ = heard.send(line.clone());
                if line.is_empty() && std::mem::take(&mut is_tunnel) {
                    let _ = (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\n");
                } else if line.is_empty() || line.starts_with("SSH-") {
                    let _ = (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\nhello\n");
                    break;
                }
            }
        }
    });
    (port, lines)
}

#[test]
fn there_is_no_network_without_a_grant() {
    let (port, heard) = server();
    let fixture = Fixture::new("");
    let _socket = UnixListener::bind(fixture.workspace.join("socket")).unwrap();
    let line = format!("curl -s 127.0.0.1:{port}; echo $?; curl -sm 5 --unix-socket socket localhost; echo $?");
    assert_eq!(run_with(&fixture.open(), &line, &granted()).output, "7\n7\n");
    assert!(heard.try_recv().is_err());
}

#[test]
fn only_the_named_port_is_reached() {
    let ((named, _heard), (other, heard)) = (server(), server());
    let line = format!(
        "for port in {named} {other}; do
            curl -s localhost:$port; curl -s --noproxy '' localhost:$port; curl -s --noproxy '' --proxytunnel localhost:$port
        done; :"
    );
    let fixture = Fixture::new("");
    let finished = run_with(&fixture.open(), &line, &reaching(&[&format!("LocalHost:{named}")]));
    assert_eq!(
        finished.output,
        format!("hello\nhello\nhello\nCountersign's sandbox: this command may not reach localhost:{other}\n")
    );
    assert_eq!(finished.notes(), format!("It was not allowed to reach localhost:{other}.\n"));
    assert!(heard.try_recv().is_err());
}

#[test]
fn the_users_own_proxy_is_used_and_its_password_is_not_shown() {
    let (port, heard) = server();
    let mut fixture = Fixture::new("");
    for name in ["HTTPS_PROXY", "http_proxy"] {
        fixture.set(name, format!("http://ada:let%20me@127.0.0.1:{port}"));
    }
    let line = "env | grep ada:; curl -s packages.test/a; curl -sp packages.test/b; curl -sp packages.test:81; curl -sp sub.packages.test; :";
    let finished = run_with(&fixture.open(), line, &reaching(&["packages.test"]));
    assert_eq!(finished.output, "hello\nhello\n");
    assert_eq!(finished.refused_hosts, ["packages.test:81", "sub.packages.test:80"]);
    let heard: Vec<_> = heard.try_iter().collect();
    for line in ["CONNECT packages.test:80 HTTP/1.1", "Proxy-Authorization: Basic YWRhOmxldCBtZQ==", "GET /a HTTP/1.1"]
    {
        assert!(heard.iter().any(|found| found == line), "{line}: {heard:?}");
    }
}

#[test]
fn git_over_ssh_goes_through_the_proxy_with_the_agent_and_no_key() {
    let (port, heard) = server();
    let mut fixture = Fixture::new("mkdir ~/.ssh; echo known > ~/.ssh/known_hosts; echo key > ~/.ssh/id_rsa");
    let _agent = UnixListener::bind(fixture.home.join("agent")).unwrap();
    fixture.set("SSH_AUTH_SOCK", fixture.home.join("agent"));
    let sandbox = fixture.open();
    run_with(&sandbox, "test -z \"$SSH_AUTH_SOCK\"", &granted());
    let line = format!(
        "test -S $SSH_AUTH_SOCK -a ! -e ~/.ssh/id_rsa && grep -q known /.countersign/known_hosts && ! git ls-remote ssh://git@127.0.0.1:{port}/r"
    );
    let finished = run_with(&sandbox, &line, &reaching(&[&format!("127.0.0.1:{port}")]));
    assert!(heard.try_recv().is_ok_and(|line| line.starts_with("SSH-2.0")), "{}", finished.output);
}
