#!/usr/bin/env bash
# Installs Claude Code and Codex from npm, then runs a command with an empty environment, in a
# network namespace that has only loopback. The rig starts a host nowhere else.
#
# It needs Linux, iproute2, and either root or user namespaces. The disk isn't isolated, so give the
# hosts only the tests' own files. Run `cargo build && npm ci` first.
#
# CLAUDE_CODE_VERSION and CODEX_VERSION choose other versions, such as `latest`. HOSTS_PREFIX names
# a folder in which `npm install --prefix` has put both already.
set -euo pipefail
(($#)) || { echo "usage: $0 COMMAND [ARGUMENT...]" >&2; exit 2; }

claude_code=${CLAUDE_CODE_VERSION:-2.1.358}
codex=${CODEX_VERSION:-0.177.3}

if [[ -z ${HOSTS_PREFIX:-} ]]; then
  HOSTS_PREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/skill-analyzer-ci/hosts/$claude_code+$codex
  mkdir -p "$HOSTS_PREFIX"
  npm install --prefix "$HOSTS_PREFIX" --save-exact --no-audit --no-fund --loglevel error \
    "@anthropic-ai/claude-code@$claude_code" "@openai/codex@$codex" >&2
fi

environment=(
  "PATH=$PATH:/usr/sbin:/sbin"
  "HOSTS_PREFIX=$(realpath "$HOSTS_PREFIX")"
  "OUTER_NETWORK=$(readlink /proc/self/ns/net)"
)
for name in SKILL_ANALYZER_BIN CARGO_TARGET_DIR; do
  [[ -z ${!name:-} ]] || environment+=("$name=${!name}")
done

namespaces=(--net)
((EUID == 0)) || namespaces+=(--map-current-user --keep-caps)
if ! unshare "${namespaces[@]}" true; then
  echo "$0: can't make a network namespace. Run as root, or allow user namespaces." >&2
  exit 2
fi

# The capabilities were kept only to bring loopback up.
exec env -i "${environment[@]}" unshare "${namespaces[@]}" \
  sh -c 'ip link set lo up && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"' sh "$@"
