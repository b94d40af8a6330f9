# shellcheck shell=bash disable=SC2034,SC2154
# A Windows JVM under Wine, for other-platforms.sh.

compiler=x86_64-w64-mingw32-gcc
carried=native/windows-x86-64/carried.dll
dependency=DEP.dll
java_version=${2:-17}
jdk=$build_cache/windows-jdk$java_version
export WINEPREFIX=$build_cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

prepare() {
  need_packages wine wine64
  if [ ! -f "$jdk/Library/lib/jvm/bin/java.exe" ]; then
    command -v micromamba >/dev/null || fail "the Windows JVM comes from conda-forge: install micromamba"
    echo "berth: installing conda-forge's openjdk $java_version for Windows, into $jdk" >&2
    micromamba create -q -y -p "$jdk" --platform win-64 --override-channels -c conda-forge "openjdk=$java_version" >&2 ||
      fail "micromamba could not install openjdk $java_version for Windows"
  fi
  [ -d "$WINEPREFIX/drive_c" ] || wine wineboot --init >&2
  work=$(mktemp -d "$WINEPREFIX/drive_c/berth-XXXXXX")
  # The default generator of newer JVMs seeds itself through a network function that Wine 8 lacks.
  printf 'security.provider.1=SunMSCAPI\nsecurity.provider.2=SUN\n' >"$work/security"
  export JAVA_OPTS=-Djava.security.properties=security
}

native_path() {
  wine winepath -w "$1" | tr -d '\r'
}

berth() {
  JAVA_HOME=$(native_path "$jdk/Library/lib/jvm") wine cmd /c "$(native_path "$work/bin/berth.cmd")" "$@" | tr -d '\r'
}
