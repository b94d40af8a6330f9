package io.berth.impl.stage;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/**
 * The two small binaries that the bundle carries for Linux, whose source is in {@code src/main/c}. Each private copy that needs
 * one gets its own, beside its stub. The host is the program of an isolated backend. The guard stands between a copy in
 * the container and the C library.
 */
public final class NativeParts {
    private static final String PLATFORM = "linux-" + System.getProperty("os.arch");
    private static final String HOST = "berth-host";
    private static final String GUARD = "guard.so";

    /** How the name of the library that the host was linked to starts. The name is as long as a path can be. */
    private static final String PLACEHOLDER = "LIBRARY0000";

    /** Of the functions in {@code imports.c}, those that need a guard by themselves. */
    private static final Set<String> GUARDED = Set.of(
            "dlopen",
            "exit",
            "_exit",
            "_Exit",
            "quick_exit",
            "fcntl",
            "fcntl64",
            "lockf",
            "lockf64",
            "sigaction",
            "signal",
            "bsd_signal",
            "sysv_signal",
            "__sysv_signal");

    private static final Optional<byte[]> HOST_CODE = resource("host");
    private static final Optional<byte[]> GUARD_CODE = resource("guard");

    private NativeParts() {}

    /** Returns why no backend can have a process of its own here, if that is so. */
    public static Optional<String> whyNoHost() {
        if (Platform.current() != Platform.LINUX) {
            return Optional.of("isolation is not available on " + Platform.current());
        }
        return HOST_CODE.isPresent()
                ? Optional.empty()
                : Optional.of("this build of Berth has no host program for " + PLATFORM);
    }

    /** Returns the program that is linked to a copy. One that was staged for the container gets it only now, for its survey. */
    public static Path host(Staged staged) throws IOException {
        Path host = staged.stub().resolveSibling(HOST);
        Library root = staged.tree().root();
        // Two surveys of one copy may come at once.
        synchronized (staged.layout()) {
            if (Files.notExists(host)) {
                writeHost(staged.stub(), root.isPrivate() ? staged.copyOf(root) : root.real());
            }
        }
        return host;
    }

    static void writeHost(Path stub, Path library) throws IOException {
        byte[] program = HOST_CODE
                .orElseThrow(() -> new IOException(whyNoHost().orElseThrow()))
                .clone();
        int name = new String(program, StandardCharsets.ISO_8859_1).indexOf(PLACEHOLDER);
        ByteBuffer.wrap(program).put(name, Libc.terminated(library.toString()));
        Files.setPosixFilePermissions(
                Files.write(stub.resolveSibling(HOST), program), PosixFilePermissions.fromString("r-x------"));
    }

    /** Returns the guard of a copy that was staged for the container, if it needs one and Berth has it. */
    public static Optional<Path> guard(Staged staged) {
        return needsGuard(staged.tree()) ? Optional.of(staged.stub().resolveSibling(GUARD)) : Optional.empty();
    }

    static void writeGuardIfNeeded(Path stub, Tree tree) throws IOException {
        if (needsGuard(tree)) {
            Files.write(stub.resolveSibling(GUARD), GUARD_CODE.orElseThrow());
        }
    }

    private static boolean needsGuard(Tree tree) {
        return GUARD_CODE.isPresent() && tree.imported(GUARDED::contains).isPresent();
    }

    private static Optional<byte[]> resource(String name) {
        try (InputStream in = Platform.current() == Platform.LINUX
                ? NativeParts.class.getResourceAsStream(PLATFORM + "/" + name)
                : null) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
