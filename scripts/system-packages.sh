#!/bin/sh
# Installs the system packages that are missing, or names the command that would.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
offered() { apt-cache show "$1" >/dev/null 2>&1; }

missing=""
has git || missing="$missing git"
has npm || missing="$missing nodejs npm"
[ "$(uname)" != Linux ] || has bwrap || missing="$missing bubblewrap"
# The tests start a Docker engine of their own, make its base image, and boot apps with databases.
if [ "${1:-}" = --tests ]; then
    has dockerd || missing="$missing docker.io"
    has rg || missing="$missing ripgrep"
    has mmdebstrap || missing="$missing mmdebstrap"
    ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
    has redis-server || missing="$missing redis-server"
    [ -x /usr/sbin/mariadbd ] || missing="$missing mariadb-server"
fi
# Elsewhere than on Debian, `pxbench setup` fetches Playwright's own browser.
if grep -qs '^ID=debian' /etc/os-release && [ -z "${PXBENCH_BROWSER:-}" ]; then
    has chromium-headless-shell || has chromium || missing="$missing chromium-headless-shell"
fi

if [ -n "$missing" ]; then
    if ! has apt-get; then
        echo "Install these with your system's package manager, then run make again:$missing" >&2
        exit 1
    elif [ "$(id -u)" = 0 ]; then
        as_root=""
    elif sudo -n true 2>/dev/null; then
        as_root="sudo"
    else
        echo "Run this, then run make again: sudo apt-get update && sudo apt-get install$missing" >&2
        exit 1
    fi
    echo "Installing:$missing"
    $as_root apt-get update -qq
    offered chromium-headless-shell || missing=$(echo "$missing" | sed 's/chromium-headless-shell/chromium/')
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a == 20 && b >= 19) ? 0 : 1)' || {
    echo "Node.js $(node --version) is too old for the bundled host. Install 20.19 or later." >&2
    exit 1
}
