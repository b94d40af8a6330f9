package io.berth.clients.jni;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bundle's own small JNI library, whose source is in {@code src/main/c}. Nothing here works before {@link #load}. */
public final class Stub {
    /** Hears what a library does in {@link #call}. */
    public interface Listener {
        /** Takes the place of {@code RegisterNatives}. What it throws is that call's failure. */
        void registers(Class<?> type, String name, String descriptor, long function);

        /** Takes the name for which {@code FindClass} has failed. */
        default void misses(String name) {}
    }

    private static final String ANCHOR = "io.berth.clients.jni.Anchor";
    private static final int FIRST_JNI_VERSION = 0x10001;

    private static volatile boolean loaded;

    private Stub() {}

    /**
     * Loads it, unless that has been done. The file gets a new name each time, since the JVM gives a path to one class loader.
     *
     * @throws UnsatisfiedLinkError with the reason, if this machine cannot have it
     */
    public static synchronized void load(Path directory) throws IOException {
        if (loaded) {
            return;
        }
        try (InputStream in = Stub.class.getResourceAsStream(resource())) {
            if (in == null) {
                throw new UnsatisfiedLinkError("this build of Berth has no JNI stub for "
                        + System.getProperty("os.name") + " on " + System.getProperty("os.arch"));
            }
            Path file = Files.createTempFile(directory, "stub", ".so");
            try {
                Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
                System.load(file.toAbsolutePath().toString());
                loaded = true;
            } finally {
                Files.delete(file);
            }
        }
    }

    /** Returns the absolute name of the library as a resource. */
    public static String resource() {
        String system = System.getProperty("os.name").equals("Linux") ? "linux" : "other";
        return "/io/berth/clients/jni/" + system + "-" + System.getProperty("os.arch") + "/stub";
    }

    public static boolean isLoaded() {
        return loaded;
    }

    /** Calls a function such as {@code JNI_OnLoad} as the JVM would for a class loader, and throws what it leaves pending. */
    public static int call(long function, ClassLoader loader, Listener listener) {
        return callFrom(anchorIn(loader), function, listener);
    }

    /** Tells whether a result of {@code JNI_OnLoad} stands for success. */
    public static boolean isVersion(int result) {
        return result >= FIRST_JNI_VERSION;
    }

    private static Class<?> anchorIn(ClassLoader loader) {
        if (loader.equals(Stub.class.getClassLoader())) {
            return Anchor.class;
        }
        Class<?> known = findLoaded(loader, ANCHOR);
        if (known != null) {
            return known;
        }
        try (InputStream in = Objects.requireNonNull(Stub.class.getResourceAsStream("Anchor.class"))) {
            return define(loader, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (LinkageError e) {
            // Another thread may have defined it meanwhile.
            Class<?> theirs = findLoaded(loader, ANCHOR);
            if (theirs == null) {
                throw e;
            }
            return theirs;
        }
    }

    /** Opens a library for good, and returns one of its symbols. Zero stands for any failure. */
    public static long open(String path, String symbol) {
        return open((path + '\0').getBytes(StandardCharsets.UTF_8), (symbol + '\0').getBytes(StandardCharsets.UTF_8));
    }

    /** As {@link ClassLoader#findLoadedClass}. */
    public static native @Nullable Class<?> findLoaded(ClassLoader loader, String name);

    /** As {@code RegisterNatives}, for one method. It does not initialise the class. */
    public static native void register(Class<?> type, String name, String descriptor, long function);

    /** As {@code UnregisterNatives}. */
    public static native void unregister(Class<?> type);

    /** Returns a function for any native method, which throws {@link UnsatisfiedLinkError}. */
    public static native long missingMethod();

    static native int thunkCount();

    static native long thunkTo(int index, long target);

    static native boolean mayRun(long[] targets);

    private static native Class<?> define(ClassLoader loader, byte[] classFile);

    private static native int callFrom(Class<?> anchor, long function, Listener listener);

    private static native long open(byte[] path, byte[] symbol);
}
