//! The card's phrases as plain templates, which the web review sends to the component.

use countersign_core::review::{Phrasebook, PluralForms, Template, Templates};
use fluent_bundle::FluentValue;
use fluent_syntax::ast::{Expression, InlineExpression, PatternElement};

use crate::{Bundle, VARIABLE_PREFIX, arguments, bundle, choose, format};

const MAX_VALUES: usize = 10;
/// What a number is written as, until its position is filled in.
const COUNT_SLOT: &str = "{count}";

/// In the language that [`crate::Translations::new`] would choose. English needs none.
pub fn templates(preferred: &[impl AsRef<str>]) -> Templates {
    let mut bundle = bundle(choose(preferred));
    bundle.set_formatter(Some(|value, _| matches!(value, FluentValue::Number(_)).then(|| COUNT_SLOT.to_owned())));
    Templates(Phrasebook::english().iter().filter_map(|(key, _)| template(&bundle, key)).collect())
}

fn template(bundle: &Bundle, key: &str) -> Option<Template> {
    let text = format(bundle, key, &arguments((0..MAX_VALUES).map(|position| slot(position).into())))?;
    let plural = selector_position(bundle, key).and_then(|position| plural_forms(bundle, key, position));
    Some(Template { key: key.to_owned(), text, plural })
}

fn plural_forms(bundle: &Bundle, key: &str, position: usize) -> Option<PluralForms> {
    let mut plural = PluralForms { position, forms: Vec::new(), form_by_count: Vec::new() };
    for count in 0..PluralForms::COUNTS {
        let values = (0..MAX_VALUES).map(|at| if at == position { count.into() } else { slot(at).into() });
        let form = format(bundle, key, &arguments(values))?.replace(COUNT_SLOT, &slot(position));
        if !plural.forms.contains(&form) {
            plural.forms.push(form.clone());
        }
        plural.form_by_count.push(plural.forms.iter().position(|known| *known == form)?);
    }
    Some(plural)
}

/// The position of the value that selects the message's form, if it has several.
fn selector_position(bundle: &Bundle, key: &str) -> Option<usize> {
    let selector = bundle.get_message(key)?.value()?.elements.iter().find_map(|element| match element {
        PatternElement::Placeable { expression: Expression::Select { selector, .. } } => Some(selector),
        _ => None,
    })?;
    let variable = match selector {
        InlineExpression::FunctionReference { arguments, .. } => arguments.positional.first()?,
        other => other,
    };
    let InlineExpression::VariableReference { id } = variable else { return None };
    id.name.strip_prefix(VARIABLE_PREFIX)?.parse().ok()
}

fn slot(position: usize) -> String {
    format!("{{{position}}}")
}
