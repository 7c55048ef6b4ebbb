//! Why a request to a server failed, and whether the server may have acted on it.

use std::fmt;

use rmcp::ServiceError;
use rmcp::model::{ErrorCode, ErrorData, ProtocolVersion};
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use serde_json::Value;

pub(super) const ASKED_FOR_INPUT: &str = "it asked for input, which Countersign does not give to servers";
pub(super) const TOO_LARGE: &str = "its message is larger than the limit of 16 MiB";
/// Our own code, for the error that stands in for a reply that could not be read.
pub(super) const UNREADABLE: ErrorCode = ErrorCode(i32::MIN);
const CLOSED: &str = "it closed the connection before it answered";
/// Where JSON-RPC, OAuth and common web frameworks put an error's text.
const MESSAGE_PLACES: [&str; 5] = ["/error/message", "/error_description", "/message", "/detail", "/error"];

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) kind: FailureKind,
    /// It may quote the server, so it goes through `Secrets` before it is shown.
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FailureKind {
    /// The request never left this computer.
    NotSent,
    /// The server does not know the request, or its version of the protocol.
    WrongProtocol,
    /// The server does not accept our credentials.
    Denied,
    /// The server answered with any other error.
    Refused,
    /// The server may or may not have acted.
    Unknown,
}

impl FailureKind {
    pub(super) fn because(self, text: impl Into<String>) -> Failure {
        Failure { kind: self, text: text.into() }
    }
}

/// What the body of an HTTP error says. A web page says nothing that would be of use.
pub(super) fn message_in(body: &[u8]) -> Option<String> {
    let text = match serde_json::from_slice::<Value>(body) {
        Ok(json) => MESSAGE_PLACES.iter().find_map(|place| json.pointer(place)?.as_str())?.to_owned(),
        Err(_) => str::from_utf8(body).ok().filter(|text| !text.trim_start().starts_with('<'))?.to_owned(),
    };
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for Failure {}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        FailureKind::Unknown.because(format!("{error:#}"))
    }
}

impl From<ErrorData> for Failure {
    fn from(ErrorData { code, message, data }: ErrorData) -> Self {
        let supported = data.as_ref().and_then(|data| data.get("supported"));
        let kind = match code {
            ErrorCode::UNSUPPORTED_PROTOCOL_VERSION | ErrorCode::METHOD_NOT_FOUND => FailureKind::WrongProtocol,
            UNREADABLE => return FailureKind::Unknown.because(message),
            _ => FailureKind::Refused,
        };
        kind.because(match (code, supported) {
            (ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY, _) => format!("{ASKED_FOR_INPUT}: {message}"),
            (ErrorCode::UNSUPPORTED_PROTOCOL_VERSION, Some(versions)) => {
                format!("it speaks only the protocol versions {versions}, and said: {message}")
            }
            _ => format!("it said: {message}"),
        })
    }
}

impl From<DynamicTransportError> for Failure {
    fn from(DynamicTransportError { error, .. }: DynamicTransportError) -> Self {
        match error.downcast_ref::<StreamableHttpError<Self>>() {
            Some(StreamableHttpError::Client(failure)) => failure.clone(),
            _ => FailureKind::Unknown.because(format!("the connection to it failed: {error}")),
        }
    }
}

impl From<ServiceError> for Failure {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => error.into(),
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::TransportClosed => FailureKind::Unknown.because(CLOSED),
            ServiceError::ResponseTooLarge { .. } => FailureKind::Unknown.because(TOO_LARGE),
            other => FailureKind::Unknown.because(other.to_string()),
        }
    }
}

impl From<ClientInitializeError> for Failure {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(error) => error.into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::ConnectionClosed(_) => FailureKind::Unknown.because(CLOSED),
            ClientInitializeError::ResponseTooLarge { .. } => FailureKind::Unknown.because(TOO_LARGE),
            ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
                let versions: Vec<_> = server_supported.iter().map(ProtocolVersion::as_str).collect();
                FailureKind::WrongProtocol.because(format!("it speaks only the protocol versions {versions:?}"))
            }
            other => FailureKind::Unknown.because(other.to_string()),
        }
    }
}
