//! From the address of one record's page to that of the same page of another record.

use countersign_core::text::same_name;
use url::form_urlencoded;

const SEPARATORS: [char; 5] = ['/', '?', '&', '=', '#'];

/// Changes `page` as `from` differs from `to`: with links to `/mugs/3/edit` and `/mugs/8/edit`, `/mugs/3/delete` becomes
/// `/mugs/8/delete`. Also gives the part that tells the record, which is `8`.
pub(super) fn by_example<'a>(page: &str, from: &str, to: &'a str) -> Option<(String, &'a str)> {
    let (mut page, from, to) = (parts(page), parts(from), parts(to));
    let first = from.iter().zip(&to).position(|(old, new)| old != new)?;
    let identifier = *to.get(first)?;
    // One address may only go on further than the other.
    let is_word = |part: &str| !part.is_empty() && !part.contains(SEPARATORS);
    if page.get(..=first) != from.get(..=first) || !is_word(identifier) || !is_word(from.get(first)?) {
        return None;
    }
    for (part, (old, new)) in page.iter_mut().zip(from.iter().zip(&to)) {
        if part == old && is_word(old) && is_word(new) {
            *part = new;
        }
    }
    Some((page.concat(), identifier))
}

/// For an address that holds the record's name, as that of a search does.
pub(crate) fn by_name(page: &str, old: &str, new: &str) -> Option<String> {
    let is_the_name = |part: &&str| form_urlencoded::parse(part.as_bytes()).any(|(text, _)| same_name(&text, old));
    // A plus is a space only in a query.
    let encoded = form_urlencoded::byte_serialize(new.as_bytes()).collect::<String>().replace('+', "%20");
    let mut page = parts(page);
    *page.iter_mut().rfind(|part| is_the_name(part))? = &encoded;
    Some(page.concat())
}

/// For an address that holds the number in which the record's name ends, as with "#12" or "Order 12".
pub(crate) fn by_number(page: &str, old: &str, new: &str) -> Option<String> {
    by_name(page, last_number(old)?, last_number(new)?)
}

/// Whether both are pages of one list, which differ at most in their queries.
pub(crate) fn same_path(one: &str, other: &str) -> bool {
    one.split('?').next() == other.split('?').next()
}

fn last_number(name: &str) -> Option<&str> {
    name.rsplit(|c: char| !c.is_ascii_digit()).next().filter(|digits| !digits.is_empty())
}

/// The separators, and what is between them.
fn parts(address: &str) -> Vec<&str> {
    let mut separators = address.matches(SEPARATORS);
    address.split(SEPARATORS).flat_map(|word| [word, separators.next().unwrap_or_default()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_follows_the_links_of_two_records() {
        let moved = |page, from, to| by_example(page, from, to).map(|(address, _)| address);
        assert_eq!(moved("/3/mugs/3/delete", "/3/mugs/3/edit", "/3/mugs/8/edit?p=2").unwrap(), "/3/mugs/8/delete");
        assert_eq!(moved("/edit?id=3&tab=3", "/edit?id=3", "/edit?id=8").unwrap(), "/edit?id=8&tab=3");
        assert_eq!(moved("/#/mugs/3/blue", "/#/mugs/3/blue", "/#/mugs/8/red").unwrap(), "/#/mugs/8/red");
        assert_eq!(moved("/mugs/?p=3", "/mugs/3", "/mugs/8"), None);
        assert_eq!(moved("/mugs/", "/mugs/", "/mugs/8"), None);
    }

    #[test]
    fn an_address_follows_a_name_or_its_number() {
        assert_eq!(by_name("/mugs?q=blue+mug", "Blue mug", "Cup & lid").unwrap(), "/mugs?q=Cup%20%26%20lid");
        assert_eq!(by_number("/2/issues/2", "#2", "#15").unwrap(), "/2/issues/15");
        assert_eq!(by_number("/issues/25", "#2", "#15"), None);
    }
}
