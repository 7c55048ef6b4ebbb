//! What a heading says that its section is for, in the languages that plans are written in.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Unknown,
    Goal,
    /// Describes the plan, and stands in for a missing goal.
    Overview,
    Scope,
    OutOfScope,
    Risks,
    Questions,
    /// Says outright that it lists the steps.
    Steps,
    /// Describes the work, and may list the steps.
    Work,
    Files,
    Progress,
    Criteria,
    Testing,
    /// Reference material and history.
    Notes,
    /// Belongs in a README or a manual.
    Manual,
}

const HEADINGS: [(Role, &str); 14] = [
    (
        Role::Goal,
        "goal|objective|functional objective|purpose|aim|vision|objectif|but|objetivo|obiettivo|ziel|ziele|doel|cel|цель|цели|\
         mục tiêu|目标|目標|目的|ゴール|목표|목적",
    ),
    (
        Role::Overview,
        "overview|summary|problem|context|background|motivation|tl;dr|résumé|contexte|problème|resumen|resumo|visão geral|\
         contexto|problema|überblick|übersicht|kontext|обзор|контекст|概要|概述|背景|개요|배경",
    ),
    (Role::Scope, "scope|in scope|périmètre|portée|alcance|escopo|umfang|范围|範囲|スコープ|범위"),
    (
        Role::OutOfScope,
        "out of scope|non goal|not in scope|what we're not doing|not doing|hors scope|hors périmètre|fuera de alcance|\
         fuera del alcance|fora de escopo|fora do escopo|nicht ziele|nicht im scope|非目标|范围外|対象外|スコープ外|やらない|\
         やらないこと|비목표|범위 외|범위 밖",
    ),
    (Role::Risks, "risk|risque|riesgo|risco|rischi|risiko|risiken|риски|rủi ro|风险|風險|リスク|위험|리스크"),
    (
        Role::Questions,
        "open question|question|unresolved question|questions ouvertes|preguntas abiertas|perguntas em aberto|\
         questões em aberto|offene fragen|открытые вопросы|待确认|开放问题|未決事項|未解決|미결",
    ),
    (
        Role::Steps,
        "step|task|todo|to do|building block|implementation|implementation plan|implementation order|execution plan|\
         execution order|order of work|plan of work|work plan|work item|work breakdown|action item|action plan|milestone|phase|\
         étape|tâche|implémentation|mise en œuvre|paso|tarea|fase|implementación|passo|tarefa|etapa|implementação|passi|\
         implementazione|schritte|aufgaben|umsetzung|umsetzungsschritte|implementierung|stappen|kroki|zadania|шаги|задачи|\
         этапы|реализация|план реализации|các bước|步骤|步驟|任务|任務|实施|实现|實作|手順|タスク|ステップ|実装|단계|작업|구현",
    ),
    (
        Role::Work,
        "plan|approach|change|solution|fix|fixes|work|design|proposal|strategy|deliverable|checklist|roadmap|next step|\
         implementation strategy|implementation detail|execution|rollout|approche|modification|changement|plano|cambio|solución|\
         mudança|alterações|solução|piano|änderungen|vorgehen|lösung|план|изменения|решение|kế hoạch|计划|計劃|方案|改动|修改|\
         計画|プラン|変更|方針|修正|작업 계획|계획|변경|수정",
    ),
    (Role::Files, "file|files changed|fichier|archivo|arquivo|dateien|файлы|文件|ファイル|変更ファイル|파일"),
    (Role::Progress, "progress|status|implementation status|avancement|progreso|progresso|fortschritt|进度|進捗|진행"),
    (
        Role::Criteria,
        "verification|verify|validation|acceptance|criteria|success|definition of done|done when|expected outcome|\
         expected result|end result|quality gate|vérification|critère|verificación|validación|criterio|verificação|validação|\
         critério|verifica|verifikation|verifizierung|akzeptanzkriterien|erfolgskriterien|abnahme|проверка|критерии|验收|验证|\
         驗收|驗證|成功标准|完成标准|検証|完了条件|受け入れ|成功基準|確認|검증|완료 조건|완료 기준|성공 기준",
    ),
    (Role::Testing, "test|testing|test plan|qa|prueba|teste|тестирование|测试|測試|テスト|테스트"),
    (
        Role::Notes,
        "note|implementation note|decision|log|progress log|changelog|history|reference|appendix|assumption|constraint|\
         prerequisite|requirement|dependencies|task dependencies|task dependency|phase dependencies|alternative|option|\
         surprise|outcome|retrospective|rollback|future|follow up|current state|root cause|edge case|example|rejection|\
         steps to reproduce|reproduction|table of contents|contents|breaking change|resolved|décision|nota|referencia|\
         referência|hinweise|entscheidungen|заметки|备注|参考|注意|备选|現状|现状|메모|참고",
    ),
    (
        Role::Manual,
        "installation|install|installing|usage|license|licence|contributing|getting started|quick start|quickstart|\
         author|credit|acknowledgement|acknowledgment|faq|unreleased|ingredient|instalación|instalação|uso|licencia|licença|\
         utilisation|lizenz|установка|安装|许可证|インストール|使い方|ライセンス|설치",
    ),
];

const PLAN_WORDS: &str = "plan|execplan|task|todo|to do|step|checklist|roadmap|plano|piano|tâche|tarea|tarefa|aufgaben|\
    umsetzungsplan|план|kế hoạch|计划|計劃|方案|任务|計画|プラン|タスク|계획";

const NOTHING: &str = "none|no|n a|na|nil|nothing|no open question|no question|no blocking question|all resolved|resolved|\
    aucun|aucune|néant|ninguna|ninguno|nenhuma|nenhum|keine|нет|无|なし|特になし|없음";

/// Lower-case words with one space between them.
pub(crate) fn words(text: &str) -> String {
    let lower = text.to_lowercase().replace('’', "'");
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != ';');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Chinese, Japanese and Korean put no space before an ending.
fn is_unspaced(term: &str) -> bool {
    term.starts_with(|c| c >= '\u{2E80}')
}

fn opens_with(words: &str, term: &str) -> bool {
    words.strip_prefix(term).is_some_and(|rest| {
        let rest = rest.strip_prefix('s').unwrap_or(rest);
        rest.is_empty() || rest.starts_with(' ') || is_unspaced(term)
    })
}

static ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
    let mut roles = HashMap::new();
    for (role, terms) in HEADINGS {
        for term in terms.split('|') {
            roles.insert(term, role);
        }
    }
    roles
});

fn role_of_term(term: &str) -> Option<Role> {
    ROLES.get(term).or_else(|| ROLES.get(term.strip_suffix('s')?)).copied()
}

/// A term counts when it opens a heading, or closes a short one, as in "Frontend changes".
pub(crate) fn role(heading: &str) -> Role {
    let (main, _) = heading.split_once(['(', '（']).unwrap_or((heading, ""));
    if main.len() > 120 {
        return Role::Unknown;
    }
    let said = words(main);
    let length = said.split(' ').count();
    let cuts = || (0..=said.len()).filter_map(|at| said.split_at_checked(at));
    let openings = cuts().rev().filter(|(term, after)| after.is_empty() || after.starts_with(' ') || is_unspaced(term));
    let closings = cuts().filter(|(before, term)| length <= 3 && (before.ends_with(' ') || is_unspaced(term)));
    let role = match (openings.map(|it| it.0).find_map(role_of_term), closings.map(|it| it.1).find_map(role_of_term)) {
        (Some(Role::Steps | Role::Work), Some(last @ (Role::Notes | Role::Risks | Role::Criteria))) => last,
        (Some(Role::Manual), _) if length > 2 => Role::Unknown,
        (Some(Role::Notes), Some(Role::Risks)) => Role::Risks,
        (Some(role), _) => role,
        (None, Some(Role::Manual)) | (None, None) => Role::Unknown,
        (None, Some(role)) => role,
    };
    let is_settled = || words(heading).split(' ').any(|word| matches!(word, "resolved" | "answered" | "closed"));
    if role == Role::Questions && is_settled() { Role::Notes } else { role }
}

/// Whether a title or an opening sentence calls the text a plan.
pub(crate) fn names_a_plan(text: &str) -> bool {
    let said = words(text);
    let has = |term| {
        said.match_indices(term).any(|(at, _)| {
            let (before, from) = said.split_at_checked(at).unwrap_or_default();
            (before.is_empty() || before.ends_with(' ') || is_unspaced(term)) && opens_with(from, term)
        })
    };
    PLAN_WORDS.split('|').any(has)
}

/// Whether this is a way to write "none".
pub(crate) fn says_nothing(text: &str) -> bool {
    let first_clause = text.split(['.', ',', ';', ':', '—', '–', '。']).next().unwrap_or_default();
    let said = words(first_clause);
    let is_whole = |term: &str| said.strip_prefix(term).is_some_and(|rest| matches!(rest, "" | "s"));
    let opens = |term: &str| term != "no" && opens_with(&said, term) && said.split(' ').count() <= 6;
    words(text).is_empty() || (!text.contains('?') && NOTHING.split('|').any(|term| is_whole(term) || opens(term)))
}
