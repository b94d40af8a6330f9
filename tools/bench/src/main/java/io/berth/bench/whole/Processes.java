package io.berth.bench.whole;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.Blackhole;

/** What processes use, and a load to measure under. */
final class Processes {
    private Processes() {}

    /** Returns the share of one processor that they take over the next seconds. */
    static double busyShare(List<ProcessHandle> processes, int seconds) throws InterruptedException {
        long before = cpuNanos(processes);
        TimeUnit.SECONDS.sleep(seconds);
        return (double) (cpuNanos(processes) - before) / (double) TimeUnit.SECONDS.toNanos(seconds);
    }

    /** Returns their resident memory together, with the pages that they share with others. */
    static double residentBytes(List<ProcessHandle> processes) throws IOException {
        double bytes = 0;
        for (ProcessHandle process : processes) {
            bytes += 1024
                    * Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                            .filter(line -> line.startsWith("VmRSS:"))
                            .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")))
                            .sum();
        }
        return bytes;
    }

    /** Measures while one thread for each processor computes without a pause. */
    static <T> T withEveryCoreBusy(Supplier<T> measurement) throws InterruptedException {
        List<Thread> threads = Stream.generate(() -> new Thread(Processes::compute, "busy"))
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();
        threads.forEach(Thread::start);
        try {
            return measurement.get();
        } finally {
            threads.forEach(Thread::interrupt);
            for (Thread thread : threads) {
                thread.join();
            }
        }
    }

    private static void compute() {
        while (!Thread.interrupted()) {
            Blackhole.consumeCPU(1000);
        }
    }

    private static long cpuNanos(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process ->
                        process.info().totalCpuDuration().orElseThrow().toNanos())
                .sum();
    }
}
