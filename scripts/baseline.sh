#!/usr/bin/env bash
# Fails if the API has changed more since the last release than its package versions admit. Arguments go to Maven.
set -euo pipefail
cd "$(dirname "$0")/.."

# The test would build the release too, but its failure would bury the advice in Maven's output.
scripts/released.sh >/dev/null
exec mvn -B "$@" -DskipTests=false -DskipITs=false -Dmaven.test.skip=false -pl api -am verify
