//! The number or name in front of a step: `2.1`, `T019a`, `Step 3:`, `Phase A —`, `第一步`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// A bare number or letter, or one after a word that is not known.
    Number,
    /// A tracker's id, such as `T001`.
    Ticket,
    Step,
    /// A group of steps.
    Phase,
    /// Something numbered that is not work, such as an option.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label<'a> {
    pub(crate) unit: Unit,
    pub(crate) id: &'a str,
    /// The text after the label. A word that is not known stays in it.
    pub(crate) rest: &'a str,
}

const UNITS: [(Unit, &str); 3] = [
    (
        Unit::Step,
        "step task block bloc bloque bloco étape etape tâche paso tarea passo tarefa schritt aufgabe stap steg krok zadanie \
         шаг задача крок bước adım langkah 步骤 步驟 步 任务 任務 ステップ タスク 手順 작업 태스크",
    ),
    (
        Unit::Phase,
        "phase stage milestone part sprint wave slice workstream iteration week day pr commit etapa fase faza etap jalon lot \
         meilenstein teil этап фаза 阶段 階段 里程碑 フェーズ 段階 단계",
    ),
    (
        Unit::Other,
        "option alternative approach scenario example case test decision question q risk figure table version v chapter \
         appendix requirement ac sc fr nfr uc adr",
    ),
];

/// Words that number a group of work which, unlike a phase, has no place in an order.
const GROUPS: &str = "theme track area group topic stream epic category thème tema thema";

const SEPARATORS: [char; 12] = ['.', ':', ')', ']', '-', '–', '—', '·', '：', '、', '．', '）'];

pub(crate) fn unit_named(word: &str) -> Option<Unit> {
    let word = word.to_lowercase();
    UNITS.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|(unit, _)| *unit)
}

fn is_group(word: &str) -> bool {
    let word = word.to_lowercase();
    GROUPS.split(' ').any(|known| known == word)
}

/// Whether the text opens with a label such as `Theme 2:`.
pub(crate) fn names_a_group(text: &str) -> bool {
    text.trim_start_matches('*').split(' ').next().is_some_and(is_group) && label(text).is_some()
}

/// Text without the emphasis that opens it.
pub(crate) fn unemphasised(text: &str) -> String {
    for mark in ["**", "__"] {
        if let Some((inside, after)) = text.strip_prefix(mark).and_then(|text| text.split_once(mark))
            && (mark == "**" || inside.contains(' '))
        {
            return format!("{inside}{after}");
        }
    }
    text.to_owned()
}

pub(crate) fn label(text: &str) -> Option<Label<'_>> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"`(\"'.$<~".contains(c));
    let Some((id, after)) = number(text) else { return worded(text) };
    if let Some(rest) = after.strip_prefix("단계") {
        return Some(Label { unit: Unit::Phase, id, rest: trim_separators(rest) });
    }
    let rest = trim_separators(after);
    let is_set_off = has_separator(after) || (id.contains('.') && after.starts_with(' '));
    is_set_off
        .then(|| worded(rest).filter(|inner| matches!(inner.unit, Unit::Step | Unit::Phase)))
        .map(|inner| inner.unwrap_or(Label { unit: Unit::Number, id, rest }))
}

fn worded(text: &str) -> Option<Label<'_>> {
    if let Some(counted) = text.strip_prefix('第') {
        let (id, after) = split_while(counted.trim_start(), |c| c.is_ascii_digit() || is_han_digit(c));
        let names = [("步", Unit::Step), ("阶段", Unit::Phase), ("階段", Unit::Phase), ("段階", Unit::Phase)];
        let (rest, unit) =
            names.iter().find_map(|(name, unit)| Some((after.trim_start().strip_prefix(name)?, *unit)))?;
        return (!id.is_empty()).then(|| Label { unit, id, rest: trim_separators(rest) });
    }
    let (word, after_word) = split_while(text, |c| c.is_alphabetic() && !is_han_digit(c));
    if word.is_empty() || word.len() > 24 {
        return None;
    }
    let is_capitals = word.len() <= 5 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    if is_capitals && word.len() == 1 && (after_word.starts_with(". ") || after_word.starts_with(") ")) {
        return Some(Label { unit: Unit::Number, id: word, rest: trim_separators(after_word) });
    }
    let known = unit_named(word);
    let numbered = after_word.trim_start_matches([' ', '#', '-', '\u{A0}']);
    let (id, after) = number(numbered).or_else(|| letters(numbered).filter(|_| known.is_some() || is_group(word)))?;
    if is_capitals && !after_word.starts_with(' ') {
        let is_ticket = matches!(word, "T" | "TASK");
        let id = text.strip_suffix(after)?;
        let unit = if is_ticket { Unit::Ticket } else { known.unwrap_or(Unit::Number) };
        return (is_ticket || has_separator(after)).then(|| Label { unit, id, rest: trim_separators(after) });
    }
    match known {
        Some(unit) => Some(Label { unit, id, rest: trim_separators(after) }),
        None => has_separator(after).then_some(Label { unit: Unit::Number, id, rest: text }),
    }
}

/// `2`, `2.1.3`, `1-2` or `019a`, but no year.
fn number(text: &str) -> Option<(&str, &str)> {
    let (digits, mut rest) = split_while(text, |c| c.is_ascii_digit());
    if !(1..=3).contains(&digits.len()) {
        return None;
    }
    while let Some(next) = rest.strip_prefix(['.', '-']).filter(|next| next.starts_with(|c: char| c.is_ascii_digit())) {
        rest = split_while(next, |c| c.is_ascii_digit()).1;
    }
    let (suffix, after) = split_while(rest, |c| c.is_ascii_alphabetic());
    let id = text.strip_suffix(after)?;
    (suffix.len() <= 1 && id.len() <= 24).then_some((id, after))
}

/// `A`, `B2`, `IV` or `三`.
fn letters(text: &str) -> Option<(&str, &str)> {
    let (id, after) = split_while(text, |c| c.is_ascii_alphanumeric() || is_han_digit(c));
    let is_letter = id
        .strip_prefix(|c: char| c.is_ascii_uppercase())
        .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    let is_numeral = !id.is_empty() && id.chars().all(|c| "IVX".contains(c) || is_han_digit(c));
    (id.len() <= 9 && (is_letter || is_numeral)).then_some((id, after))
}

fn is_han_digit(c: char) -> bool {
    "一二三四五六七八九十".contains(c)
}

fn split_while(text: &str, holds: impl Fn(char) -> bool) -> (&str, &str) {
    text.find(|c| !holds(c)).and_then(|end| text.split_at_checked(end)).unwrap_or((text, ""))
}

fn has_separator(after: &str) -> bool {
    let spaced = after.trim_start_matches(['*', ' ']);
    spaced
        .strip_prefix(SEPARATORS)
        .is_some_and(|rest| !spaced.starts_with(['-', '.']) || rest.starts_with([' ', '*']) || !rest.is_ascii())
}

fn trim_separators(after: &str) -> &str {
    let spaced = after.trim_start();
    // A dot or dash that touches the next word is part of it: `.env`, `--force`.
    let touches = after.starts_with(' ')
        && spaced.starts_with(['.', '-'])
        && !spaced.trim_start_matches(['.', '-']).starts_with(' ');
    if touches { spaced } else { spaced.trim_start_matches(SEPARATORS).trim_start() }
}
