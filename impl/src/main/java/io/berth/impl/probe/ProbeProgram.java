package io.berth.impl.probe;

import io.berth.impl.os.FirstUse;
import io.berth.impl.os.Hooks;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Mappings;
import io.berth.impl.os.Platform;
import io.berth.impl.os.Signals;
import io.berth.impl.os.Win32;
import io.berth.impl.os.WindowsLoader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/**
 * Writes out the child's program and command line. It is a JVM of the same installation, so it needs no compiler or
 * shell, and has the same libraries loaded that a backend could clash with. JNA is a resource of this bundle, because a
 * container need not keep any bundle as a file.
 */
final class ProbeProgram {
    private static final List<Class<?>> CLASSES = List.of(
            ProbeMain.class,
            Libc.class,
            Signals.class,
            FirstUse.class,
            Hooks.class,
            Mappings.class,
            Child.class,
            LinuxChild.class,
            WindowsChild.class,
            Loader.class,
            WindowsLoader.class,
            Win32.class,
            Platform.class);
    private static final int WARNS_OF_JNI = 24;
    private static final String JNA = "jna.jar";
    private static final String JNA_STUB = System.mapLibraryName("jnidispatch");

    private ProbeProgram() {}

    /** Returns the command, up to the program's own arguments. */
    static List<String> install(Path directory) throws IOException {

        extract(JNA, directory.resolve(JNA));
        try (JarFile jar = new JarFile(directory.resolve(JNA).toFile(), false)) {
            ZipEntry stub = jar.getEntry("com/sun/jna/" + com.sun.jna.Platform.RESOURCE_PREFIX + "/" + JNA_STUB);
            Files.copy(jar.getInputStream(stub), directory.resolve(JNA_STUB));
        }
        for (Class<?> outer : CLASSES) {
            for (Class<?> type : outer.getNestMembers()) {
                String file = type.getName().replace('.', '/') + ".class";
                extract("/" + file, directory.resolve(file));
            }
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Interpreted code raises no signal of its own, so the child outlives a stolen handler to report it.
                "-Xint",
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-Xss" + Libc.LOADER_STACK_BYTES,
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + directory.resolve("crash.log").toString().replace("%", "%%"),
                "-Djna.boot.library.path=" + directory,
                "-Djna.nounpack=true",
                "-D" + ProbeMain.PARENT + "=" + ProcessHandle.current().pid(),
                // Keeps JNA from running ldconfig.
                "-Djna.platform.library.path=",
                "-cp"));
        command.add(directory + File.pathSeparator + directory.resolve(JNA));

        // Only where JNI needs it: on older JVMs it turns the archived module graph off, which slows the start.
        if (Runtime.version().feature() >= WARNS_OF_JNI) {
            command.add(1, "--enable-native-access=ALL-UNNAMED");
        }
        command.add(ProbeMain.class.getName());
        return command;
    }

    static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // These would load the container's agents, or open its debug port, in the child.
        List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS").forEach(builder.environment()::remove);
        return builder;
    }

    private static void extract(String resource, Path file) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        try (InputStream in = Objects.requireNonNull(ProbeProgram.class.getResourceAsStream(resource), resource)) {
            Files.copy(in, file);
        }
    }
}
