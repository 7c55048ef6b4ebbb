//! Telling a credential in a variable or a line of settings.

pub(super) use countersign_scope::secret_text::{could_be_secret_name as is_secret_name, in_urls};

pub(super) const MASK: &str = "[hidden]";

/// Whether the text has a URL with a password or a token.
pub(super) fn are_in(text: &str) -> bool {
    !in_urls(text).is_empty()
}

/// The credentials in a line of a file like git's config or cargo's.
pub(super) fn in_setting(line: &str) -> Vec<&str> {
    let mut found: Vec<_> = in_urls(line).into_iter().filter_map(|place| line.get(place)).collect();
    if let Some((name, value)) = line.split_once('=') {
        let (name, value) = (name.trim(), value.trim().trim_matches(['"', '\'']));
        // Cargo's `credential-provider` names a program.
        if is_secret_name(name) && !name.contains("provider") && !name.contains("://") && value.len() > "false".len() {
            found.push(value);
        } else if let Some((_, rest)) = value.split_once("password=") {
            // A credential helper that is written out in full.
            found.extend(
                rest.split([' ', ';', '"', '\'', '\\']).next().filter(|word| word.len() > 3 && !word.starts_with('$')),
            );
        }
    }
    found
}

/// The text of such a file with its credentials masked. Each mask has its line's number, so no two lines become alike.
pub(super) fn mask_settings(text: &str) -> String {
    let mask_line = |(number, line): (usize, &str)| {
        let mask = format!("hidden-{}", number + 1);
        let replace = |line: String, found: &str| match line.rsplit_once(found) {
            _ if line.contains(&format!("{found}@")) => line.replace(&format!("{found}@"), &format!("{mask}@")),
            Some((before, after)) => format!("{before}{mask}{after}"),
            None => line,
        };
        in_setting(line).into_iter().fold(line.to_owned(), replace)
    };
    text.split_inclusive('\n').enumerate().map(mask_line).collect()
}

/// Puts the credentials back into a masked file that a command has edited, in the lines that it left alone.
pub(super) fn restore_settings(edited: &str, real: &str) -> String {
    let masked = mask_settings(real);
    let pairs: Vec<_> = masked.split_inclusive('\n').zip(real.split_inclusive('\n')).collect();
    let restore = |line| pairs.iter().find(|(masked, _)| *masked == line).map_or(line, |(_, real)| *real);
    edited.split_inclusive('\n').map(restore).collect()
}
