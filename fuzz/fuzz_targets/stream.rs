//! A response means the same wherever the network splits it.
#![no_main]

use countersign_core::Time;
use countersign_models::{Api, Exchange, ExchangeProgress, Message, Model, Prompt, Quirks, Response, ToolSpec};

fn receive(choices: u8, body: &[u8], piece: usize) -> ExchangeProgress {
    let api = if choices & 1 == 0 { Api::OpenAi } else { Api::Anthropic };
    let url = format!("http://127.0.0.1:1/{}", ["v1", "v1/responses", "api/chat"][body.len() % 3]);
    let model = Model { api, url, name: "fuzz".into(), ..Model::default() };
    let tools = (choices & 2 == 0).then(|| ToolSpec { name: "click".into(), ..ToolSpec::default() });
    let prompt =
        Prompt { messages: vec![Message::User("Go".into())], tools: Vec::from_iter(tools), ..Prompt::default() };
    let mut exchange = Exchange::new(&model, prompt, Quirks::default()).expect("the settings are sound");
    exchange.request();
    let status = [200, 200, 400, 429][usize::from(choices >> 2 & 3)];
    let chunks = body.chunks(piece).map(|chunk| Response::Chunk(chunk.to_vec()));
    let parts = [Response::Head { status, retry_after: None }].into_iter().chain(chunks).chain([Response::End]);
    let mut progress = parts.map(|part| exchange.receive(part, Time(0)));
    progress.find(|progress| *progress != ExchangeProgress::More).expect("the end of a response settles it")
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choices, body)) = bytes.split_first() else { return };
    assert_eq!(receive(choices, body, usize::MAX), receive(choices, body, usize::from(choices >> 4) + 1));
});
