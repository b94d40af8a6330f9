package io.berth.bench;

import io.berth.bench.whole.ClientCalls;
import java.util.List;
import java.util.function.Consumer;

/** What a JNI call costs in a client, beside the same class and library without Berth. */
record ClientTargets(Runs runs, Consumer<Row> table) implements Targets.Group {
    @Override
    public void measure() throws Exception {
        for (int jdk : List.of(17, 25)) {
            Runs.Figures figures = runs.scenario(jdk, ClientCalls.class);
            add(figures, ClientCalls.PINNED, "JNI call in a client, JDK " + jdk, 1.02);
            add(figures, ClientCalls.STATELESS, "JNI call in a client with `stateless`, JDK " + jdk, 1.5);
        }
    }

    private void add(Runs.Figures figures, String client, String work, double target) {
        table.accept(Row.atMost(
                target, work, figures.get(client), "without Berth", figures.get(client + ClientCalls.BESIDE)));
    }
}
