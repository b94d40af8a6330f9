package io.berth.impl.call.link;

import com.sun.jna.JNIEnv;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * Has JNA unpack and open the JNI stub, and registers its methods for this bundle's {@link JniStub}.
 *
 * <p>{@code System.load} would fail after a refresh, until the old class loader was collected. A stub instead stays loaded,
 * and a system property tells the next copy of Berth where, so that the JVM has one copy of each build of it.
 */
final class JnaStubLoading {
    private static final String PROPERTY = "io.berth.jni.";
    private static final String RESOURCE = "/io/berth/impl/call/link/%s-%s/jni"
            .formatted(Platform.current().toString().toLowerCase(Locale.ROOT), System.getProperty("os.arch"));

    private static boolean registered;

    private JnaStubLoading() {}

    /** Tells whether this build has a stub for this platform. If it has, the stub is ready. */
    static synchronized boolean load() throws IOException {
        URL resource = JniStub.class.getResource(RESOURCE);
        if (resource != null && !registered) {
            String property = PROPERTY + checksum(resource);
            String loaded = System.getProperty(property);
            if (loaded != null && Loader.current().isLoaded(loaded)) {
                register(loaded);
            } else {
                System.setProperty(property, unpackAndRegister(resource));
            }
            registered = true;
        }
        return registered;
    }

    private static String checksum(URL resource) throws IOException {
        try (InputStream content = resource.openStream()) {
            CRC32 sum = new CRC32();
            sum.update(content.readAllBytes());
            return Long.toHexString(sum.getValue());
        }
    }

    private static String unpackAndRegister(URL resource) throws IOException {
        File file = Native.extractFromResourcePath(RESOURCE, JniStub.class.getClassLoader());
        if (file == null) {
            throw new IOException("jna.nounpack forbids unpacking it");
        }
        try {
            register(file.getAbsolutePath());
            return file.getAbsolutePath();
        } finally {
            // A resource that is a file already is not copied. Windows keeps a loaded file, and JNA's next start
            // deletes
            // those that have this mark.
            if (!resource.getProtocol().equals("file") && !file.delete()) {
                Files.write(Path.of(file + ".x"), new byte[0]);
            }
        }
    }

    private static void register(String path) {
        Map<String, Object> options = Map.of(Library.OPTION_ALLOW_OBJECTS, true);
        try (NativeLibrary stub = NativeLibrary.getInstance(path, options)) {
            // The JVM throws if a method does not match.
            stub.getFunction("berth_register").invoke(int.class, new Object[] {JNIEnv.CURRENT, JniStub.class}, options);
        }
    }
}
