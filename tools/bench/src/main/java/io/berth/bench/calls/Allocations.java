package io.berth.bench.calls;

import com.sun.management.ThreadMXBean;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Timing;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;

/** Counts what the calling thread allocates for each kind of call, once that has been compiled. */
public final class Allocations implements Scenario {
    private static final int CALLS = 500_000;

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws InterruptedException {
        Calls calls = new Calls();
        Calls.Bound bound = new Calls.Bound();
        bound.bind();
        Calls.Addition addition = new Calls.Addition();
        addition.lookUp();
        Map<String, Runnable> kinds = Map.ofEntries(
                Map.entry("scalar", () -> calls.scalarBerth(bound)),
                Map.entry("array", () -> calls.arrayBerth(bound)),
                Map.entry("critical", () -> calls.arrayBerthCritical(bound)),
                Map.entry("buffer", () -> calls.buffer(bound)),
                Map.entry("string", () -> calls.stringBerth(bound)),
                Map.entry("handle", () -> calls.handleBerth(bound)),
                Map.entry("callback", () -> calls.callbackBerth(bound)),
                Map.entry("out-parameter", () -> calls.outParameter(bound)),
                Map.entry("record", () -> calls.recordByValue(bound)),
                Map.entry("reference", () -> calls.recordByReference(bound)),
                Map.entry("errno", () -> calls.errno(bound)),
                Map.entry("variadic", () -> calls.variadic(bound)),
                Map.entry("op", () -> calls.op(addition)));
        kinds.forEach((kind, call) -> figures.put(kind, bytesOf(call)));
    }

    private static double bytesOf(Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] bytes = new double[21];
        for (int round = 0; round < bytes.length; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                call.run();
            }
            bytes[round] = (double) (threads.getCurrentThreadAllocatedBytes() - before) / CALLS;
        }
        return Timing.median(bytes);
    }
}
