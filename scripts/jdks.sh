# shellcheck shell=bash
# Finds a JDK of a given version, or installs one and says so first. Needs packages.sh.

jdk_cache="${XDG_CACHE_HOME:-$HOME/.cache}/berth-build"

is_jdk() {
  [ -x "$2/bin/javac" ] && grep -qsE "^JAVA_VERSION=\"$1[.\"-]" "$2/release"
}

find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* "$jdk_cache/jdk$1/lib/jvm"; do
    if is_jdk "$1" "$home"; then
      echo "$home"
      return
    fi
  done
  return 1
}

install_jdk() {
  if command -v micromamba >/dev/null; then
    echo "berth: installing conda-forge's openjdk $1 with micromamba, into $jdk_cache/jdk$1" >&2
    micromamba create -q -y -p "$jdk_cache/jdk$1" --override-channels -c conda-forge "openjdk=$1" >&2
  else
    need_packages "openjdk-$1-jdk-headless"
  fi
}

# Prints the JDK's home. JAVA17_HOME or JAVA25_HOME names one that is in no usual place.
need_jdk() {
  local variable="JAVA$1_HOME"
  if [ -n "${!variable:-}" ]; then
    is_jdk "$1" "${!variable}" && echo "${!variable}" && return
    echo "berth: $variable is ${!variable}, which is no JDK $1" >&2
    return 1
  fi
  find_jdk "$1" && return
  install_jdk "$1" && find_jdk "$1" && return
  echo "berth: no JDK $1 was found, and none could be installed; set $variable to one, or install micromamba" >&2
  return 1
}
