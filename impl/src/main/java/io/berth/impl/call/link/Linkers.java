package io.berth.impl.call.link;

import io.berth.impl.os.Loader;
import io.berth.impl.support.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** FFM where the JVM and this build have it, otherwise the JNI stub where this build has that, and otherwise JNA. */
public final class Linkers {
    /** The system property that, set to {@code jni} or {@code jna}, rules out the linkers before that one. */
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

    public static Linker best(Log log) {
        String wish = System.getProperty(PROPERTY, "").strip();
        if (!wish.matches("(?i)|jna|jni")) {
            log.warn("the system property " + PROPERTY + " is ignored: it is " + wish + ", and can be jni or jna");
        }
        if (wish.equalsIgnoreCase("jna")) {
            return new JnaLinker();
        }
        Linker portable = hasStub(log) ? new JniLinker() : new JnaLinker();
        if (Runtime.version().feature() < FIRST_WITH_FFM || wish.equalsIgnoreCase("jni")) {
            return portable;
        }
        try {
            // It is in the versioned part of the bundle, which this class is compiled without.
            return Class.forName("io.berth.impl.call.link.FfmLinker")
                    .asSubclass(Linker.class)
                    .getConstructor(Linker.class)
                    .newInstance(portable);
        } catch (ClassNotFoundException builtWithoutNewerJdk) {
            return portable;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot start the FFM linker; -D" + PROPERTY + "=jni does without it", e);
        }
    }

    private static boolean hasStub(Log log) {
        try {
            // This starts JNA, in the one way that keeps no class loader of Berth's.
            Loader.current();
        } catch (LinkageError e) {
            log.warn("JNA cannot load its own library, so no backend can load: " + e.getMessage()
                    + "; set jna.tmpdir to a directory that may be written and executed");
            return false;
        }
        try {
            return JnaStubLoading.load();
        } catch (IOException | UnsatisfiedLinkError e) {
            log.warn("cannot load the JNI stub, so calls go through JNA and take longer: " + e.getMessage()
                    + "; let JNA unpack it into jna.tmpdir, or set -D" + PROPERTY + "=jna");
            return false;
        }
    }
}
