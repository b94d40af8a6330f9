# shellcheck shell=bash
# Finds a JDK of a given version, or installs one and says so first. Needs packages.sh.

build_cache="${XDG_CACHE_HOME:-$HOME/.cache}/berth-build"
ffm_versions='(2[2-9]|[3-9][0-9])'

is_jdk() {
  [ -x "$2/bin/javac" ] && grep -qsE "^JAVA_VERSION=\"$1[.\"-]" "$2/release"
}

find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* "$build_cache/jdk$1/lib/jvm"; do
    if is_jdk "$1" "$home"; then
      echo "$home"
      return
    fi
  done
  return 1
}

install_jdk() {
  if command -v micromamba >/dev/null; then
    echo "berth: installing conda-forge's openjdk $1 with micromamba, into $build_cache/jdk$1" >&2
    micromamba create -q -y -p "$build_cache/jdk$1" --override-channels -c conda-forge "openjdk=$1" >&2
  else
    need_packages "openjdk-$1-jdk-headless"
  fi
}

# Prints the JDK's home, or nothing if there is none. JAVA17_HOME or JAVA25_HOME names one that is in no usual place.
installed_jdk() {
  local variable="JAVA$1_HOME"
  if [ -n "${!variable:-}" ]; then
    is_jdk "$1" "${!variable}" && echo "${!variable}" && return
    echo "berth: $variable is ${!variable}, which is no JDK $1" >&2
    return 1
  fi
  find_jdk "$1" || true
}

# Prints the home of a JDK that has the FFM API, or nothing. 25 comes first, so that machines build the same bytes.
installed_ffm_jdk() {
  local home
  home=$(installed_jdk 25) || return
  echo "${home:-$(find_jdk "$ffm_versions" || true)}"
}

# Prints the JDK's home, having installed it if there was none.
need_jdk() {
  local home
  home=$(installed_jdk "$1") || return
  [ -n "$home" ] && echo "$home" && return
  install_jdk "$1" && find_jdk "$1" && return
  echo "berth: no JDK $1 was found, and none could be installed; set JAVA$1_HOME to one, or install micromamba" >&2
  return 1
}
