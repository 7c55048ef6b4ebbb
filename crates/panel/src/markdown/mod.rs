//! Markdown as inert elements: raw HTML stays text, and nothing links, loads or has an attribute.

mod tree;

use leptos::html::custom;
use leptos::prelude::*;

use self::tree::{Node, parse};

/// Draws nothing if the text has no content.
#[component]
pub(crate) fn Markdown(text: String) -> impl IntoView {
    let nodes = parse(&text);
    if nodes.is_empty() {
        return ().into_any();
    }
    view! { <div class="markdown" dir="auto">{to_views(nodes)}</div> }.into_any()
}

/// Whether [`Markdown`] would draw anything.
pub(crate) fn has_content(text: &str) -> bool {
    !parse(text).is_empty()
}

fn to_views(nodes: Vec<Node>) -> Vec<AnyView> {
    let to_view = |node| match node {
        Node::Text(text) => text.into_any(),
        Node::Element(name, children) => custom(name).child(to_views(children)).into_any(),
    };
    nodes.into_iter().map(to_view).collect()
}
