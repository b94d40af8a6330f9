#!/usr/bin/env bash
# Loads, calls and swaps a backend under load on another platform's JVM. It installs what it needs.
#
#   scripts/other-platforms.sh wine [JAVA_VERSION] | aarch64
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
parts=$root/scripts/other-platforms
export LC_ALL=C.UTF-8

fail() {
  echo "berth: $1" >&2
  exit 1
}

# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"
# shellcheck source=scripts/jdks.sh
. "$root/scripts/jdks.sh"
# Each gives compiler, carried and dependency; prepare, which makes $work; native_path; and berth.
case ${1:-} in
  wine)
    # shellcheck source=scripts/other-platforms/wine.sh
    . "$parts/wine.sh"
    ;;
  aarch64)
    # shellcheck source=scripts/other-platforms/aarch64.sh
    . "$parts/aarch64.sh"
    ;;
  *)
    echo "usage: $0 wine [JAVA_VERSION] | aarch64" >&2
    exit 2
    ;;
esac

# build OUTPUT SOURCE FLAG...
build() {
  "$compiler" -Wall -Wextra -Werror -shared -fPIC -s -o "$1.tmp" "${@:2}"
  mv "$1.tmp" "$1"
}

build_libraries() {
  local fixtures=$root/fixtures/src/main/resources/io/berth/fixtures demo=("$parts/backend.c" -L. -l":$dependency")
  mkdir -p "$work/builds" "$(dirname "$work/bundle/$carried")"
  cd "$work/builds"
  build "$work/bundle/$carried" "$fixtures/answer.c" -DANSWER=7
  build dep-10 "$fixtures/dependency.c" -DDEPENDENCY=10
  build dep-20 "$fixtures/dependency.c" -DDEPENDENCY=20
  "$compiler" -shared -fPIC -o "$dependency" "$fixtures/dependency.c" -DDEPENDENCY=0
  build demo-1 "${demo[@]}" -DANSWER=1
  build demo-2 "${demo[@]}" -DANSWER=2
  build demo-crash "${demo[@]}" -DANSWER=3 '-DBREAK=*(volatile int *)0 = 0'
  build demo-exit "${demo[@]}" -DANSWER=4 '-DBREAK=exit(7)'
  build demo-start "${demo[@]}" -DANSWER=5 '-DBREAK_START=*(volatile int *)0 = 0'
  build demo-opens "${demo[@]}" -DANSWER=6 -DOPENS
  java -cp "$root/fixtures/target/classes" io.berth.fixtures.RandomCalls 1 600 .
  build calls calls.c -O2
  compiler=cc build demo-foreign "$fixtures/answer.c" -DANSWER=6
}

build_bundle() {
  cd "$work"
  jar xf lib/berth.jar jar
  javac --release 17 -nowarn -d bundle -cp "jar/*:$root/fixtures/target/classes" "$parts/Story.java" builds/Calls.java
  (cd "$root/fixtures/target/classes" && cp --parents io/berth/fixtures/Traffic.class "$work/bundle")
  cat >manifest <<END
Bundle-ManifestVersion: 2
Bundle-SymbolicName: story
Bundle-Activator: story.Story
Import-Package: io.berth.api,io.berth.api.bind,io.berth.api.dto,org.osgi.framework
Provide-Capability: berth.backend;name=carried
END
  jar cfm story.jar manifest -C bundle .
}

need_build_tools
need_cross_compilers
(cd "$root" && mvn -B -q -Dmaven.test.skip -Dnative.goal=cross -pl bnd -am package)
prepare
trap 'rm -rf "$work"' EXIT
mkdir "$work/lib"
cp -r "$root/bnd/bin" "$work"
cp "$root/bnd/target/berth.jar" "$work/lib"
build_libraries
build_bundle

BUILDS=$(native_path "$work/builds")
BERTH_PATH=$(native_path "$work/préfixe 库")
BERTH_CACHE=$(native_path "$work/my cache")
export BUILDS BERTH_PATH BERTH_CACHE
berth run --no-shell --set probe.timeout=2m --bundle story.jar | tee story.log
grep -q ' passed, 0 failed$' story.log || fail "the story failed on $1"
[ "$(berth call --set probe.timeout=2m demo 'int answer(void)')" = 21 ] || fail "berth call gave another answer than 21 on $1"
echo "ok berth call"
