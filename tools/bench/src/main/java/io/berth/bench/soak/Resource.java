package io.berth.bench.soak;

import io.berth.bench.rig.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Something that a leak would make grow.
 *
 * @param slack how far it may end above its level after the warm-up, however long the run
 */
record Resource(String name, long slack, Gauge gauge) {
    interface Gauge {
        long read() throws IOException;
    }

    @SuppressWarnings("StreamResourceLeak") // count() closes them.
    static List<Resource> of(Site site) {
        return List.of(
                new Resource("descriptors", 2, () -> count(Files.list(Path.of("/proc/self/fd")))),
                new Resource(
                        "threads", 2, () -> ManagementFactory.getThreadMXBean().getThreadCount()),
                new Resource(
                        "children",
                        0,
                        () -> ProcessHandle.current().descendants().count()),
                new Resource(
                        "mappings",
                        0,
                        () -> count(Files.lines(Path.of("/proc/self/maps"))
                                .filter(line -> line.contains(site.cache().toString())))),
                // Verdicts and passed checks are kept on purpose, up to a limit of their own.
                new Resource(
                        "cache files",
                        10,
                        () -> count(Files.walk(site.cache())
                                .filter(file -> !file.startsWith(site.cache().resolve("verdicts"))
                                        && !file.startsWith(site.cache().resolve("checks"))))),
                new Resource("classes", 500, Resource::classes),
                new Resource(
                        "heap MB",
                        4,
                        () -> ManagementFactory.getMemoryMXBean()
                                        .getHeapMemoryUsage()
                                        .getUsed()
                                >> 20),
                new Resource("resident MB", 96, Resource::residentMegabytes));
    }

    /** Returns the greatest value if a file went away while it was counted, so that the reading is taken again. */
    long read() {
        try {
            return gauge.read();
        } catch (IOException | UncheckedIOException e) {
            return Long.MAX_VALUE;
        }
    }

    private static long count(Stream<?> things) {
        try (things) {
            return things.count();
        }
    }

    /** Counts them. The JVM's running total drifts upward by some in each thousand that it unloads. */
    private static long classes() {
        Object table;
        try {
            table = ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "vmClassloaderStats",
                            new Object[0],
                            new String[0]);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
        return Pattern.compile("Total = \\d+ +(\\d+)")
                .matcher(table.toString())
                .results()
                .mapToLong(total -> Long.parseLong(total.group(1)))
                .findFirst()
                .orElseThrow();
    }

    private static long residentMegabytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .sum();
    }
}
