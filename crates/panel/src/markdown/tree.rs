//! Reads Markdown into a tree that can hold only text and elements without attributes.

use pulldown_cmark::{Event, Options, Parser, Tag};

/// Deeper text is still shown, without its nesting.
const MAX_DEPTH: usize = 24;

#[derive(Debug, PartialEq)]
pub(super) enum Node {
    Text(String),
    /// The name of an HTML element, and its children.
    Element(&'static str, Vec<Node>),
}

pub(super) fn parse(text: &str) -> Vec<Node> {
    read_children(&mut Parser::new_ext(text, Options::ENABLE_TABLES), 0)
}

/// Reads up to the end of the element that is open.
fn read_children(events: &mut Parser, depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut skipped_levels = 0_usize;
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == MAX_DEPTH => skipped_levels += 1,
            Event::Start(tag) => {
                let mut children = read_children(events, depth + 1);
                if let Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } = &tag {
                    children.push(Node::Text(format!(" ({dest_url})")));
                }
                nodes.push(Node::Element(element_name(&tag), children));
            }
            Event::End(_) if skipped_levels > 0 => skipped_levels -= 1,
            Event::End(_) => break,
            Event::Code(code) => nodes.push(Node::Element("code", vec![Node::Text(code.into_string())])),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(Node::Text(text.into_string()));
            }
            Event::Rule => nodes.push(Node::Element("hr", Vec::new())),
            _ => nodes.push(Node::Text("\n".to_owned())),
        }
    }
    nodes
}

fn element_name(tag: &Tag) -> &'static str {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Elements are written as `name[children]`, so that they cannot be mistaken for HTML in the text.
    fn outline(nodes: &[Node]) -> String {
        let write = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(name, children) => format!("{name}[{}]", outline(children)),
        };
        nodes.iter().map(write).collect()
    }

    #[track_caller]
    fn check(markdown: &str, expected: &str) {
        assert_eq!(outline(&parse(markdown)), expected);
    }

    #[test]
    fn formatting_becomes_elements() {
        check("# Title\n*a* **b** `c`", "b[Title]p[em[a] strong[b] code[c]]");
        check("1. one\n\n---\n- two", "ol[li[one]]hr[]ul[li[two]]");
        check("|a|\n|-|\n|b|", "table[tr[td[a]]tr[td[b]]]");
    }

    #[test]
    fn html_stays_text() {
        check("<script>alert(1)</script>", "pre[<script>alert(1)</script>]");
        check("a <img src=x> b", "p[a <img src=x> b]");
    }

    #[test]
    fn links_and_images_only_show_their_address() {
        check("[bank](https://other.example)", "p[span[bank (https://other.example)]]");
        check("![logo](x.png)", "p[span[logo (x.png)]]");
    }

    #[test]
    fn deep_nesting_is_flattened_and_loses_no_text() {
        let expected = format!("{}deep{}p[after]", "blockquote[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH));
        check(&format!("{} deep\n\nafter", ">".repeat(10_000)), &expected);
    }

    #[test]
    fn blank_text_has_no_nodes() {
        assert_eq!(parse(" \n"), []);
    }
}
