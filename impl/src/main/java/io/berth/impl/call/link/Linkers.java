package io.berth.impl.call.link;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** FFM where the JVM and this build have it, and otherwise JNA. */
public final class Linkers {
    /** The system property that, set to {@code jna}, keeps a new JVM on JNA. */
    private static final String PROPERTY = "berth.linker";

    private static final int FIRST_WITH_FFM = 22;

    private Linkers() {}

    /** Gives JNA the system's directories before it starts. It would otherwise run {@code ldconfig} to fill in the same. */
    public static void tellSystemDirectories(List<Path> directories) {
        System.getProperties()
                .putIfAbsent(
                        "jna.platform.library.path",
                        directories.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    }

    public static Linker best() {
        JnaLinker jna = new JnaLinker();
        if (Runtime.version().feature() < FIRST_WITH_FFM
                || System.getProperty(PROPERTY, "").strip().equalsIgnoreCase("jna")) {
            return jna;
        }
        try {
            // It is in the versioned part of the bundle, which this class is compiled without.
            return Class.forName("io.berth.impl.call.link.FfmLinker")
                    .asSubclass(Linker.class)
                    .getConstructor(Linker.class, Runnable.class)
                    .newInstance(jna, (Runnable) JnaLinker::clearErrno);
        } catch (ClassNotFoundException builtWithoutNewerJdk) {
            return jna;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot start the FFM linker; -D" + PROPERTY + "=jna does without it", e);
        }
    }
}
