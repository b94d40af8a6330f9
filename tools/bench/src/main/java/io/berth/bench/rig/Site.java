package io.berth.bench.rig;

import io.berth.api.BackendProvider;
import io.berth.embedded.Berth;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** A prefix and a cache, for one Berth at a time. */
public record Site(Path root) {
    /** What the build has left for a run. */
    public static final Path BUILT = Path.of(System.getProperty("bench.built"));

    public static final Path WORK = BUILT.resolve("work");

    /** Returns a new one, which goes when the whole run ends. */
    public static Site empty() {
        try {
            Site site = new Site(Files.createTempDirectory(Files.createDirectories(WORK), "site"));
            Files.createDirectories(site.prefix().resolve("lib/berth"));
            return site;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path library(String name) {
        return BUILT.resolve("native/lib" + name + ".so");
    }

    public static Path jar(String artifact) {
        return BUILT.resolve("lib/" + artifact + ".jar");
    }

    /** Returns the context of the framework in which this Berth runs. */
    public static BundleContext framework(Berth berth) {
        return FrameworkUtil.getBundle(berth.runtime().getClass())
                .getBundleContext()
                .getBundle(0)
                .getBundleContext();
    }

    public Path prefix() {
        return root.resolve("prefix");
    }

    public Path cache() {
        return root.resolve("cache");
    }

    public Path dropIn(String name) {
        return prefix().resolve("lib/berth/lib" + name + ".so");
    }

    /** Returns a builder with the default settings, but for this site's directories. */
    public Berth.Builder builder() {
        return Berth.builder().set("prefixes", prefix().toString()).set("cache", cache().toString());
    }

    /** Starts a Berth that lasts as long as the process, and returns the first version of the sample from it. */
    public BackendProvider serveSample(Map<String, String> keys) throws InterruptedException {
        install(library("sample1"), prefix().resolve("lib/libsample.so"));
        Berth berth = builder().declare("sample", keys).start();
        // The probes of the built-in backends must not run into a measurement.
        berth.runtime().awaitSettled(Duration.ofMinutes(2));
        return berth.backend("sample");
    }

    /** Copies a file to this file system, and renames it into place. */
    public void install(Path file, Path target) {
        try {
            install(Files.readAllBytes(file), target);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void install(byte[] content, Path target) throws IOException {
        Files.move(Files.write(root.resolve("draft"), content), target, StandardCopyOption.ATOMIC_MOVE);
    }
}
