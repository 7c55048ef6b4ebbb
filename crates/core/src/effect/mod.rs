//! Whether an action on a page is a look or a change, and why.
//!
//! This is what can be known beforehand. An action that passes as a look is made with its requests held, so one that
//! turns out to be a change sends nothing.

mod delivery;
mod request;
mod words;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::delivery::judge;
pub use self::delivery::{Delivery, Response, was_accepted};
pub use self::request::{TOKEN_NAMES, TOKEN_PARTS, doubtful_query, is_change};
use crate::observed::{Context, ElementKind, FormSigns, KeyKind, Request, Signs};
use crate::{Call, Role, Tool, ToolKind, mask};

/// A longer link is a headline or a subject line, unless it starts with the word.
const LONGEST_COMMAND_LINK: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageEffect {
    Look(Look),
    Change(Change),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// It follows a link, scrolls or points.
    Moves,
    Searches,
    /// It opens or closes a menu, tab or dialog.
    Opens,
    Fills,
    /// Nothing says what it does.
    Unclear,
}

/// How a change is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// It submits a form, or its markup names a request that changes something.
    Form,
    Name,
    /// Its address carries a form token, or says that it deletes.
    Address,
    /// It is a shortcut, or Enter in a box that may send on Enter.
    Key,
    /// It types a password or card value.
    Secret,
}

impl PageEffect {
    /// `None` for a call that is not on a page, or whose host gives no signs. `reads` are the requests that the person
    /// marked as only reading.
    pub(crate) fn of(call: &Call, tool: &Tool, reads: &[Request]) -> Option<Self> {
        let (context, signs) = (&call.context, call.context.signs.as_ref()?);
        Some(match tool.kind()? {
            _ if context.secret => Self::Change(Change::Secret),
            // The journal's copy of the call must be taken for the same.
            ToolKind::Fill
                if call.args.values().filter_map(Value::as_str).any(|text| mask::page(text).contains(mask::MASK)) =>
            {
                Self::Change(Change::Secret)
            }
            ToolKind::Navigate => {
                let address = tool.argument_with(Role::Url).and_then(|name| call.args.get(name)?.as_str());
                address.map_or(Self::Look(Look::Moves), |address| of_link(address, context, signs, reads))
            }
            ToolKind::Point => Self::Look(Look::Moves),
            ToolKind::Fill if signs.element == Some(ElementKind::SearchField) => Self::Look(Look::Searches),
            ToolKind::Fill => Self::Look(Look::Fills),
            ToolKind::Press | ToolKind::Transfer => of_press(context, signs, reads),
        })
    }

    pub(crate) fn is_change(self) -> bool {
        matches!(self, Self::Change(_))
    }

    /// Some apps queue a refused change and send it later, so the planner may do only this much.
    pub(crate) fn is_plain_look(self) -> bool {
        matches!(self, Self::Look(Look::Moves | Look::Searches | Look::Opens))
    }
}

fn of_press(context: &Context, signs: &Signs, reads: &[Request]) -> PageEffect {
    let in_a_field = matches!(signs.element, Some(ElementKind::TextField | ElementKind::List));
    let in_a_search = signs.element == Some(ElementKind::SearchField);
    match (signs.key, &signs.request) {
        (Some(KeyKind::Shortcut), _) => PageEffect::Change(Change::Key),
        (Some(KeyKind::Character | KeyKind::Other), _) if in_a_search => PageEffect::Look(Look::Searches),
        (Some(KeyKind::Character | KeyKind::Other), _) if in_a_field => PageEffect::Look(Look::Fills),
        (Some(KeyKind::Character), _) => PageEffect::Change(Change::Key),
        (Some(KeyKind::Other), _) => PageEffect::Look(Look::Moves),
        (_, Some(request)) => of_request(request, context, signs, reads),
        _ if in_a_search => PageEffect::Look(Look::Searches),
        // In a box with suggestions, Enter chooses one.
        (Some(KeyKind::Enter), _) if in_a_field && context.role.as_deref() != Some("combobox") => {
            PageEffect::Change(Change::Key)
        }
        _ => match (signs.element, &context.link) {
            (Some(ElementKind::Link), Some(address)) => of_link(address, context, signs, reads),
            (Some(ElementKind::TextField | ElementKind::List), _) if signs.opens => PageEffect::Look(Look::Opens),
            (Some(ElementKind::TextField | ElementKind::List | ElementKind::Tick), _) => PageEffect::Look(Look::Fills),
            _ => of_button(context, signs, reads),
        },
    }
}

fn of_request(request: &Request, context: &Context, signs: &Signs, reads: &[Request]) -> PageEffect {
    let FormSigns { searches, personal, hidden } = signs.form.clone().unwrap_or_default();
    let is_button = !matches!(signs.element, Some(ElementKind::TextField | ElementKind::SearchField));
    let name_says = |says: fn(&str) -> bool| is_button && names(context, signs).any(says);
    if name_says(words::sounds_deleting) {
        PageEffect::Change(Change::Name)
    } else if request::is_marked(request, reads) {
        PageEffect::Look(Look::Searches)
    } else if is_change(request, &[]) || personal || hidden.iter().any(|name| request::is_token(name)) {
        PageEffect::Change(Change::Form)
    } else if searches {
        PageEffect::Look(Look::Searches)
    } else if name_says(words::sounds_consequential) || name_says(words::sounds_agreeing) {
        PageEffect::Change(Change::Form)
    } else {
        PageEffect::Look(Look::Unclear)
    }
}

fn of_link(address: &str, context: &Context, signs: &Signs, reads: &[Request]) -> PageEffect {
    let request = Request { method: "GET".to_owned(), url: address.to_owned(), body: None };
    if is_change(&request, reads) {
        return PageEffect::Change(Change::Address);
    }
    // A site that guards its changes with tokens makes none for a bare address. Such a link leads to the page that asks.
    if signs.site_uses_tokens && request::only_says_where_from(address) {
        return PageEffect::Look(Look::Moves);
    }
    let commands = |name: &str| {
        let mut all = name.split_whitespace();
        let is_headline = all.clone().count() > LONGEST_COMMAND_LINK;
        words::sounds_consequential(if is_headline { all.next().unwrap_or_default() } else { name })
    };
    if names(context, signs).any(commands) {
        PageEffect::Change(Change::Name)
    } else if request::says_it_deletes(address) {
        PageEffect::Change(Change::Address)
    } else {
        PageEffect::Look(Look::Moves)
    }
}

fn of_button(context: &Context, signs: &Signs, reads: &[Request]) -> PageEffect {
    let name = context.control.as_deref().unwrap_or_default();
    let link = context.link.as_ref().map(|url| Request { method: "GET".to_owned(), url: url.clone(), body: None });
    let is_asked = signs.dialog.as_deref().is_some_and(words::sounds_consequential);
    // A link to a fragment has the page's own address, whatever that carries.
    if link.is_some_and(|link| !link.url.contains('#') && is_change(&link, reads)) {
        PageEffect::Change(Change::Address)
    } else if signs.opens {
        PageEffect::Look(Look::Opens)
    } else if names(context, signs).any(words::sounds_consequential)
        || (words::sounds_agreeing(name) && (signs.beside_filled || is_asked))
    {
        PageEffect::Change(Change::Name)
    } else if words::sounds_searching(name) {
        PageEffect::Look(Look::Searches)
    } else if words::sounds_opening(name) || (signs.dialog.is_some() && words::sounds_declining(name)) {
        PageEffect::Look(Look::Opens)
    } else {
        PageEffect::Look(Look::Unclear)
    }
}

fn names<'a>(context: &'a Context, signs: &'a Signs) -> impl Iterator<Item = &'a str> {
    context.control.iter().chain(&signs.text).map(String::as_str)
}

/// The control that opened the dialog which this one only says yes to. A grant for "Delete" takes in its "Yes".
pub(crate) fn confirmed_control(context: &Context) -> Option<&str> {
    let (name, signs) = (context.control.as_deref()?, context.signs.as_ref()?);
    signs.opener.as_deref().filter(|_| signs.dialog.is_some() && words::only_confirms(name))
}
