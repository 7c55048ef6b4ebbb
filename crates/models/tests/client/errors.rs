use countersign_models::ModelErrorKind::*;
use countersign_models::*;
use serde_json::json;

use crate::support::*;

fn limited(retry_after: &str) -> ExchangeProgress {
    feed(&mut start(chat()), [Response::Head { status: 429, retry_after: Some(retry_after.into()) }, Response::End])
}

#[test]
fn each_cause_has_its_own_error_and_no_retry() {
    let cases = [
        (
            401,
            r#"{"error":{"message":"Incorrect API key provided","code":"invalid_api_key"}}"#,
            BadKey,
            "refused the key",
        ),
        (400, r#"[{"error":{"code":400,"message":"API key not valid."}}]"#, BadKey, "refused the key"),
        (404, r#"{"error":{"message":"model 'small' not found"}}"#, UnknownModel, "\"small\""),
        (404, r#"{"error":{"type":"not_found_error","message":"model: small"}}"#, UnknownModel, "\"small\""),
        (400, r#"{"error":{"message":"small is not a valid model ID"}}"#, UnknownModel, "\"small\""),
        (400, r#"{"error":{"message":"Too long","code":"context_length_exceeded"}}"#, ContextFull, "Shorten"),
        (400, r#"{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}"#, ContextFull, "Shorten"),
        (500, r#"{"error":"Requested tokens (9) exceed context window of 8"}"#, ContextFull, "Shorten"),
        (429, r#"{"error":{"message":"Over quota","code":"insufficient_quota"}}"#, RateLimited, "billing"),
        (403, "", BadSettings, r#"OLLAMA_ORIGINS="chrome-extension://*,moz-extension://*""#),
        (404, "404 page not found", BadSettings, "/v1"),
        (308, "", BadSettings, "redirects"),
        (400, r#"{"detail":"No."}"#, Other, "It said: No."),
    ];
    for (status, body, kind, words) in cases {
        let error = failed(answer(&mut start(chat()), status, body));
        assert!(error.kind == kind && error.message.contains(words), "{body}: {error:?}");
    }
}

#[test]
fn a_servers_words_lose_the_key_and_their_escapes() {
    let message = failed(refuse(&mut start(chat()), 401, &format!("Bad {KEY}\n\x1b[2J{}", "x".repeat(9000)))).message;
    assert!(message.contains("Bad [key] <U+001B>[2J") && message.len() < 700, "{message}");
    assert!(!failed(feed(&mut start(chat()), [Response::Unreachable(KEY.into())])).message.contains(KEY));
}

#[test]
fn retries_back_off_and_end() {
    for status in [408, 429, 500, 503, 529] {
        let mut exchange = start(chat());
        for wait in [1, 2, 4, 8, 16, 30, 30, 29] {
            assert_eq!(answer(&mut exchange, status, ""), ExchangeProgress::RetryAt(NOW.plus_seconds(wait)));
        }
        assert!(failed(answer(&mut exchange, status, "")).message.starts_with("Gave up after 9 tries."));
    }
}

#[test]
fn retry_after_is_honoured() {
    let dates = [("Fri, 15 Jan 2027 08:01:30 GMT", 90), ("Sun, 06 Nov 1994 08:49:37 GMT", 0)];
    for (header, wait) in [("17", 17), ("0", 0), ("1.5", 2), ("soon", 1), ("-4", 1)].into_iter().chain(dates) {
        assert_eq!(limited(header), ExchangeProgress::RetryAt(NOW.plus_seconds(wait)), "{header}");
    }
    assert!(failed(limited("3600")).message.starts_with("Asked to wait 3600 seconds"));
    assert_eq!(failed(limited(&"9".repeat(30))).kind, RateLimited);
}

#[test]
fn a_refused_connection_and_silence_fail_at_once() {
    let error = failed(feed(&mut start(chat()), [Response::Unreachable("connection refused".into())]));
    assert!(error.kind == Unreachable && error.message.contains("http://127.0.0.1:9 cannot be reached"));
    assert_eq!(failed(feed(&mut start(chat()), [head(200), Response::TimedOut])).kind, TimedOut);
}

#[test]
fn an_empty_stream_is_asked_again_once_without_streaming() {
    let dropped = || [head(200), Response::Chunk(": ping\n\n".into()), Response::Unreachable("reset".into())];
    let mut exchange = start(chat());
    assert_eq!(feed(&mut exchange, dropped()), AGAIN);
    let body = sent(&mut exchange);
    assert_eq!((&body["stream"], body.get("stream_options")), (&json!(false), None));
    let full = "This model's maximum context length is 8192 tokens.";
    assert_eq!(failed(refuse(&mut exchange, 400, full)).kind, ContextFull);

    let mut exchange = start(chat());
    assert_eq!(feed(&mut exchange, dropped()), AGAIN);
    assert_eq!(feed(&mut exchange, dropped()), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
}

#[test]
fn a_scheduled_run_waits_ten_minutes_for_the_network_and_says_so() {
    let mut exchange = start(chat());
    exchange.set_patience(Patience::SCHEDULED);
    let mut waited = 0;
    while let ExchangeProgress::RetryAt(time) = feed(&mut exchange, [Response::Unreachable("no route".into())]) {
        assert!(exchange.delay().unwrap().contains("127.0.0.1:9 cannot be reached. Trying again in"));
        waited += time.0 - NOW.0;
    }
    assert_eq!((waited, exchange.delay()), (600_000, None));
}

#[test]
fn a_server_that_asks_for_no_wait_is_not_tried_for_ever() {
    let mut exchange = start(chat());
    let busy = || [Response::Head { status: 503, retry_after: Some("0".into()) }, Response::End];
    assert_eq!(std::iter::repeat_with(|| feed(&mut exchange, busy())).take_while(|next| *next == AGAIN).count(), 8);
}
