#!/usr/bin/env bash
# Fails if the API has changed more since the last release than its package versions admit. Arguments go to Maven.
set -euo pipefail
cd "$(dirname "$0")/.."

# Only the first release has none before it. Later, not finding one means that the check could not be made.
needs_release=true
if grep -qE '^  <version>1\.0\.0(-SNAPSHOT)?</version>' pom.xml; then
  needs_release=false
fi
exec mvn -B -Dmaven.test.skip -Dbnd.baseline.fail.on.missing="$needs_release" "$@" \
  -pl api package biz.aQute.bnd:bnd-baseline-maven-plugin:baseline
