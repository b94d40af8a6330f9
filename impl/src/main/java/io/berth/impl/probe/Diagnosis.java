package io.berth.impl.probe;

import io.berth.impl.inspect.Tree;
import io.berth.impl.os.LibraryName;
import io.berth.impl.os.Signals;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the way in which a child ended into a verdict or a reason. */
public final class Diagnosis {
    /** After something that may have been the machine's fault: no memory, no time, no process. */
    private static final Duration RETRY = Duration.ofMinutes(1);

    private Diagnosis() {}

    static Verdict of(ChildRun run, Staged staged, Duration timeout) throws Refusal {
        List<String> report = run.report();
        String[] last = report.isEmpty() ? new String[] {"", ""} : (report.get(report.size() - 1) + " ").split(" ", 2);
        String detail = last[1].strip();
        String during = switch (last[0]) {
            case ProbeMain.LOADING -> "while loading";
            case ProbeMain.UNLOADING -> "while unloading, as it would when the JVM exits";
            case ProbeMain.INIT, ProbeMain.FINI -> "in its " + last[0] + " function " + detail;
            default -> "";
        };
        return switch (last[0]) {
            case ProbeMain.DONE ->
                new Verdict(true, Set.copyOf(details(report, ProbeMain.RELEASED)), sign(report, staged));
            // Unmapping the code under its own threads is no fault of the library's.
            case ProbeMain.UNLOADING_THREADS, ProbeMain.RELEASED -> new Verdict(false, Set.of(), sign(report, staged));
            case ProbeMain.REJECTED ->
                throw rejected(detail, output(run, staged), staged).perhapsCurableByAProcess();
            case ProbeMain.FAILED_CONSTRUCTOR ->
                throw Step.PROBE.unloadable(
                        "crashed or gave up while loading: " + detail, output(run, staged), Failure.ANOTHER_BUILD);
            case ProbeMain.TOOK_SIGNAL -> throw tookSignal(Integer.parseInt(detail), output(run, staged));
            case ProbeMain.LOADING, ProbeMain.INIT, ProbeMain.FINI, ProbeMain.UNLOADING -> {
                Refusal death = death(run, staged, during, timeout);
                throw run.timedOut() || run.exit().wasKilled() ? death : death.perhapsCurableByAProcess();
            }
            default ->
                throw notStarted(
                        run.timedOut()
                                ? "it took more than " + Text.of(timeout)
                                : "it exited with status " + run.exitStatus(),
                        output(run, staged));
        };
    }

    public static Refusal rejected(String loadersText, @Nullable String output, Staged staged) {
        return Step.PROBE.unloadable(
                "is rejected by the loader: " + staged.translate(loadersText),
                output,
                LoaderAdvice.of(loadersText, staged.tree()));
    }

    public static Refusal tookSignal(int signal, @Nullable String output) {
        return Step.PROBE
                .unloadable(
                        "replaces the JVM's handler for " + Signals.nameOf(signal)
                                + ", which would crash the JVM later",
                        output,
                        "turn that off in the library, remove isolation = none, or start the JVM with LD_PRELOAD="
                                + Path.of(System.getProperty("java.home"), "lib", "libjsig.so"))
                .curableByAProcess(changesHandler(signal));
    }

    public static String changesHandler(int signal) {
        return "it changes the handler of " + Signals.nameOf(signal);
    }

    public static String opens(Path module) {
        return "it opens " + module + " by itself";
    }

    private static Optional<String> sign(List<String> report, Staged staged) {
        Tree tree = staged.tree();
        Stream<String> signals =
                details(report, ProbeMain.TOOK_SIGNAL).stream().map(signal -> changesHandler(Integer.parseInt(signal)));
        Stream<String> modules = details(report, ProbeMain.OPENED).stream()
                .map(Path::of)
                .filter(file -> tree.libraries().stream()
                        .noneMatch(library ->
                                !library.isPrivate() && library.real().equals(file)))
                .filter(file -> !file.startsWith(System.getProperty("java.home"))
                        && LibraryName.parse(String.valueOf(file.getFileName())).isPresent())
                .filter(file -> tree.moduleSearch()
                        .filter(search -> !search.isCommon(file))
                        .isPresent())
                .map(Diagnosis::opens);
        return Stream.concat(signals, modules).findFirst();
    }

    static Refusal notStarted(String why, @Nullable String output) {
        return Step.PROBE
                .unloadable(
                        "cannot be probed, because the child JVM did not start: " + why,
                        output,
                        "this process must be able to run " + Path.of(System.getProperty("java.home"), "bin", "java")
                                + " within probe.timeout")
                .retryAfter(RETRY);
    }

    private static Refusal death(ChildRun run, Staged staged, String during, Duration timeout) {
        String output = output(run, staged);
        if (run.timedOut()) {
            return Step.PROBE
                    .unloadable(
                            "hung " + during + ": no answer within " + Text.of(timeout),
                            output,
                            "if it is only slow, raise probe.timeout in configuration io.berth")
                    .retryAfter(RETRY.plus(timeout.multipliedBy(10)));
        }
        String signal = run.exit().signal();
        if (signal == null) {
            return Step.PROBE.unloadable(
                    "called exit(" + run.exitStatus() + ") " + during,
                    output,
                    "see what it printed; a library must not end its process");
        }
        if (run.exit().wasKilled()) {
            return Step.PROBE
                    .unloadable(
                            "was killed (" + signal + ") " + during,
                            output,
                            "check whether the machine ran out of memory")
                    .retryAfter(RETRY);
        }
        return signal.equals("SIGILL")
                ? Step.PROBE.unloadable(
                        "ran an illegal instruction (SIGILL) " + during,
                        output,
                        "it traps on purpose or is built for a newer processor; put such builds under glibc-hwcaps/")
                : Step.PROBE.unloadable(
                        (signal.equals("SIGABRT") ? "aborted (" : "crashed (") + signal + ") " + during,
                        output,
                        Failure.ANOTHER_BUILD);
    }

    private static @Nullable String output(ChildRun run, Staged staged) {
        String text = run.exit().output();
        return text.isEmpty() ? null : staged.translate(text);
    }

    private static List<String> details(List<String> report, String stage) {
        String start = stage + " ";
        return report.stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }
}
