package io.berth.impl.probe;

import io.berth.impl.os.Cache;
import io.berth.impl.support.Cancellation;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * How one child process went.
 *
 * @param report the lines that {@link ProbeMain} wrote
 * @param output the end of what it printed
 */
record ChildRun(List<String> report, boolean timedOut, int exitStatus, boolean calledExit, String output) {
    private static final int KEPT_OUTPUT_CHARS = 8192;
    private static final long POLL_MILLIS = 20;

    /** The verdict is in by then; only the choice to unmap depends on the rest. */
    private static final Duration UNLOAD_LIMIT = Duration.ofSeconds(3);

    /** @throws CancellationException when the answer is no longer wanted */
    static ChildRun of(Cache cache, List<String> task, Duration timeout, BooleanSupplier wanted)
            throws Refusal, IOException, InterruptedException {
        Launch launch = null;
        try (ChildPermit permit = ChildPermit.await(wanted)) {
            launch = Standby.take(cache);
            launch.assign(task);
            Process child = launch.process();
            Path reportFile = launch.report();
            Deadline permitLapses = Deadline.in(ChildPermit.LENGTH);
            Deadline limit = Deadline.in(timeout);
            StringBuilder output = new StringBuilder();
            boolean ended = false;
            while (!ended && !limit.hasPassed()) {
                ended = child.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
                keepTail(child.getInputStream(), output);
                if (permitLapses.hasPassed()) {
                    Cancellation.unless(wanted);
                    List<String> report = lines(reportFile);
                    if (!report.isEmpty()) {
                        permit.childIsUp();
                    }
                    if (report.contains(ProbeMain.UNLOADING_THREADS + " ")) {
                        limit = limit.orSooner(Deadline.in(UNLOAD_LIMIT));
                    }
                }
            }
            boolean calledExit = Files.notExists(Path.of(reportFile + ProbeMain.NOT_EXITED));
            return new ChildRun(
                    lines(reportFile), !ended, ended ? child.exitValue() : 0, calledExit, output.toString());
        } finally {
            if (launch != null) {
                launch.end();
            }
        }
    }

    ChildExit exit() {
        return new ChildExit(exitStatus, calledExit, output);
    }

    /** Never blocks: a daemon that the library started may hold the pipe open after the child has gone. */
    private static void keepTail(InputStream pipe, StringBuilder tail) throws IOException {
        tail.append(new String(pipe.readNBytes(pipe.available()), StandardCharsets.UTF_8));
        tail.delete(0, Math.max(0, tail.length() - KEPT_OUTPUT_CHARS));
    }

    private static List<String> lines(Path report) throws IOException {
        try {
            return new String(Files.readAllBytes(report), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }
}
