#!/usr/bin/env bash
# Builds what a release holds, with source and Javadoc jars, and installs it in the local Maven repository.
# It runs no test: ./check does. Arguments go to Maven.
set -euo pipefail
cd "$(dirname "$0")/.."

# The jar carries the host program, the guard and the JNI stub for every platform.
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
need_cross_compilers
set -- -Dnative.goal=cross "$@"

# Each module is installed as soon as it is built, so a missing JDK 22 must show before the first is.
if ! log=$(mvn -B -q -Dffm.required=true "$@" -pl impl -am compile 2>&1); then
  grep -o 'berth: .*' <<<"$log" >&2 || printf '%s\n' "$log" >&2
  exit 1
fi
scripts/baseline.sh "$@"
exec mvn -B -Dmaven.test.skip -Dffm.required=true -Ddoclint=all,-missing -DdetectOfflineLinks=false \
  -DadditionalJOption=-J-XX:TieredStopAtLevel=1 "$@" \
  -pl testkit,bnd,bnd/bom,bnd/karaf,tools/embedded,tools/maven-plugin -am \
  clean package source:jar-no-fork javadoc:jar install:install
