//! A call, read against its tool.

use std::cell::OnceCell;

use serde_json::Value;
use url::Url;

use super::{Reason, Refusal, explain};
use crate::plan::web_address;
use crate::text::shorten;
use crate::{Call, Catalogue, Effect, Role, Tool};

pub(crate) struct Attempt<'a> {
    pub(crate) call: &'a Call,
    pub(crate) tool: &'a Tool,
    /// The host saw that this call is destructive, whatever its tool is.
    pub(crate) raised: bool,
    pub(crate) effect: Effect,
    page: OnceCell<Option<Url>>,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(call: &'a Call, tools: &'a Catalogue) -> Result<Self, Refusal> {
        call.check_size().map_err(|why| explain::unreadable(&why))?;
        let tool = tools.get(&call.tool).ok_or_else(|| {
            let message = format!("There is no tool {:?}. The tools are: {}.", shorten(&call.tool, 80), tools.names());
            Refusal::new(Reason::UnknownTool, message)
        })?;
        let malformed =
            |key: &str, expected: &str| Refusal::new(Reason::Malformed, format!("context.{key} must be {expected}."));
        let mut observed = Effect::Read;
        for (key, value) in call.context.iter().filter(|(_, value)| !value.is_null()) {
            match (key.as_str(), value.as_str()) {
                ("effect", Some("read")) => {}
                ("effect", Some("write")) => observed = Effect::Write,
                ("effect", Some("destructive")) => observed = Effect::Destructive,
                ("effect", _) => return Err(malformed(key, "\"read\", \"write\" or \"destructive\"")),
                ("url" | "link" | "control" | "role", None) => return Err(malformed(key, "text")),
                _ => {}
            }
        }
        let raised = observed == Effect::Destructive;
        Ok(Self { call, tool, raised, effect: tool.effect.max(observed), page: OnceCell::new() })
    }

    pub(crate) fn is_destructive(&self) -> bool {
        self.effect == Effect::Destructive
    }

    /// `context.url`, if it is there and is a web address.
    pub(crate) fn page(&self) -> Option<&Url> {
        self.page.get_or_init(|| web_address(self.call.context_text("url")?)).as_ref()
    }

    /// `context.link`, if following it would open a web page. Other links, such as `mailto:`, lead to no site.
    pub(crate) fn web_link(&self) -> Option<&'a str> {
        let on_the_web = |link: &&str| Url::parse(link).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        self.call.context_text("link").filter(on_the_web)
    }

    /// The arguments that say what is acted on: those that are neither null nor free.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let tool = self.tool;
        self.call.args.iter().filter(move |(name, value)| !value.is_null() && !tool.is_free(name))
    }

    /// Each single value of the arguments that have a role.
    pub(crate) fn with_roles(&self) -> impl Iterator<Item = (Role, &'a Value)> {
        let (tool, call) = (self.tool, self.call);
        tool.roles.iter().flat_map(move |(name, role)| {
            let given = call.args.get(name).filter(|value| !value.is_null());
            given.into_iter().flat_map(move |value| tool.targets(name, value)).map(move |value| (*role, value))
        })
    }

    /// The command line, when the call is that and nothing else.
    pub(crate) fn bare_command(&self) -> Option<&'a str> {
        let argument = self.tool.argument_with(Role::Shell)?;
        let line = self.call.args.get(argument)?.as_str()?;
        self.targets().all(|(name, _)| name == argument).then(|| line.trim())
    }
}
