//! The user's compilers, interpreters and package caches, outside the system's folders.

use std::path::{Path, PathBuf};

use super::disk;
use super::places::SandboxFolders;
use crate::Options;

/// Under the home folder.
#[rustfmt::skip]
const PROGRAMS: &[&str] = &[
    ".rustup", ".pyenv", ".nvm", ".volta", ".fnm", ".nodenv", ".bun/bin", ".deno/bin", ".rbenv", ".rvm", ".asdf",
    ".sdkman/candidates", ".jdks", ".ghcup", ".opam", ".elan", ".goenv", ".dotnet/tools", "go/bin", "sdk/go", "miniconda3",
    "anaconda3", "miniforge3", "mambaforge", "micromamba", ".conda/envs", ".pixi/bin", ".pixi/envs", ".nix-profile",
    ".local/bin", ".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/uv/python", ".local/share/uv/tools",
    ".local/share/mise/installs", ".local/share/fnm", ".local/share/gem", ".gem/ruby", ".cache/ms-playwright",
    ".tool-versions",
];

/// Under the home folder. Tools write to these even when they download nothing.
#[rustfmt::skip]
const CACHES: &[&str] = &[
    ".npm/_cacache", ".cache/pip", ".cache/uv", ".cache/pypoetry", ".cache/yarn", ".cache/node/corepack", ".cache/deno",
    ".cache/go-build", ".cache/pre-commit", ".yarn/berry/cache", ".local/share/pnpm", ".local/share/virtualenvs",
    ".bun/install/cache", "go/pkg", ".m2/repository", ".m2/wrapper", ".gradle/caches", ".gradle/wrapper", ".nuget/packages",
];

/// Under the home folder. Commands get a copy with any credentials masked.
const SETTINGS: &[&str] = &[".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml", ".config/mise/config.toml"];

/// Variables that name programs, or certificates.
#[rustfmt::skip]
pub(super) const PROGRAM_VARIABLES: &[&str] = &[
    "RUSTUP_HOME", "PYENV_ROOT", "NVM_DIR", "VOLTA_HOME", "FNM_DIR", "RBENV_ROOT", "ASDF_DIR", "ASDF_DATA_DIR", "GOROOT",
    "JAVA_HOME", "DOTNET_ROOT", "ANDROID_HOME", "CONDA_PREFIX", "GEM_HOME", "PLAYWRIGHT_BROWSERS_PATH", "SSL_CERT_FILE",
    "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
    "PIP_CERT", "CARGO_HTTP_CAINFO",
];

/// Variables that name a folder that tools write to.
#[rustfmt::skip]
pub(super) const CACHE_VARIABLES: &[&str] = &[
    "VIRTUAL_ENV", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "GOMODCACHE", "GOCACHE", "PIP_CACHE_DIR", "UV_CACHE_DIR",
    "UV_PROJECT_ENVIRONMENT", "PNPM_HOME", "npm_config_cache",
];

/// With one of these beside it, a `bin` folder is part of a virtual environment, conda, Homebrew, Go or a JDK.
const INSTALLATION_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta", "Cellar", "pkg/tool", "lib/jvm.cfg"];

/// What the programs in a `bin` folder look for beside it.
const BESIDE_PROGRAMS: &[&str] = &["lib", "lib64", "libexec", "include"];

/// By the names that the user's variables give them. Some may not exist.
pub(super) struct Toolchains {
    pub(super) programs: Vec<PathBuf>,
    pub(super) caches: Vec<PathBuf>,
    pub(super) settings: Vec<PathBuf>,
    /// These may lie inside a folder that is shown.
    pub(super) credentials: Vec<PathBuf>,
}

impl Toolchains {
    pub(super) fn find(options: &Options, places: &SandboxFolders) -> Self {
        let named =
            |name: &str| options.variable(name).map(Path::new).filter(|path| path.is_absolute()).map(disk::normalise);
        let at_home = |paths: &[&str]| paths.iter().map(|path| places.home.join(path)).collect::<Vec<_>>();
        let cargo = named("CARGO_HOME").unwrap_or_else(|| places.home.join(".cargo"));

        let mut programs = at_home(PROGRAMS);
        programs.push(cargo.join("bin"));
        programs.extend(PROGRAM_VARIABLES.iter().filter_map(|name| named(name)));
        let on_path = options.variable("PATH").unwrap_or_default().split(':').map(Path::new);
        for folder in on_path.filter(|folder| folder.is_absolute()).map(disk::normalise) {
            programs.extend(needed_beside(&folder, places));
            programs.push(folder);
        }
        // A folder comes before those inside it, which then need no mount of their own.
        programs.sort();
        programs.dedup();

        let mut caches = at_home(CACHES);
        caches.extend([cargo.join("registry"), cargo.join("git")]);
        caches.extend(CACHE_VARIABLES.iter().filter_map(|name| named(name)));
        caches.extend(named("GOPATH").map(|go| go.join("pkg")));
        caches.extend(
            named("GRADLE_USER_HOME").iter().flat_map(|gradle| [gradle.join("caches"), gradle.join("wrapper")]),
        );
        caches.sort();

        let mut settings = at_home(SETTINGS);
        settings.extend([cargo.join("config.toml"), cargo.join("config")]);
        settings.extend(["/etc/pip.conf", "/etc/npmrc", "/etc/gitconfig"].map(PathBuf::from));

        let mut credentials = at_home(&[".m2/settings.xml", ".gradle/gradle.properties", ".gem/credentials"]);
        credentials.extend([cargo.join("credentials.toml"), cargo.join("credentials")]);
        credentials.extend(named("GEM_HOME").map(|gems| gems.join("credentials")));
        Self { programs, caches, settings, credentials }
    }
}

fn needed_beside(folder: &Path, places: &SandboxFolders) -> Vec<PathBuf> {
    let Some(prefix) = folder.parent().filter(|prefix| folder.ends_with("bin") && !places.is_too_wide(prefix)) else {
        return Vec::new();
    };
    if INSTALLATION_MARKS.iter().any(|mark| prefix.join(mark).exists()) {
        return vec![prefix.to_owned()];
    }
    let mut folders: Vec<_> = BESIDE_PROGRAMS.iter().map(|name| prefix.join(name)).collect();
    // ~/.local/share holds every program's data, and keyrings.
    if !prefix.ends_with(".local") {
        folders.push(prefix.join("share"));
    }
    folders
}
