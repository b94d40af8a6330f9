package io.berth.impl.inspect;

import io.berth.impl.find.Machine;
import io.berth.impl.os.LibraryName;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Whether a generation gets its own copy of a library, and if not, why. */
public enum Sharing {
    PRIVATE,

    /** The C and C++ runtimes. They hold no reference to a library that {@code Hooks} and the loader do not know of. */
    RUNTIME,

    /** OpenMP, drivers, the JVM, and what the declaration names. They may call back into a library at any time. */
    COMMON,
    /** The private libraries of a plug-in's parent, which are loaded already. */
    PARENT;

    /** One process can have only one of these, wherever else a copy lies. */
    private static final Pattern C_RUNTIME =
            Pattern.compile("(ld-linux.*|ld64|lib(c|m|mvec|dl|pthread|rt|util|resolv|anl))\\.so(\\.\\d+)*");

    /** The container has this before any backend comes, and exceptions need all code to use one. */
    private static final String UNWINDER = "libgcc_s.so.1";

    private static final Pattern DRIVER = Pattern.compile(
            "lib(jvm|java|jli|jsig|cuda|cudadebugger|nvcuvid|nvidia-.*|hsa-runtime64|hsakmt|ze_intel_.*|drm(_.*)?)\\.so[\\d.]*");

    /** The distribution's are common: each copy would take a pool of threads and scarce static TLS for good. */
    private static final Pattern OPENMP =
            Pattern.compile("lib(gomp|omp|iomp5)(-\\w+)?\\.so[\\d.]*|(vcomp|lib(gomp|omp|iomp5)).*\\.dll");

    private static final Pattern CXX_RUNTIME = Pattern.compile("lib(stdc\\+\\+|c\\+\\+|c\\+\\+abi|gcc_s)\\.so[\\d.]*");

    /** Tells whether the system's copy is the only one that a process can use. */
    public static boolean isCRuntime(String name, boolean ownProcess) {
        return C_RUNTIME.matcher(name).matches() || (!ownProcess && name.equals(UNWINDER));
    }

    public static boolean isOpenMp(String name) {
        return OPENMP.matcher(name).matches();
    }

    static boolean isAlwaysCommon(String name, List<String> declared) {
        return DRIVER.matcher(name).matches()
                || declared.contains(name)
                || LibraryName.parse(name)
                        .filter(parsed -> declared.contains(parsed.base())
                                || declared.contains("lib" + parsed.base())
                                || declared.contains(parsed.unversioned()))
                        .isPresent();
    }

    static Sharing of(String name, Path real, List<String> declared, boolean ownProcess) {
        boolean distributions = Machine.isDistributions(real);
        if (isCRuntime(name, ownProcess)
                || (distributions && CXX_RUNTIME.matcher(name).matches())) {
            return RUNTIME;
        }
        return isAlwaysCommon(name, declared) || (distributions && isOpenMp(name)) ? COMMON : PRIVATE;
    }
}
