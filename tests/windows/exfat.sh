#!/bin/bash
# Runs tests on exFAT, which ignores letter case as a Mac does, and has no links and no modes.
# Usage: tests/windows/exfat.sh [PYTEST ARGUMENTS]. Needs root, exfat-fuse and exfatprogs.
set -euo pipefail
cd "$(dirname "$0")/../.."
# Not a random name, which a purge would take for a secret in a source's path.
scratch=/tmp/wiki-exfat-$$
mkdir -m 700 "$scratch"
clean_up() {
    ! mountpoint -q "$scratch/disk" || umount "$scratch/disk"
    [ -z "${device:-}" ] || losetup -d "$device"
    rm -r "$scratch"
}
trap clean_up EXIT

truncate -s 2G "$scratch/image"
mkfs.exfat -c 4K "$scratch/image" >/dev/null
device=$(losetup -f --show "$scratch/image")
mkdir "$scratch/disk"
mount.exfat-fuse -o umask=077 "$device" "$scratch/disk" </dev/null >/dev/null 2>&1

[ $# -gt 0 ] || set -- -q tests/windows tests/pages tests/init tests/write tests/vault/test_transaction.py
"${PYTHON:-.venv/bin/python}" -m pytest --basetemp="$scratch/disk/tests" "$@"
