//! What an approval names beside the plan: the workspace, the model, and what that model starts with.

use anyhow::{Error, Result};

use crate::agent::Agent;
use crate::arguments::{Conversation, ModelFlags};
use crate::terminal::{ask, choose, say};

impl Agent<'_> {
    pub(super) fn terms(&self) -> String {
        let place = &self.setup.place;
        let model = |model| format!("\nModel {model}, with the conversation {}", place.conversation.name());
        format!("Workspace {}{}", place.workspace.display(), place.model.as_ref().map(model).unwrap_or_default())
    }

    /// Returns false if the person closes the input.
    pub(super) fn choose_options(&mut self) -> Result<bool> {
        say("\nThe run can start with all that the planner read, the two ends of each thing, or only the plan.");
        let conversation = match choose(&["kept", "compacted", "fresh"])? {
            Some("kept") => Conversation::Kept,
            Some("fresh") => Conversation::Fresh,
            Some(_) => Conversation::Compacted,
            None => return Ok(false),
        };
        self.start_with(conversation)?;
        let Some(present) = self.setup.driving.model.as_ref().map(|model| model.name.clone()) else { return Ok(true) };
        let Some(name) = ask(&format!("Another model on the same server, or Enter for {present}:"))? else {
            return Ok(false);
        };
        if !name.is_empty() {
            let flags = ModelFlags { model: Some(name), ..self.setup.place.flags.clone() };
            let models = self.setup.settings.models(&flags, &self.core.presets()?)?;
            self.setup.use_models(models, flags);
            self.core.set_settings(self.driver, &self.setup.driving)?.map_err(Error::msg)?;
            self.core.set_environment(self.session, &self.setup.environment)?.map_err(Error::msg)?;
        }
        Ok(true)
    }
}
