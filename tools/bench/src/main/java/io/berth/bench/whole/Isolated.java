package io.berth.bench.whole;

import io.berth.api.BackendCrashedException;
import io.berth.api.BackendProvider;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.bench.rig.Pair;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** What {@code isolation = process} costs. */
public final class Isolated implements Scenario {
    private static final int ROUNDS = Timing.QUICK ? 30 : 100;
    private static final int BATCH = 1000;
    private static final int CRASHES = Timing.QUICK ? 5 : 15;
    private static final int FLOATS = 16 << 20;
    private static final int IDLE_SECONDS = Timing.QUICK ? 2 : 5;

    interface Fragile {
        int add(int a, int b);

        void crash();
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Fragile fragile =
                Site.empty().serveSample(Map.of("isolation", "process")).bind(Fragile.class);
        List<ProcessHandle> hosts = ProcessHandle.current().descendants().toList();
        if (hosts.isEmpty()) {
            throw new IllegalStateException("the backend has no process of its own");
        }
        try (Echo echo = Echo.start()) {
            Supplier<Pair> turns =
                    () -> Pair.inTurns(ROUNDS, () -> each(() -> fragile.add(20, 22)), () -> each(echo::roundTrip));
            Pair quiet = turns.get();
            figures.put("scalar", quiet.ours());
            figures.put("bare", quiet.theirs());
            Pair busy = Processes.withEveryCoreBusy(turns);
            figures.put("scalarBusy", busy.ours());
            figures.put("bareBusy", busy.theirs());
        }
        TimeUnit.SECONDS.sleep(1);
        figures.put("idle", Processes.busyShare(hosts, IDLE_SECONDS));
        figures.put("resident", Processes.residentBytes(hosts));
        // The sample has no other content to fall back on, so each crash is followed by a restart.
        figures.put(
                "recovery",
                Timing.median(DoubleStream.generate(() -> Timing.of(() -> crashAndCall(fragile)))
                        .limit(CRASHES)
                        .toArray()));
        largeTensor(figures);
    }

    private static double each(Runnable call) {
        return Timing.of(() -> {
                    for (int i = 0; i < BATCH; i++) {
                        call.run();
                    }
                })
                / BATCH;
    }

    private static void crashAndCall(Fragile fragile) {
        try {
            fragile.crash();
        } catch (BackendCrashedException expected) {
            if (fragile.add(20, 22) == 42) {
                return;
            }
        }
        throw new IllegalStateException("the backend did not crash and come back");
    }

    private static void largeTensor(Map<String, Double> figures) throws IOException, InterruptedException {
        try (Berth near = Site.empty().builder().start()) {
            Runnable inProcess = relu(near.backend("cpu"));
            String library = Objects.requireNonNull(near.runtime().status("cpu").library);
            Site site = Site.empty();
            // A file's declaration comes before that of the built-in bundle.
            Files.writeString(
                    site.prefix().resolve("lib/berth/cpu.properties"), "isolation = process\nlibrary = " + library);
            try (Berth far = site.builder().start()) {
                Runnable isolated = relu(far.backend("cpu"));
                if (Files.readString(Path.of("/proc/self/maps"))
                        .lines()
                        .anyMatch(line -> line.contains(site.cache().toString()) && line.contains(".so"))) {
                    throw new IllegalStateException("the isolated cpu backend is mapped in this process");
                }
                Pair times = Pair.inTurns(ROUNDS, () -> Timing.of(isolated), () -> Timing.of(inProcess));
                figures.put("tensor", times.ours());
                figures.put("tensorInProcess", times.theirs());
            }
        }
    }

    private static Runnable relu(BackendProvider cpu) {
        Op relu = cpu.op("relu");
        float[] values = new float[FLOATS];
        Tensor input = cpu.tensors().of(values);
        Tensor output = cpu.tensors().of(values);
        return () -> relu.callInto(output, input);
    }
}
