# shellcheck shell=bash
# For the checks that need a newer Node than the rest, and packages of their own. Both are kept in the cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/countersign

is_new_enough() {
    "$1" -e 'const [major, minor] = process.versions.node.split(".").map(Number);
        process.exit(major > 22 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

use_node_22() {
    is_new_enough node && return
    if ! is_new_enough "$cache/node/bin/node"; then
        if ! command -v micromamba >/dev/null; then
            echo "This needs Node.js 22.19 or later. Install it from https://nodejs.org, or install micromamba." >&2
            exit 1
        fi
        echo "Installing Node.js 22 into $cache/node" >&2
        micromamba create -y -q -p "$cache/node" --override-channels -c conda-forge 'nodejs>=22.19,<23'
    fi
    export PATH=$cache/node/bin:$PATH
}

# Makes ./node_modules a link to what ./package-lock.json lists. The argument names that folder in the cache.
link_packages() {
    packages=$cache/$1-$(cksum <package-lock.json | tr ' ' -)
    if [[ ! -d $packages ]]; then
        echo "Installing Node packages into $packages" >&2
        mkdir -p "$cache"
        draft=$(mktemp -d "$packages.XXXXXX")
        trap 'rm -rf "$draft"' EXIT
        cp package.json package-lock.json .npmrc "$draft"
        (cd "$draft" && npm ci --ignore-scripts --no-audit --no-fund)
        # Another checkout may have got there first.
        [[ -d $packages ]] || mv "$draft" "$packages"
    fi
    rm -rf node_modules
    ln -s "$packages/node_modules" node_modules
}
