package io.berth.bench;

import io.berth.bench.Runs.Figures;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.bench.whole.Crowd;
import io.berth.bench.whole.Filling;
import io.berth.bench.whole.Start;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The group {@code start}: what many backends and many files add to a start, to a swap and to idling. */
final class StartTargets implements Targets.Group {
    private final Runs runs;
    private final Consumer<Row> table;

    StartTargets(Runs runs, Consumer<Row> table) {
        this.runs = runs;
        this.table = table;
    }

    @Override
    public void measure() throws Exception {
        backends();
        files();
    }

    private void backends() throws Exception {
        int few = runs.isQuick() ? 10 : 100;
        int many = 10 * few;
        Site empty = Site.empty();
        Site site = Site.empty();
        warm(empty, 0);
        warm(site, few);
        double[] none = new double[runs.isQuick() ? 1 : 3];
        double[] some = new double[none.length];
        for (int i = 0; i < none.length; i++) {
            none[i] = runs.scenario(17, Start.class, empty.root(), 0).get("time");
            some[i] = runs.scenario(17, Start.class, site.root(), few).get("time");
        }
        Figures small = runs.scenario(17, Start.class, site.root(), few, Start.LOG);
        table.accept(
                Row.atMost(1.3, "Warm start, " + few + " backends", Timing.median(some), "none", Timing.median(none)));
        Figures smallAtOnce = runs.scenario(17, Start.class, site.root(), few, Start.NO_SETTLE);
        table.accept(Row.alone("Child processes in that start", small.get("children") == 0 ? "none" : "some")
                .against("none", small.get("children") == 0));
        table.accept(Row.alone("Libraries hashed in that start", Row.count(small.get("hashed")))
                .against("0", small.get("hashed") == 0));

        warm(site, many);
        Figures large = runs.scenario(17, Start.class, site.root(), many, Start.IDLE);
        String with = ", " + Row.count(many) + " backends";
        String fewer = "with " + few + ",";
        table.accept(Row.atMost(12, "Warm start" + with, large.get("time"), fewer, Timing.median(some)));
        double growth = large.get("heap") / small.get("heap");
        table.accept(new Row(
                        "Heap" + with,
                        Row.number(large.get("heap") / 1e6) + " MB",
                        fewer + " " + Row.number(small.get("heap") / 1e6) + " MB",
                        Row.number(growth),
                        "",
                        "")
                .against("≤ 12", growth <= 12));
        table.accept(Row.beside("One swap" + with, large.get("swap"), fewer, small.get("swap"))
                .against("≤ 1, within 5%", large.get("swap") <= 1.05 * small.get("swap")));
        Figures largeAtOnce = runs.scenario(17, Start.class, site.root(), many, Start.NO_SETTLE);
        table.accept(
                Row.atMost(1.1, "The same with `settle=0`", largeAtOnce.get("swap"), fewer, smallAtOnce.get("swap")));
        table.accept(Row.alone("Idle CPU" + with, Row.percent(large.get("idle")))
                .against("< 0.5%", large.get("idle") < 0.005));
        table.accept(Row.alone("CPU beside a busy log, " + few + " backends", Row.percent(small.get("log")))
                .against("< 1%", small.get("log") < 0.01));
    }

    private void files() throws Exception {
        int others = runs.isQuick() ? 5_000 : 50_000;
        table.accept(Row.atMost(
                1.5,
                "A swap beside its data and " + Row.count(others) + " other files",
                runs.scenario(17, Crowd.class, others).get("swap"),
                "none",
                runs.scenario(17, Crowd.class, 0).get("swap")));
    }

    /** A first start probes every library. Its hash is kept only once the file is a few seconds old, so another follows. */
    private void warm(Site site, int count) throws Exception {
        runs.scenario(17, Filling.class, site.root(), count);
        TimeUnit.SECONDS.sleep(3);
        runs.scenario(17, Start.class, site.root(), count);
    }
}
