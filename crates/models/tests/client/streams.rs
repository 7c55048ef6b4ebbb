use countersign_core::Usage;
use countersign_models::*;
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const STREAM: &str = concat!(
    "\u{FEFF}: keep-alive\r\n\r\n",
    "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"content\":null,\"reasoning_content\":\"Hm\"}}]}\r\n\r\n",
    "event: chunk\ndata:{\"choices\":\ndata: [{\"delta\":{\"content\":\"Grüße \"}}]}\n\n",
    "data: {\"choices\":[{\"delta\":{\"content\":\"🌍\"},\"finish_reason\":\"stop\"}]}\r\r",
    "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":21,\"completion_tokens\":7}}\n\n",
    "data: [DONE]\n\n",
);

fn in_chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>, last: Response) -> ExchangeProgress {
    let chunks = chunks.into_iter().map(|chunk| Response::Chunk(chunk.to_vec()));
    feed(&mut start(chat()), [head(200)].into_iter().chain(chunks).chain([last]))
}

#[test]
fn a_stream_reads_the_same_however_it_is_split() {
    let (text, reasoning) = ("Grüße 🌍".into(), "Hm".into());
    let usage = Usage { requests: 1, input: 21, cached: 0, output: 7 };
    let expected = Reply { text, reasoning, usage, ..Reply::default() };
    for size in 1..=STREAM.len() {
        assert_eq!(done(in_chunks(STREAM.as_bytes().chunks(size), Response::End)), expected);
    }
}

#[test]
fn a_stream_that_stops_early_is_never_a_short_reply() {
    for length in 0..STREAM.len() {
        for last in [Response::End, Response::Unreachable("reset".into()), Response::TimedOut] {
            if let ExchangeProgress::Done(reply) = in_chunks([&STREAM.as_bytes()[..length]], last) {
                assert_eq!(reply.text, "Grüße 🌍");
            }
        }
    }
    let interrupted = events(&[delta(json!({"content": "Half"}))]) + "data: [DONE]\n\n";
    let mut exchange = start(chat());
    assert_eq!(answer(&mut exchange, 200, &interrupted), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
    assert!(exchange.delay().unwrap().contains("before the reply was complete"));
}

#[test]
fn plain_json_is_read_and_missing_counts_are_estimated() {
    let body = r#"{"choices":[{"message":{"content":"12345678","reasoning":"abcd"},"finish_reason":"stop"}]}"#;
    let reply = done(answer(&mut start(chat()), 200, body));
    assert_eq!((&*reply.text, &*reply.reasoning, reply.usage.input, reply.usage.output), ("12345678", "abcd", 5, 3));
}

#[test]
fn a_leading_reasoning_block_is_set_apart_only_from_an_answer() {
    let reply = done(say(&mut start(chat()), "<think>Maybe 3</think>\n4"));
    assert_eq!((&*reply.text, &*reply.reasoning), ("4", "Maybe 3"));
    assert_eq!(done(say(&mut start(chat()), "<think>Maybe 3</think>")).reasoning, "");
}

#[test]
fn errors_inside_a_stream_are_errors() {
    let half = delta(json!({"content": "Half"}));
    let mut exchange = start(chat());
    let passing = events(&[half.clone(), json!({"error": {"code": 502, "message": "Provider disconnected"}})]);
    assert_eq!(answer(&mut exchange, 200, &passing), ExchangeProgress::RetryAt(NOW.plus_seconds(1)));
    assert_eq!(done(say(&mut exchange, "Whole")).text, "Whole");

    let full = "error: {\"code\":400,\"message\":\"the request exceeds the available context size\"}\n\n";
    assert_eq!(failed(answer(&mut start(chat()), 200, full)).kind, ModelErrorKind::ContextFull);
    assert!(failed(answer(&mut start(chat()), 200, &stream(&[], "content_filter"))).message.contains("content_filter"));
    assert!(failed(answer(&mut start(chat()), 200, "data: {oops\n\n")).message.contains("not JSON"));
}

#[test]
fn an_answer_that_is_no_reply_points_at_the_address() {
    for body in ["<!doctype html>", r#"{"status":"ok"}"#] {
        assert_eq!(failed(answer(&mut start(chat()), 200, body)).kind, ModelErrorKind::BadSettings);
    }
}

#[test]
fn oversized_responses_are_refused_as_they_arrive() {
    let megabyte = "x".repeat(1 << 20);
    let endless = |first: &str, repeated: String| {
        let parts = [head(200), Response::Chunk(first.into())].into_iter();
        failed(feed(&mut start(chat()), parts.chain(std::iter::repeat(Response::Chunk(repeated.into()))))).message
    };
    assert!(endless("data: ", megabyte.clone()).contains("4 MiB"));
    assert!(endless("{", megabyte.clone()).contains("4 MiB"));
    assert!(endless("", events(&[delta(json!({"content": megabyte}))])).contains("4 MiB"));
    assert!(endless("", format!(":{megabyte}\n")).contains("64 MiB"));
    assert!(endless("", events(&[delta(json!({"tool_calls": [{"function": {"name": "a"}}]}))])).contains("128 calls"));
}

proptest! {
    #[test]
    fn a_damaged_stream_always_has_an_outcome(damage in prop::collection::vec((0..STREAM.len(), any::<u8>()), 1..6)) {
        let mut bytes = STREAM.as_bytes().to_vec();
        for (place, byte) in damage {
            bytes[place] = byte;
        }
        prop_assert_ne!(in_chunks(bytes.chunks(7), Response::End), ExchangeProgress::More);
    }
}
