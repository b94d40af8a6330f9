#!/usr/bin/env bash
# Prints a directory that holds the last release's sources and jars, which are built from git history on first use.
# The API's baseline and the tests of compatibility compare with it.
set -euo pipefail
cd "$(dirname "$0")/.."

# Change this line at each release.
commit=7dda1375e5b2f1da01f0e2e021d50222eba7ec25

# shellcheck source=scripts/jdks.sh
. scripts/jdks.sh
released=$build_cache/released-$commit
mkdir -p "$build_cache"
# Whoever comes second waits here, and then finds the build complete.
exec 9>"$released.lock"
if command -v flock >/dev/null; then flock 9; fi

fail() {
  printf 'berth: cannot build the last release, commit %s, to compare with\n  %s\n' "${commit:0:7}" "$1" >&2
  exit 1
}

if [ ! -f "$released/complete" ]; then
  if [ ! -e .git ]; then
    fail 'this directory has no git history, as in a source archive: work in a clone, or run ./check --quick'
  elif ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
    [ "$(git rev-parse --is-shallow-repository)" = false ] || fail 'this clone is shallow: run git fetch --unshallow'
    fail "this repository lacks that commit: fetch it from Berth's own"
  fi
  echo "berth: building the last release, commit ${commit:0:7}, in $released" >&2
  rm -rf "$released"
  mkdir "$released"
  git archive "$commit" | tar -xf - -C "$released"
  # The release's runtime only stores files for the tests, so it needs neither its FFM linker nor its CUDA library.
  log=$(cd "$released" && NVCC='' mvn -B -q -T2 -Daether.connector.resumeDownloads=false -Dmaven.test.skip \
    -Dffm.jdk=none -Dassembly.skipAssembly -pl bnd,examples/consumer -am package 2>&1 </dev/null 9<&-) ||
    fail "$log"
  touch "$released/complete"
fi
echo "$released"
