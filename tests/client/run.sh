#!/bin/sh
# Runs the tests that need the real clients: copies of their own, offline, in a throw-away home.
# Usage: tests/client/run.sh [PYTEST ARGUMENTS]
# WIKI_TEST_CLIENTS names a folder that keeps the copies between runs. They take about 2 GB.
set -eu
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
clients=${WIKI_TEST_CLIENTS:-$scratch}

# Fetched and never kept in the repository, since not all of them may be passed on.
[ -d "$clients/npm" ] || npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$clients/npm" \
    "@anthropic-ai/claude-code@${CLAUDE_VERSION:-latest}" @anthropic-ai/mcpb \
    @openai/codex @google/gemini-cli opencode-ai
# For Claude Code's sandbox and its PowerShell tool. Those tests skip without them.
if [ ! -d "$clients/conda" ] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$clients/conda" -c conda-forge bubblewrap socat powershell
fi
mkdir -p "$clients/bin"
modules=$clients/npm/node_modules
for program in "$modules"/@anthropic-ai/claude-code-*/claude "$modules"/opencode-*-*/bin/opencode \
    "$modules"/.bin/codex "$modules"/.bin/gemini "$modules"/.bin/mcpb "$(command -v node)" \
    "$modules"/@openai/codex-*/vendor/*/codex-path/rg \
    "$clients"/conda/bin/bwrap "$clients"/conda/bin/socat "$clients"/conda/powershell/pwsh; do
    [ ! -e "$program" ] || ln -sf "$program" "$clients/bin/"
done

[ $# -gt 0 ] || set -- tests/client
set -- "${PYTHON:-.venv/bin/python}" -m pytest "$@"
path=/usr/sbin:/usr/bin:/sbin:/bin
for flags in -n -rn; do
    if PATH=$path unshare $flags ip link set lo up 2>/dev/null; then
        set -- unshare $flags sh -c 'ip link set lo up && exec "$@"' sh "$@"
        isolated=yes
        break
    fi
done
[ -n "${isolated:-}" ] || echo "No network namespace here: only their settings keep the clients offline." >&2
env -i PATH=$path HOME="$scratch" LANG=C.UTF-8 WIKI_TEST_PROGRAMS="$clients/bin" \
    WIKI_TEST_CLAUDE="${WIKI_TEST_CLAUDE:-$clients/bin/claude}" "$@"
