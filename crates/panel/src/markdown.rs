//! Markdown as inert elements: raw HTML stays text, and nothing links, loads or has an attribute.

use leptos::html::custom;
use leptos::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// Deeper text is still shown, without its nesting.
const MAX_DEPTH: usize = 24;

pub(crate) fn markdown(text: &str) -> Option<AnyView> {
    let content = children(&mut Parser::new_ext(text, Options::ENABLE_TABLES), 0);
    (!content.is_empty()).then(|| view! { <div class="markdown" dir="auto">{content}</div> }.into_any())
}

/// Reads up to the end of the element that is open.
fn children(events: &mut Parser, depth: usize) -> Vec<AnyView> {
    let mut found = Vec::new();
    let mut flattened = 0_usize;
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == MAX_DEPTH => flattened += 1,
            Event::Start(tag) => {
                let mut content = children(events, depth + 1);
                if let Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } = &tag {
                    content.push(format!(" ({dest_url})").into_any());
                }
                found.push(element(name_of(&tag), content));
            }
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Code(code) => found.push(element("code", vec![code.into_string().into_any()])),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                found.push(text.into_string().into_any())
            }
            Event::Rule => found.push(element("hr", Vec::new())),
            _ => found.push("\n".into_any()),
        }
    }
    found
}

fn name_of(tag: &Tag) -> &'static str {
    match tag {
        Tag::Paragraph => "p",
        Tag::Heading { .. } => "b",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) | Tag::HtmlBlock => "pre",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        _ => "span",
    }
}

fn element(name: &'static str, content: Vec<AnyView>) -> AnyView {
    custom(name).child(content).into_any()
}
