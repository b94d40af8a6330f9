package io.berth.bench.whole;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** What processes use. */
final class Processes {
    private Processes() {}

    /** Returns the share of one processor that they take over the next seconds. */
    static double busyShare(List<ProcessHandle> processes, int seconds) throws InterruptedException {
        long before = cpuNanos(processes);
        TimeUnit.SECONDS.sleep(seconds);
        return (double) (cpuNanos(processes) - before) / (double) TimeUnit.SECONDS.toNanos(seconds);
    }

    private static long cpuNanos(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process ->
                        process.info().totalCpuDuration().orElseThrow().toNanos())
                .sum();
    }
}
