//! Looks through a shell line for Countersign's own paths, variables and program.

use super::scan::{Word, scan};
use super::{NAME, path_names_own, text_names_own};
use crate::Scope;
use crate::pattern::{any_alternative, expands_to};
use crate::shell::{MAX_LINE_BYTES, file_name, is_reader, listed};

const MAX_DEPTH: usize = 8;
const MAX_FOLDERS: usize = 32;
const MAX_VARIABLES: usize = 256;
/// How many bytes of paths and nested scripts one line may have examined.
const MAX_WORK: usize = 4 << 20;

const HARMLESS: &str = "import export check replay next-runs completions help --help -h --version -V";
/// After the program's name, these show that it is being run, whatever stands before it.
const DECISIONS: &str = "approve reject resume retry complete amend allow run run-due run-now plan clone routine pause \
    cancel review exec undo sign-in sign-out install uninstall hook gate mcp";
/// Words that are followed by a command.
const WRAPPERS: &str = "! { if then else elif while until do time coproc exec eval command builtin env sudo doas su \
    runuser nice ionice nohup setsid stdbuf timeout xargs parallel watch script unbuffer expect flock chroot strace \
    ltrace taskset chrt caffeinate busybox sh bash zsh dash ksh fish ssh tmux screen npx source . alias trap";
/// Wrappers whose own operands come before the command.
const WITH_OPERANDS: &str = "su runuser script flock chroot taskset ssh tmux screen";
/// Programs that may run text from their arguments or their input.
const INTERPRETERS: &str = "sh bash zsh dash ksh fish eval xargs parallel source at batch crontab python python3 node \
    perl ruby php awk expect";

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').filter(|(name, _)| !name.is_empty() && name.chars().all(is_name_character))
}

fn is_program(word: &Word) -> bool {
    any_alternative(&word.text, true, &mut |path| {
        let name = file_name(path).trim_start_matches(['!', '=']);
        let name = name.strip_suffix(".exe").unwrap_or(name);
        name.eq_ignore_ascii_case(NAME) || word.wild && expands_to(name, NAME)
    })
}

pub(crate) fn names_own(scope: &Scope, line: &str) -> bool {
    let search = || Search { scope, folders: vec![".".to_owned()], variables: Vec::new(), work: 0 };
    // A stray quote in a here-document would hide the commands after it.
    line.len() > MAX_LINE_BYTES
        || search().script(line, true, 0)
        || line.contains("<<") && search().script(line, false, 0)
}

struct Search<'a> {
    scope: &'a Scope,
    /// Every folder that a `cd` so far could have led to.
    folders: Vec<String>,
    variables: Vec<(String, String)>,
    work: usize,
}

impl Search<'_> {
    fn overspent(&mut self, bytes: usize) -> bool {
        self.work += bytes + 16;
        self.work > MAX_WORK || self.folders.len() > MAX_FOLDERS || self.variables.len() > MAX_VARIABLES
    }

    fn script(&mut self, script: &str, obey_quotes: bool, depth: usize) -> bool {
        if depth > MAX_DEPTH || self.overspent(script.len()) {
            return true;
        }
        let mut commands = scan(script, obey_quotes);
        let interprets = commands.iter().any(|words| {
            let plain = words.first().is_some_and(|program| is_reader(&program.text) || program.text == "git");
            !plain && words.iter().any(|word| listed(INTERPRETERS, file_name(&word.text)))
        });
        let is_mentioned = commands.iter().flatten().any(|word| !word.wild && is_program(word));
        commands.iter_mut().any(|words| {
            words.iter_mut().any(|word| self.word(word))
                || runs_program(words, is_mentioned)
                || self.nested(words, interprets, depth)
                || self.change_folder(words)
        })
    }

    /// Fills in the variables whose values are known, and checks the word as a path.
    fn word(&mut self, word: &mut Word) -> bool {
        let uses_variable = word.text.match_indices("COUNTERSIGN_").any(|(at, _)| {
            let before = word.text.get(..at).unwrap_or_default();
            before.ends_with('$') || before.trim_end_matches(['!', '#']).ends_with("${")
        });
        if uses_variable || self.substitute(&mut word.text) {
            return true;
        }
        if let Some((name, value)) = assignment(&word.text) {
            self.variables.push((name.to_owned(), value.to_owned()));
        }
        // Programs such as `find` expand quoted patterns themselves.
        let wild = word.wild || word.text.contains(".co") || word.text.contains("counter");
        let text = word.text.as_str();
        let too_many = text.len() < 512 && !text.contains(char::is_whitespace) || text.contains("sign");
        let mut names_own = |text: &str| {
            let attached = text.strip_prefix('-').map(|flag| flag.trim_start_matches(char::is_alphanumeric));
            let value = text.rsplit_once(['=', ':']).map(|(_, value)| value);
            [Some(text), attached, value].into_iter().flatten().any(|path| self.path(path, wild))
        };
        if text.len() > 4096 { names_own(text) } else { any_alternative(text, too_many, &mut names_own) }
    }

    /// True when the text grows past what is examined.
    fn substitute(&mut self, text: &mut String) -> bool {
        if !text.contains('$') {
            return false;
        }
        let mut pieces = text.split('$');
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let braced = piece.strip_prefix('{').and_then(|inside| inside.split_once('}'));
            let length = |text: &str| text.find(|next| !is_name_character(next)).unwrap_or(text.len());
            let (name, rest) = match braced {
                Some((inside, rest)) => (inside.split_at(length(inside)).0, rest),
                None => piece.split_at(length(piece)),
            };
            let known = self.variables.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str());
            result.push_str(known.unwrap_or(match name {
                "HOME" => "~",
                "PWD" => ".",
                "XDG_CONFIG_HOME" => "~/.config",
                "XDG_DATA_HOME" => "~/.local/share",
                _ => "$",
            }));
            result.push_str(rest);
            if result.len() > MAX_LINE_BYTES {
                return true;
            }
        }
        *text = result;
        self.overspent(text.len())
    }

    fn path(&mut self, path: &str, wild: bool) -> bool {
        if self.overspent((path.len() + 16) * self.folders.len() + self.folders.iter().map(String::len).sum::<usize>())
        {
            return true;
        }
        let names_own = |path: &str| path_names_own(self.scope, path, wild);
        // Whatever precedes a variable, its value may be any folder.
        let from_variable = path.rfind('$').and_then(|at| path.get(at..)).filter(|rest| !rest.contains('*'));
        text_names_own(self.scope, path)
            || from_variable.is_some_and(names_own)
            || if path.starts_with(['/', '~']) {
                names_own(path)
            } else {
                self.folders.iter().any(|folder| names_own(&[folder, "/", path].concat()))
            }
    }

    /// Arguments that may be scripts themselves, as after `sh -c`.
    fn nested(&mut self, words: &[Word], interprets: bool, depth: usize) -> bool {
        let program = words.first().map_or("", |word| file_name(&word.text));
        if is_reader(program) && !interprets {
            return false;
        }
        let is_script = |text: &str| text.contains([' ', '\t', '\n', ';', '|', '&', '(', '`', '\'', '"', '\\']);
        // The words of `echo countersign approve | sh` only become a command together.
        let printed = interprets
            && matches!(program, "echo" | "printf")
            && words.get(1..).is_some_and(|rest| runs_program(rest, false));
        printed
            || words.iter().filter(|word| is_script(&word.text)).any(|word| {
                // A commit message is prose; git runs text only from an alias or a setting.
                let is_prose = program == "git" && !interprets && words.iter().any(|word| word.text == "commit");
                let script = word.text.split_once('=').filter(|(name, _)| !is_script(name)).map(|(_, value)| value);
                script.is_some_and(|script| self.script(script, true, depth + 1))
                    || !is_prose && self.script(&word.text, true, depth + 1)
            })
    }

    /// True when there are more possible folders than are followed.
    fn change_folder(&mut self, words: &[Word]) -> bool {
        let mut words = words.iter().map(|word| word.text.as_str());
        let Some(mover) = words.find(|word| matches!(*word, "cd" | "pushd" | "-C")) else { return false };
        let Some(target) = words.find(|word| !word.starts_with('-')).or((mover == "cd").then_some("~")) else {
            return false;
        };
        // Either every `cd` so far succeeded, or this one starts from the workspace.
        let latest = self.folders.last().map(|folder| [folder, "/", target].concat());
        self.folders.push(target.to_owned());
        self.folders.extend(latest.filter(|_| !target.starts_with(['/', '~', '$']) && self.folders.len() > 2));
        self.overspent(0)
    }
}

/// Whether the command sets one of Countersign's variables or runs its program for more than a harmless subcommand.
fn runs_program(words: &[Word], is_mentioned: bool) -> bool {
    let words: Vec<&Word> = words.iter().filter(|word| !word.redirected).collect();
    let first = words.first().map_or("", |word| file_name(&word.text));
    if is_reader(first) && first != "printf" {
        return false;
    }
    let runs_package = first == "cargo" && words.get(1).is_some_and(|verb| listed("run r", &verb.text));
    let (mut expects_command, mut anywhere, mut after_flag) = (true, false, false);
    for (at, word) in words.iter().enumerate() {
        let text = word.text.as_str();
        let mut later = words.iter().skip(at + 1).take(2).map(|word| word.text.as_str());
        let next = later.clone().next().unwrap_or_default();
        let decides = later.find(|word| *word != "--").is_some_and(|word| listed(DECISIONS, word));
        // With no subcommand the program opens a conversation, in which plans are approved.
        let is_run_bare = matches!(next, "" | "--") && words.len() <= at + 2 && runs_package;
        let is_command = expects_command || anywhere || is_run_bare && !word.wild;
        let is_variable = text.starts_with("COUNTERSIGN_") && (first != "git" || text.contains('='));
        let could_be_program = is_program(word) || is_command && is_mentioned && file_name(text).starts_with('$');
        let is_assignment = assignment(text).is_some();
        if is_variable
            || could_be_program && !is_assignment && (is_command && !listed(HARMLESS, next) || decides && !word.wild)
        {
            return true;
        }
        let name = file_name(text);
        if matches!(text, "-exec" | "-execdir" | "-ok" | "-okdir" | "exec") || expects_command && listed(WRAPPERS, name)
        {
            expects_command = true;
            anywhere |= listed(WITH_OPERANDS, name);
        } else if !(after_flag
            || is_assignment
            || text.starts_with(|first: char| first == '-' || first.is_ascii_digit()))
        {
            expects_command = false;
        }
        after_flag = text.starts_with('-');
    }
    false
}
