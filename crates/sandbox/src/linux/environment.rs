//! The variables that a command gets.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::places::SandboxFolders;
use super::{credentials, toolchains};
use crate::Options;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "PATH", "LANG", "LANGUAGE", "TZ", "TZDIR", "USER", "LOGNAME", "CI", "NO_COLOR", "SOURCE_DATE_EPOCH", "LOCALE_ARCHIVE",
    "CC", "CXX", "AR", "LD", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH",
    "PKG_CONFIG_PATH", "MAKEFLAGS", "GOPATH", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GONOSUMDB", "GOSUMDB", "GOTOOLCHAIN", "GOOS",
    "GOARCH", "NODE_ENV", "NODE_OPTIONS", "NODE_PATH", "GRADLE_USER_HOME", "GEM_PATH", "RBENV_VERSION", "CLASSPATH",
    "CONDA_DEFAULT_ENV", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL",
    "npm_config_registry", "NPM_CONFIG_REGISTRY",
];

const PREFIXES: &[&str] = &["LC_", "CARGO_", "RUST", "PYTHON", "PYENV_", "PIP_", "UV_", "COREPACK_", "CMAKE_", "CGO_"];

/// No one is there to type, and git must not write its index only to refresh it.
#[rustfmt::skip]
const FIXED: &[(&str, &str)] = &[
    ("TERM", "dumb"), ("PAGER", "cat"), ("GIT_PAGER", "cat"), ("GIT_TERMINAL_PROMPT", "0"), ("GIT_OPTIONAL_LOCKS", "0"),
    ("TMPDIR", "/tmp"),
];

/// These would make a line mean something other than what the gate read.
const SHELL_VARIABLES: &[&str] = &["BASH_ENV", "BASHOPTS", "SHELLOPTS", "CDPATH", "GLOBIGNORE", "ENV"];

pub(super) type Variables = BTreeMap<String, OsString>;

pub(super) fn variables(options: &Options, places: &SandboxFolders, reaches_hosts: bool) -> Variables {
    let mut variables = Variables::from([("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into())]);
    variables.extend(FIXED.iter().map(|(name, value)| ((*name).to_owned(), value.into())));
    for (name, value) in &options.environment {
        let is_asked = options.variables.contains(name) || reaches_hosts && options.network_variables.contains(name);
        let is_harmless = || is_known(name) && !credentials::is_secret_name(name) && !credentials::are_in(value);
        let is_hidden = options.hidden_variables.contains(name) || SHELL_VARIABLES.contains(&name.as_str());
        if !is_hidden && (is_asked || is_harmless()) {
            variables.insert(name.clone(), value.into());
        }
    }
    variables.insert("HOME".into(), places.home.clone().into());
    variables
}

fn is_known(name: &str) -> bool {
    [NAMES, toolchains::PROGRAM_VARIABLES, toolchains::CACHE_VARIABLES].iter().any(|names| names.contains(&name))
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
