package io.berth.bench.whole;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Debian's builds of JNI bindings. Unlike their makers' jars they link to the system's libraries, which Berth can serve too. */
final class DebianPeer {
    private DebianPeer() {}

    static Class<?> load(String jar, String name) throws IOException, ClassNotFoundException {
        URL[] path = {Path.of("/usr/share/java", jar).toUri().toURL()};
        return new URLClassLoader(path, ClassLoader.getPlatformClassLoader()).loadClass(name);
    }
}
