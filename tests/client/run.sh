#!/bin/sh
# Runs the tests that need the real Claude Code: a copy of its own, offline, in a throw-away home.
# Usage: tests/client/run.sh [PYTEST ARGUMENTS]. WIKI_TEST_CLAUDE names a copy that is already there.
set -eu
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [ -z "${WIKI_TEST_CLAUDE:-}" ]; then
    # The client is proprietary, so it is fetched and never kept in the repository.
    npm install --silent --no-audit --no-fund --prefix "$scratch" \
        "@anthropic-ai/claude-code@${CLAUDE_VERSION:-latest}"
    WIKI_TEST_CLAUDE=$scratch/node_modules/.bin/claude
fi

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
[ -n "${isolated:-}" ] || echo "No network namespace here: only its settings keep the client offline." >&2
env -i PATH=$path HOME="$scratch" LANG=C.UTF-8 WIKI_TEST_CLAUDE="$WIKI_TEST_CLAUDE" "$@"
