package io.berth.sources.build;

import java.util.List;
import java.util.regex.Pattern;

/** The environment variables that decide what a build makes. CMake reads most of them only in a new build directory. */
public final class BuildEnvironment {
    private static final Pattern DECIDING =
            Pattern.compile("CC|CXX|FC|OBJC|OBJCXX|ASM\\w*|CUDACXX|CUDAHOSTCXX|CUDAARCHS"
                    + "|HIPCXX|\\w*FLAGS|CMAKE_\\w+|CPATH|\\w+_INCLUDE_PATH|LIBRARY_PATH|PKG_CONFIG_\\w+");

    /** These tell how to run the build, and change nothing in its result. */
    private static final Pattern INDIFFERENT =
            Pattern.compile("(GNU)?MAKEFLAGS|MFLAGS|CMAKE_(BUILD_PARALLEL_LEVEL|COLOR_DIAGNOSTICS)");

    private BuildEnvironment() {}

    /** Returns each as {@code NAME=VALUE}, sorted. */
    public static List<String> variables() {
        return System.getenv().entrySet().stream()
                .filter(each -> DECIDING.matcher(each.getKey()).matches()
                        && !INDIFFERENT.matcher(each.getKey()).matches())
                .map(each -> each.getKey() + "=" + each.getValue())
                .sorted()
                .toList();
    }
}
