//! git's subcommands that inspect, each with its flags in the notation of [`super::flags`].

use super::flags::Flags;

/// What a subcommand's operands are.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// Revisions and paths.
    Names,
    PatternThenNames,
    /// Patterns for the names of references.
    Text,
    /// Patterns after a listing flag; without one, something to create.
    TextWhenListing,
    /// A second one would be stored.
    OneReference,
    ConfigKey,
    Nothing,
}

const DIFF: &str = "-abpRrstuwWzD U? M? C? B? S' G' I' patch no-patch raw stat? stat-width= stat-count= numstat \
    shortstat dirstat? summary compact-summary patch-with-stat name-only name-status unified? color? no-color \
    color-words? color-moved? word-diff? word-diff-regex= diff-filter= diff-algorithm= minimal patience histogram \
    check full-index binary abbrev? no-abbrev find-renames? find-copies? find-copies-harder no-renames relative? text \
    ignore-space-at-eol ignore-cr-at-eol ignore-space-change ignore-all-space ignore-blank-lines ignore-submodules? \
    submodule? function-context inter-hunk-context= exit-code quiet no-ext-diff no-textconv no-prefix src-prefix= \
    dst-prefix= pickaxe-all pickaxe-regex cached staged merge-base cc no-commit-id root output> ext-diff& textconv& \
    no-index+";

const WALK: &str = "-0123456789EFPigmc n= max-count= skip= since= after= until= before= author' committer' grep' \
    all-match invert-grep regexp-ignore-case extended-regexp fixed-strings perl-regexp merges no-merges min-parents? \
    max-parents? first-parent not all branches? tags? remotes? glob= exclude= reflog walk-reflogs cherry cherry-pick \
    cherry-mark left-right left-only right-only boundary merge full-history simplify-merges simplify-by-decoration \
    ancestry-path? date-order author-date-order topo-order reverse no-walk? pretty? format? oneline abbrev-commit \
    no-abbrev-commit date= relative-date parents children graph decorate? no-decorate source follow notes? no-notes \
    mailmap use-mailmap diff-merges= full-diff count objects timestamp no-show-signature L@ show-signature& stdin+";

const REFERENCES: &str = "-i contains^ no-contains^ merged^ no-merged^ points-at^ sort= format' color? no-color \
    column? no-column ignore-case omit-empty";

const CONFIG: &str = "-z local null name-only show-origin show-scope bool int type= default= all regexp show-names";

#[rustfmt::skip]
pub(super) fn lookup(subcommand: &str) -> Option<(Operands, Flags)> {
    use Operands::*;
    Some(match subcommand {
        "log" | "show" | "whatchanged" | "rev-list" | "diff-tree" | "range-diff" | "stash list" | "reflog"
        | "reflog show" | "reflog list" | "reflog exists" => (Names, &[WALK, DIFF]),
        "diff" | "diff-index" | "diff-files" | "stash show" => (Names, &[DIFF]),
        "shortlog" => (Names, &["-nsec numbered summary email group=", WALK]),
        "status" => (Names, &["-sbvz u? short branch long verbose porcelain? untracked-files? ignored? show-stash \
            ignore-submodules? ahead-behind no-ahead-behind renames no-renames column? no-column"]),
        "blame" | "annotate" => (Names, &["-bcefklnpstw L' M? C? porcelain line-porcelain incremental root show-name \
            show-number show-email show-stats date= since= abbrev? first-parent reverse ignore-rev= contents< \
            ignore-revs-file< color-lines color-by-age"]),
        "grep" => (PatternThenNames, &["-acEFGhHiIlLnopPqrvwWz0123456789 e: f; A= B= C= m= after-context= \
            before-context= context= max-count= max-depth= cached text count extended-regexp fixed-strings \
            basic-regexp perl-regexp ignore-case files-with-matches files-without-match name-only line-number column \
            only-matching show-function function-context quiet invert-match word-regexp null full-name heading break \
            color? no-color all-match and or not recurse-submodules O& open-files-in-pager& no-index+ untracked+"]),
        "ls-files" => (Names, &["-cdfikmostuvz x= X< cached deleted modified others ignored stage unmerged killed \
            directory no-empty-directory eol exclude= exclude-from< exclude-standard error-unmatch full-name \
            recurse-submodules abbrev? deduplicate format'"]),
        "ls-tree" => (Names, &["-dlrtz long name-only name-status object-only full-name full-tree abbrev? format'"]),
        "cat-file" => (Names, &["-epst batch+ textconv& filters&"]),
        "rev-parse" => (Names, &["-q verify quiet short? abbrev-ref? symbolic symbolic-full-name all branches? tags? \
            remotes? show-toplevel show-prefix show-cdup git-dir git-common-dir absolute-git-dir git-path= \
            path-format? is-inside-work-tree is-inside-git-dir is-bare-repository is-shallow-repository \
            show-superproject-working-tree show-object-format?"]),
        "describe" => (Names, &["all tags contains always long exact-match first-parent abbrev? dirty? candidates= \
            match= exclude="]),
        "merge-base" => (Names, &["-a all is-ancestor fork-point octopus independent"]),
        "name-rev" => (Names, &["name-only tags all always no-undefined refs= exclude="]),
        "cherry" => (Names, &["-v abbrev?"]),
        "check-ignore" => (Names, &["-nqvz verbose quiet non-matching no-index"]),
        "check-attr" => (Names, &["-az all cached"]),
        "hash-object" => (Names, &["t= stdin no-filters w>"]),
        "fsck" => (Names, &["full strict unreachable dangling no-dangling connectivity-only no-progress lost-found>"]),
        "notes list" | "notes show" => (Names, &[]),
        "submodule status" => (Names, &["cached recursive"]),
        "show-branch" => (Text, &["-ar all remotes current list more? topo-order date-order sha1-name"]),
        "show-ref" => (Text, &["-dq s? head heads branches tags verify exists dereference hash? abbrev? quiet"]),
        "for-each-ref" => (Text, &["count= exclude=", REFERENCES]),
        "check-ref-format" => (Text, &["branch normalize allow-onelevel"]),
        "remote get-url" => (Text, &["push all"]),
        "remote show" => (TextWhenListing, &["n^"]),
        "branch" => (TextWhenListing, &["-arv l^ list^ all remotes verbose show-current abbrev? no-abbrev", REFERENCES]),
        "tag" => (TextWhenListing, &["-0123456789 l^ n^ list^", REFERENCES]),
        "symbolic-ref" => (OneReference, &["-q quiet short"]),
        "config" => (ConfigKey, &["l^ list^ get^ get-all^ get-regexp^ f+ file+ blob+ global+ system+", CONFIG]),
        "config get" | "config list" => (Text, &[CONFIG]),
        "remote" => (Nothing, &["-v verbose"]),
        "worktree list" => (Nothing, &["-vz verbose porcelain"]),
        "count-objects" => (Nothing, &["-vH verbose human-readable"]),
        "version" | "--version" | "notes" | "submodule" | "sparse-checkout list" => (Nothing, &[]),
        _ => return None,
    })
}
