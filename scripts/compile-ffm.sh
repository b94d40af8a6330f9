#!/usr/bin/env bash
# Compiles the FFM linker into the versioned part of the runtime bundle. Maven runs this in impl/.
#   compile-ffm.sh CLASSES CLASSPATH JDK REQUIRED
# JDK is a home, or "auto" to look for one, or "none". Without one the bundle has JNA alone, unless REQUIRED is true.
set -euo pipefail
classes=$1 classpath=$2 jdk=$3 required=$4
output=$classes/META-INF/versions/22

# shellcheck source=scripts/jdks.sh
. "$(dirname "$0")/jdks.sh"
if [ "$jdk" = auto ]; then
  jdk=${JAVA25_HOME:-$(installed_ffm_jdk)}
  jdk=${jdk:-none}
fi
if [ "$jdk" != none ] && ! is_jdk "$ffm_versions" "$jdk"; then
  echo "berth: $jdk is no JDK 22 or later, so it cannot compile the FFM linker; correct -Dffm.jdk or JAVA25_HOME" >&2
  exit 1
fi

rm -rf "$output"
if [ "$jdk" = none ]; then
  advice='install JDK 25, or name a JDK 22 or later with JAVA25_HOME or -Dffm.jdk=HOME'
  if [ "$required" = true ]; then
    echo "berth: a release needs the FFM linker: $advice" >&2
    exit 1
  fi
  echo "berth: building without the FFM linker, so calls will use JNA on every Java; to have it, $advice"
  exit
fi
exec "$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 22 -encoding UTF-8 -g -proc:none \
  -Werror -Xlint:all,-restricted,-classfile,-path -cp "$classpath" -d "$output" src/main/java22/io/berth/impl/call/link/*.java
