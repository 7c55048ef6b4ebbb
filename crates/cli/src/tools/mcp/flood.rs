//! A limit on what a server can make us hold. The client library starts a task for each message that it is sent unasked,
//! and keeps each answer until the server reads it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::RoleClient;
use rmcp::transport::Transport;

const MAX_UNANSWERED: usize = 64;

/// Passes over a server's notifications, since none is used, and over its requests while too many wait for an answer.
/// To stop reading instead would hang a server that writes before it reads.
pub(super) struct Bounded<T> {
    transport: T,
    unanswered: Arc<AtomicUsize>,
}

impl<T> Bounded<T> {
    pub(super) fn new(transport: T) -> Self {
        Self { transport, unanswered: Arc::default() }
    }
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Bounded<T> {
    type Error = T::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let is_answer = matches!(message, JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_));
        let (sending, unanswered) = (self.transport.send(message), self.unanswered.clone());
        async move {
            let sent = sending.await;
            if is_answer {
                let _ = unanswered.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |count| count.checked_sub(1));
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let message = self.transport.receive().await?;
            match message {
                JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return Some(message),
                JsonRpcMessage::Request(_) if self.unanswered.load(Ordering::SeqCst) < MAX_UNANSWERED => {
                    self.unanswered.fetch_add(1, Ordering::SeqCst);
                    return Some(message);
                }
                JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => {}
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.transport.close()
    }
}
