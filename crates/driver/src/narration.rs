//! The executing model's words, for the person to read as they come.

/// A host that never asks for them must not run out of memory.
const MAX_UNTAKEN_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Narration {
    /// What has been passed on of the reply that is coming in.
    said: String,
    untaken: String,
}

impl Narration {
    /// A reply that opens with a tag may be reasoning, which only the whole reply can tell.
    pub(crate) fn hear(&mut self, so_far: &str) {
        let so_far = so_far.trim_start();
        if !so_far.starts_with(['<', '[', '◁']) {
            self.pass_on(so_far.trim_end());
        }
    }

    pub(crate) fn end_reply(&mut self, whole: &str) {
        self.pass_on(whole);
        if !std::mem::take(&mut self.said).is_empty() {
            self.untaken.push('\n');
        }
    }

    pub(crate) fn take(&mut self) -> String {
        std::mem::take(&mut self.untaken)
    }

    fn pass_on(&mut self, text: &str) {
        if self.untaken.len() > MAX_UNTAKEN_BYTES {
            self.untaken.clear();
        }
        if let Some(more) = text.strip_prefix(&self.said) {
            self.untaken += more;
            self.said += more;
        }
    }
}
