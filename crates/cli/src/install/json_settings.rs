//! An agent's JSON settings, edited so that the user's own entries, order, layout and comments stay.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::{NewFile, read_text};
use crate::hooks::SERVER_NAME;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) struct JsonSettings {
    path: PathBuf,
    earlier: Option<String>,
    root: CstRootNode,
    top: CstObject,
}

impl JsonSettings {
    pub(super) fn read(path: PathBuf) -> Result<Self> {
        let earlier = read_text(&path)?;
        let broken = || format!("{} is not a JSON object, so nothing was changed; mend it first", path.display());
        let text = earlier.as_deref().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK);
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options).with_context(broken)?;
        let top = root.object_value_or_create().with_context(broken)?;
        Ok(Self { path, earlier, root, top })
    }

    /// Removes the hooks that run `countersign` with these arguments, and adds `entries`.
    pub(super) fn set_hooks(&self, arguments: &str, entries: Vec<(&str, Value)>) -> Result<()> {
        let is_ours = |hook: &CstNode| {
            let command = hook.to_serde_value().and_then(|hook| Some(hook.get("command")?.as_str()?.to_owned()));
            let program =
                command.as_deref().and_then(|command| command.split_once(arguments)).map(|(program, _)| program);
            program
                .is_some_and(|program| program.rsplit('/').next().is_some_and(|name| name.starts_with("countersign")))
        };
        let mut has_removed = false;
        for event in self.top.object_value("hooks").iter().flat_map(CstObject::properties) {
            let Some(groups) = event.array_value() else { continue };
            let count = groups.elements().len();
            for group in groups.elements() {
                let hooks = group.as_object().and_then(|group| group.array_value("hooks"));
                let (ours, others): (Vec<_>, Vec<_>) =
                    hooks.iter().flat_map(|hooks| hooks.elements()).partition(is_ours);
                has_removed |= !ours.is_empty();
                if !ours.is_empty() && others.is_empty() {
                    group.remove();
                } else {
                    ours.into_iter().for_each(CstNode::remove);
                }
            }
            if count > 0 && groups.elements().is_empty() {
                event.remove();
            }
        }
        for (event, entry) in entries {
            let groups = self.top.object_value_or_create("hooks").and_then(|hooks| hooks.array_value_or_create(event));
            groups.with_context(|| self.unexpected("hooks"))?.append(input(entry));
        }
        if has_removed {
            self.remove_if_empty("hooks");
        }
        Ok(())
    }

    pub(super) fn set_server(&self, server: Option<Value>) -> Result<()> {
        let earlier = self.top.object_value("mcpServers").and_then(|servers| servers.get(SERVER_NAME));
        let is_ours = earlier
            .as_ref()
            .and_then(|entry| entry.to_serde_value())
            .map(|entry| entry.to_string().contains("--beside-hooks-of"));
        match (server, earlier) {
            (Some(server), Some(earlier)) => {
                ensure!(
                    is_ours == Some(true),
                    "{} already has an MCP server named {SERVER_NAME}, so nothing was changed; give that another name",
                    self.path.display()
                );
                earlier.set_value(input(server));
            }
            (Some(server), None) => {
                let servers = self.top.object_value_or_create("mcpServers");
                servers.with_context(|| self.unexpected("mcpServers"))?.append(SERVER_NAME, input(server));
            }
            (None, Some(earlier)) if is_ours == Some(true) => {
                earlier.remove();
                self.remove_if_empty("mcpServers");
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// Null stands for a setting that is not there.
    pub(super) fn get(&self, name: &str) -> Value {
        self.top.get(name).and_then(|member| member.to_serde_value()).unwrap_or_default()
    }

    pub(super) fn set(&self, name: &str, value: Value) {
        match (self.top.get(name), value) {
            (Some(member), Value::Null) => member.remove(),
            (Some(member), value) => member.set_value(input(value)),
            (None, Value::Null) => {}
            (None, value) => drop(self.top.append(name, input(value))),
        }
    }

    pub(super) fn into_file(self) -> NewFile {
        let is_blank = self.earlier.as_deref().is_none_or(|text| text.trim().is_empty());
        if is_blank && self.top.properties().is_empty() {
            return (self.path, self.earlier);
        }
        let mark = if self.earlier.is_some_and(|text| text.starts_with(BYTE_ORDER_MARK)) { "\u{feff}" } else { "" };
        (self.path, Some(format!("{mark}{}", self.root)))
    }

    fn remove_if_empty(&self, name: &str) {
        let is_empty = self.top.object_value(name).is_some_and(|object| object.properties().is_empty());
        if let Some(member) = self.top.get(name).filter(|_| is_empty) {
            member.remove();
        }
    }

    fn unexpected(&self, name: &str) -> String {
        format!("{name:?} in {} is not laid out as expected, so nothing was changed", self.path.display())
    }
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.into_iter().map(|(name, value)| (name, input(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const THEIRS: &str = "\u{feff}{\r\n\t// Mine\r\n\t\"zeta\": 1.50,\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t\
    {\"hooks\": [{\"command\": \"my hook claude\"}]}\r\n\t\t]\r\n\t}\r\n}\r\n";

    fn edited(text: &str, edit: impl Fn(&JsonSettings) -> Result<()>) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let settings = JsonSettings::read(file.path().to_owned())?;
        edit(&settings)?;
        Ok(settings.into_file().1.unwrap())
    }

    fn install(settings: &JsonSettings) -> Result<()> {
        let entry = json!({"hooks": [{"command": "/bin/countersign hook claude"}]});
        settings.set_hooks(" hook claude", vec![("PreToolUse", entry.clone()), ("SessionEnd", entry)])?;
        settings.set_server(Some(json!({"args": ["mcp", "--beside-hooks-of", "claude"]})))
    }

    fn uninstall(settings: &JsonSettings) -> Result<()> {
        settings.set_hooks(" hook claude", Vec::new())?;
        settings.set_server(None)
    }

    #[test]
    fn installing_twice_and_uninstalling_leaves_the_file_as_it_was() {
        let installed = edited(&edited(THEIRS, install).unwrap(), install).unwrap();
        assert_eq!(installed.matches("countersign hook").count(), 2, "{installed}");
        assert_eq!(edited(&installed, uninstall).unwrap(), THEIRS);
    }

    #[test]
    fn another_server_of_the_same_name_is_neither_replaced_nor_removed() {
        let theirs = r#"{"mcpServers": {"countersign": {"command": "mine"}}}"#;
        assert!(edited(theirs, install).unwrap_err().to_string().contains("already has an MCP server"));
        assert_eq!(edited(theirs, uninstall).unwrap(), theirs);
    }

    #[test]
    fn a_file_of_another_shape_is_refused() {
        for text in ["[]", "{\"a\": 1", r#"{"hooks": []}"#, r#"{"hooks": {"PreToolUse": 1}}"#] {
            assert!(edited(text, install).unwrap_err().to_string().contains("nothing was changed"), "{text}");
        }
    }
}
