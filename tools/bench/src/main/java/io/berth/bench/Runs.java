package io.berth.bench;

import io.berth.bench.calls.Calls;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs each measurement in a new JVM. */
final class Runs {
    /** The median of the iterations, and the mean of what was allocated. */
    record Call(double nanos, double bytes) {}

    record Figures(Map<String, Double> byName) {
        double get(String name) {
            return Objects.requireNonNull(byName.get(name), name);
        }
    }

    private final boolean quick;
    private final Map<String, Call> calls = new HashMap<>();

    Runs(boolean quick) {
        this.quick = quick;
    }

    boolean isQuick() {
        return quick;
    }

    /** Runs a method of {@link Calls}, unless this run has already. */
    Call call(int jdk, String method) throws RunnerException {
        Call known = calls.get(jdk + method);
        if (known != null) {
            return known;
        }
        System.err.println("bench: " + method + " on " + jdk);
        List<String> options = options(jdk);
        // The framework's threads would keep the JVM for another 30 seconds.
        options.add("-Djmh.shutdownTimeout=0");
        options.add("-Djava.util.logging.config.file=/dev/null");
        RunResult result = new Runner(new OptionsBuilder()
                        .include(Calls.class.getName() + "." + method + "$")
                        .jvm(java(jdk))
                        .jvmArgs(options.toArray(String[]::new))
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .forks(1)
                        .warmupIterations(quick ? 3 : 5)
                        .warmupTime(TimeValue.milliseconds(300))
                        .measurementIterations(quick ? 3 : 7)
                        .measurementTime(TimeValue.milliseconds(300))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .output(Site.BUILT.resolve("jmh.log").toString())
                        .build())
                .runSingle();
        Call call = new Call(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore());
        calls.put(jdk + method, call);
        return call;
    }

    Figures scenario(int jdk, Class<? extends Scenario> scenario, Object... arguments)
            throws IOException, InterruptedException {
        List<String> command = command(jdk, Scenario.class.getName(), scenario.getName());
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        System.err.println("bench: " + scenario.getSimpleName() + " on " + jdk);
        Path log = Site.BUILT.resolve(scenario.getSimpleName() + ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        if (builder.start().waitFor() != 0) {
            throw new IOException("see " + log);
        }
        Map<String, Double> figures = new HashMap<>();
        for (String line : Files.readAllLines(log)) {
            if (line.startsWith(Scenario.MARK)) {
                String[] words = line.split(" ", -1);
                figures.put(words[1], Double.valueOf(words[2]));
            }
        }
        return new Figures(figures);
    }

    List<String> command(int jdk, String... rest) {
        List<String> command = new ArrayList<>(List.of(java(jdk), "-cp", System.getProperty("java.class.path")));
        command.addAll(options(jdk));
        command.addAll(List.of(rest));
        return command;
    }

    private List<String> options(int jdk) {
        List<String> options = new ArrayList<>(List.of(
                "-Dbench.built=" + Site.BUILT,
                "-Dbench.quick=" + quick,
                "-Djava.io.tmpdir=" + Site.WORK,
                "--enable-native-access=ALL-UNNAMED"));
        if (jdk > 17) {
            options.add("--sun-misc-unsafe-memory-access=allow");
        }
        return options;
    }

    private static String java(int jdk) {
        return Path.of(System.getProperty("bench.jdk" + jdk), "bin/java").toString();
    }
}
