//! The files that go with a request.

use countersign_messages::{Attachment, MAX_ATTACHMENT_BYTES};
use leptos::prelude::*;
use web_sys::File;

use crate::bridge::{focus, read_base64, t_with};
use crate::state::Panel;
use crate::widgets::IconButton;

#[derive(Debug, PartialEq)]
enum AttachError {
    NameTaken,
    TooLarge,
}

#[component]
pub(super) fn AttachedFiles(panel: Panel) -> impl IntoView {
    let names = move || panel.attachments.read().iter().map(|file| file.name.clone()).collect::<Vec<_>>();
    view! {
        <Show when=move || !panel.attachments.read().is_empty()>
            <ul class="chips files">
                <For each=names key=String::clone let:name>
                    <AttachedFile panel name />
                </For>
            </ul>
        </Show>
    }
    .into_any()
}

#[component]
fn AttachedFile(panel: Panel, name: String) -> impl IntoView {
    let (shown_name, label) = (name.clone(), t_with("remove_named", &[&name]));
    let remove = move || {
        panel.attachments.write().retain(|file| file.name != name);
        focus(".attach input");
    };
    view! { <li><bdi>{shown_name}</bdi><IconButton class="icon cross" label on_click=remove /></li> }
}

pub(super) fn attach(panel: Panel, files: Vec<File>) {
    panel.attempt(async move {
        for file in files {
            let name = file.name();
            match panel.attachments.with_untracked(|attached| check(attached, &name, file.size() as usize)) {
                Ok(()) => {}
                Err(AttachError::NameTaken) => return Err(t_with("attached_twice", &[&name])),
                Err(AttachError::TooLarge) => {
                    return Err(t_with("attachments_too_large", &[&name, &(MAX_ATTACHMENT_BYTES >> 20)]));
                }
            }
            let base64 = read_base64(&file).await?;
            // The same file may have been dropped again while this one was read.
            if panel.attachments.read_untracked().iter().all(|other| other.name != name) {
                panel.attachments.write().push(Attachment { name, media_type: file.type_(), base64 });
            }
        }
        Ok(())
    });
}

fn check(attached: &[Attachment], name: &str, bytes: usize) -> Result<(), AttachError> {
    if attached.iter().any(|file| file.name == name) {
        return Err(AttachError::NameTaken);
    }
    let total = attached.iter().map(Attachment::size).fold(bytes, usize::saturating_add);
    if total > MAX_ATTACHMENT_BYTES { Err(AttachError::TooLarge) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_byte_file() -> [Attachment; 1] {
        [Attachment { name: "a.txt".into(), media_type: String::new(), base64: "YQ==".into() }]
    }

    #[test]
    fn a_name_is_attached_once() {
        assert_eq!(check(&one_byte_file(), "a.txt", 1), Err(AttachError::NameTaken));
    }

    #[test]
    fn the_limit_is_on_all_files_together() {
        assert_eq!(check(&one_byte_file(), "b.txt", MAX_ATTACHMENT_BYTES - 1), Ok(()));
        assert_eq!(check(&one_byte_file(), "b.txt", MAX_ATTACHMENT_BYTES), Err(AttachError::TooLarge));
        assert_eq!(check(&one_byte_file(), "b.txt", usize::MAX), Err(AttachError::TooLarge));
    }
}
