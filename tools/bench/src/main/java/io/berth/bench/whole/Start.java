package io.berth.bench.whole;

import io.berth.api.dto.BackendDTO;
import io.berth.bench.rig.Sample;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Starts Berth on a site of so many backends. With a third argument it goes on to swap one. After that it idles with {@link #IDLE}, and does so beside a growing log with {@link #LOG}. */
public final class Start implements Scenario {
    public static final String IDLE = "idle";
    public static final String LOG = "log";
    public static final String NO_SETTLE = "no-settle";
    static final String NO_CPU = "no-cpu.jar";

    private static final Duration LIMIT = Duration.ofMinutes(15);
    /** Long enough to take in several polls of a thousand backends. */
    private static final int IDLE_SECONDS = Timing.QUICK ? 2 : 32;

    /** The field of {@code /proc/self/stat}, counted from the state, with the page faults of children that have ended. */
    private static final int CHILD_FAULTS = 8;

    static Berth.Builder builder(Site site) {
        return site.builder().bundle(site.root().resolve(NO_CPU));
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = new Site(Path.of(arguments.get(0)));
        int count = Integer.parseInt(arguments.get(1));
        HashCounter hashes = new HashCounter();
        Security.insertProviderAt(hashes, 1);
        long faults = childFaults();
        Berth.Builder builder = arguments.contains(NO_SETTLE) ? builder(site).set("settle", "0") : builder(site);
        try (Berth berth = builder.start()) {
            berth.runtime().awaitSettled(LIMIT);
            figures.put("time", (double) TimeUnit.MILLISECONDS.toNanos(
                    ManagementFactory.getRuntimeMXBean().getUptime()));
            figures.put("children", childFaults() > faults ? 1.0 : 0.0);
            figures.put("hashed", (double) hashes.librariesHashed());
            List<BackendDTO> active = berth.runtime().status().backends.stream()
                    .filter(backend -> backend.name.matches("n\\d+") && backend.state == BackendDTO.State.ACTIVE)
                    .toList();
            if (active.size() != count) {
                throw new IllegalStateException(active.size() + " of " + count + " backends are active");
            }
            if (arguments.size() > 2) {
                System.gc();
                figures.put("heap", (double)
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
                Sample sample = berth.backend("n0").bind(Sample.class);
                figures.put("swap", swap(site, site.dropIn("n0"), Site.library("sample2"), sample::version));
            }
            if (arguments.contains(IDLE)) {
                figures.put("idle", idle());
            }
            if (arguments.contains(LOG)) {
                figures.put("log", idleBeside(site.dropIn("n0").resolveSibling("backends.log")));
            }
        }
    }

    private static double idle() throws InterruptedException {
        // Polls are frequent after a change, and the JIT is still at work.
        TimeUnit.SECONDS.sleep(IDLE_SECONDS / 2);
        return Processes.busyShare(List.of(ProcessHandle.current()), IDLE_SECONDS);
    }

    /** Another process appends the lines, so that its work does not count. */
    private static double idleBeside(Path log) throws IOException, InterruptedException {
        Process writer = new ProcessBuilder("sh", "-c", "while echo line; do sleep 0.1; done")
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        try {
            return idle();
        } finally {
            writer.destroy();
            writer.waitFor();
            Files.delete(log);
        }
    }

    /** Swaps a library that answers 1 for one that answers 2, and back, and returns the median time. */
    static double swap(Site site, Path library, Path second, IntSupplier answer) throws Exception {
        byte[] original = Files.readAllBytes(library);
        byte[] other = Files.readAllBytes(second);
        double[] times = new double[16];
        for (int i = 0; i < times.length; i++) {
            int version = 2 - i % 2;
            long start = System.nanoTime();
            site.install(version == 1 ? original : other, library);
            Timing.until("a swap", () -> answer.getAsInt() == version);
            times[i] = (double) (System.nanoTime() - start);
        }
        return Timing.median(times);
    }

    private static long childFaults() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[CHILD_FAULTS]);
    }
}
