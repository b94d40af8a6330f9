package io.berth.bench;

import io.berth.bench.Runs.Figures;
import io.berth.bench.calls.Allocations;
import io.berth.bench.rig.Pair;
import io.berth.bench.whole.Arrival;
import io.berth.bench.whole.Isolated;
import io.berth.bench.whole.Kernels;
import io.berth.bench.whole.Swaps;
import io.berth.bench.whole.Wrappers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What is measured, beside what, and what it should come to. */
final class Targets {
    interface Group {
        void measure() throws Exception;
    }

    private static final Map<String, String> PEERS = Map.of(
            "Ffm", "raw FFM", "Jni", "JNI", "Jnr", "JNR", "JnaDirect", "JNA direct", "JnaInterface", "JNA interface");

    private static final double NO_TARGET = Double.NaN;

    /** What the last release took to recover from a crash, when it had to start a JVM. It is not measured again. */
    private static final double RELEASED_RECOVERY_NANOS = 505e6;

    private final Runs runs;
    private final Consumer<Row> table;

    Targets(Runs runs, Consumer<Row> table) {
        this.runs = runs;
        this.table = table;
    }

    Map<String, Group> groups() {
        Map<String, Group> groups = new LinkedHashMap<>();
        groups.put("calls", this::calls);
        groups.put("ops", this::ops);
        groups.put("kernels", this::kernels);
        groups.put("swaps", this::swaps);
        groups.put("arrival", this::arrival);
        groups.put("start", new StartTargets(runs, table));
        groups.put("isolation", this::isolation);
        groups.put("wrappers", this::wrappers);
        return groups;
    }

    private void calls() throws Exception {
        Rounds on25 = runs.calls(
                25,
                List.of(
                        "scalarFfmTwoThreads",
                        "scalarFfm",
                        "scalarBerth",
                        "scalarBerthTwoThreads",
                        "scalarJnaDirect",
                        "scalarJni",
                        "arrayBerth",
                        "arrayBerthCritical"));
        compare(on25, 25, "scalar", "Ffm", 2);
        compare(on25, 25, "scalar", "JnaDirect", 1 / 10.0);
        compare(on25, 25, "scalar", "Jni", NO_TARGET);
        add(
                "Array call with `@Critical`, JDK 25",
                on25.compare("arrayBerthCritical", "arrayBerth"),
                "copied",
                NO_TARGET);
        threads(on25, 25, "Ffm");

        Rounds on17 = runs.calls(
                17,
                List.of(
                        "scalarJnaDirectTwoThreads",
                        "scalarJnaDirect",
                        "scalarBerth",
                        "scalarBerthTwoThreads",
                        "scalarJnaInterface",
                        "scalarJnr",
                        "scalarJni"));
        compare(on17, 17, "scalar", "JnaInterface", 1 / 3.0);
        compareWithUsualPeers(on17, "scalar");
        for (String kind : List.of("array", "string")) {
            compareWithUsualPeers(
                    runs.calls(17, List.of(kind + "JnaDirect", kind + "Berth", kind + "Jnr", kind + "Jni")), kind);
        }
        threads(on17, 17, "JnaDirect");
    }

    private void compareWithUsualPeers(Rounds on17, String kind) {
        compare(on17, 17, kind, "JnaDirect", 1.15);
        compare(on17, 17, kind, "Jnr", NO_TARGET);
        compare(on17, 17, kind, "Jni", NO_TARGET);
    }

    /** The bare call shows what the machine itself makes of a second thread. */
    private void threads(Rounds rounds, int jdk, String bare) throws Exception {
        add(
                "Two threads on one backend, JDK " + jdk,
                rounds.compare("scalarBerthTwoThreads", "scalarBerth"),
                "one thread",
                1.2);
        add(
                "Two threads on " + PEERS.get(bare) + ", JDK " + jdk,
                rounds.compare("scalar" + bare + "TwoThreads", "scalar" + bare),
                "one thread",
                NO_TARGET);
        allocation("Allocated by a scalar call, JDK " + jdk, jdk, Allocations.SCALAR);
    }

    private void compare(Rounds rounds, int jdk, String kind, String peer, double target) {
        add(
                "Bound " + kind + " call, JDK " + jdk,
                rounds.compare(kind + "Berth", kind + peer),
                PEERS.getOrDefault(peer, peer),
                target);
    }

    private void add(String work, Pair pair, String peer, double target) {
        table.accept(
                Double.isNaN(target)
                        ? Row.beside(work, pair.ours(), peer, pair.theirs())
                        : Row.atMost(target, work, pair.ours(), peer, pair.theirs()));
    }

    private void ops() throws Exception {
        Rounds on17 = runs.calls(17, List.of("op", "scalarBerth"));
        add("Op on 16 floats, JDK 17", on17.compare("op", "scalarBerth"), "scalar call", 4);
        Rounds on25 = runs.calls(25, List.of("op"));
        double fromC = runs.scenario(25, Kernels.class, "add").get("c");
        table.accept(Row.beside("Op on 16 floats, JDK 25", on25.nanos("op"), "C", fromC)
                .against("≤ C + 100 ns", on25.nanos("op") <= fromC + 100));
        allocation("Allocated by that op, JDK 17", 17, Allocations.OP);
        allocation("Allocated by that op, JDK 25", 25, Allocations.OP);
    }

    private void allocation(String work, int jdk, String call) throws Exception {
        double bytes = runs.scenario(jdk, Allocations.class, call).get("bytes");
        table.accept(Row.alone(work, Row.number(bytes) + " B").against("0", bytes == 0));
    }

    private void kernels() throws Exception {
        for (String kernel : List.of("matmul", "dgemm")) {
            Figures figures = runs.scenario(17, Kernels.class, kernel);
            table.accept(
                    Row.atMost(1.02, "`" + kernel + "` at 512, JDK 17", figures.get("berth"), "C", figures.get("c")));
        }
    }

    private void swaps() throws Exception {
        Figures figures = runs.scenario(25, Swaps.class);
        table.accept(Row.beside(
                "p99.9 of a call during swaps, JDK 25", figures.get("swapping"), "quiet", figures.get("quiet")));
        table.accept(Row.alone(
                        "Calls that blocked in " + Row.count(figures.get("swaps")) + " swaps",
                        Row.count(figures.get("blocked")))
                .against("0", figures.get("blocked") == 0));
    }

    private void arrival() throws Exception {
        Figures figures = runs.scenario(17, Arrival.class);
        table.accept(Row.atMost(
                0.5,
                "A new library to its first answer",
                figures.get("berth"),
                "FileInstall",
                figures.get("fileinstall")));
    }

    private void isolation() throws Exception {
        Figures figures = runs.scenario(17, Isolated.class);
        table.accept(Row.atMost(
                0.1,
                "Isolated scalar call, back to back",
                figures.get("scalar"),
                "bare round trip",
                figures.get("bare")));
        table.accept(Row.atMost(
                1,
                "The same with every core busy",
                figures.get("scalarBusy"),
                "bare round trip",
                figures.get("bareBusy")));
        table.accept(Row.atMost(
                1.1, "Isolated op on 64 MiB", figures.get("tensor"), "in process", figures.get("tensorInProcess")));
        table.accept(Row.atMost(
                0.2,
                "A crash to the next good call",
                figures.get("recovery"),
                "the last release",
                RELEASED_RECOVERY_NANOS));
        table.accept(
                Row.alone("Resident memory of an idle host process", Row.number(figures.get("resident") / 1e6) + " MB")
                        .against("≤ 5 MB", figures.get("resident") <= 5e6));
        // The kernel counts in hundredths of a second, and one of those may fall in the time that is watched.
        table.accept(Row.alone("CPU of an idle host process", Row.percent(figures.get("idle")))
                .against("0, within 0.2%", figures.get("idle") <= 0.002));
    }

    private void wrappers() throws Exception {
        Figures figures = runs.scenario(17, Wrappers.class);
        double generate = figures.get("generate");
        double compile = figures.get("compile");
        table.accept(Row.alone(
                        "Wrappers for " + Row.count(figures.get("ops")) + " ops: generate + compile",
                        Row.time(generate) + " + " + Row.time(compile))
                .against("≤ 60 s", generate + compile <= 60e9));
    }
}
