package io.berth.bench.whole;

import io.berth.bench.rig.Sample;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Recorder;

/** One thread calls without pause, at first in quiet and then through swaps. Each time includes a reading of the clock. */
public final class Swaps implements Scenario {
    private static final int SWAPS = Timing.QUICK ? 5 : 20;

    private final Recorder times = new Recorder(TimeUnit.MINUTES.toNanos(10), 3);
    private volatile int latest;
    private volatile boolean stopped;

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = Site.empty();
        Sample sample = site.serveSample(Map.of()).bind(Sample.class);
        FutureTask<Boolean> calling = new FutureTask<>(() -> call(sample), true);
        Thread caller = new Thread(calling);
        caller.start();

        // The first swap loads classes, which takes locks of the JVM's.
        swap(site, 10);
        TimeUnit.SECONDS.sleep(1);
        times.reset();
        TimeUnit.SECONDS.sleep(2);
        figures.put("quiet", (double) times.getIntervalHistogram().getValueAtPercentile(99.9));

        long stops = stops(caller);
        for (int swap = 0; swap < SWAPS; swap++) {
            swap(site, swap % 10 + 1);
        }
        figures.put("swapping", (double) times.getIntervalHistogram().getValueAtPercentile(99.9));
        figures.put("blocked", (double) (stops(caller) - stops));
        figures.put("swaps", (double) SWAPS);
        stopped = true;
        calling.get();
    }

    private void swap(Site site, int version) throws Exception {
        site.install(Site.library("sample" + version), site.prefix().resolve("lib/libsample.so"));
        Timing.until("version " + version, () -> latest == version);
    }

    private void call(Sample sample) {
        while (!stopped) {
            long start = System.nanoTime();
            int version = sample.version();
            times.recordValue(System.nanoTime() - start);
            latest = version;
        }
    }

    /** Returns how often a thread has had to wait for a lock or for another thread. */
    private static long stops(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return info.getBlockedCount() + info.getWaitedCount();
    }
}
