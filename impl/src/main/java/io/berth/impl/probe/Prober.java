package io.berth.impl.probe;

import io.berth.impl.declare.Declaration;
import io.berth.impl.find.Machine;
import io.berth.impl.find.Stamp;
import io.berth.impl.os.Cache;
import io.berth.impl.stage.Notes;
import io.berth.impl.stage.Sha256;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Probes one backend's copies, each content once.
 *
 * <p>A pass is kept on disk. A failure is kept in memory only: its cause may be a device or a variable that the key knows
 * nothing of, and a restart or a reload is how an operator says that it is mended.
 */
public final class Prober {
    /** Changes whenever a verdict would mean something else. */
    private static final String FORMAT = "2";

    private static final int MAX_FAILURES = 64;
    private static final Duration LEAD_TIME = Duration.ofSeconds(1);

    private final Machine machine;
    private final Map<String, Refusal> failures = new ConcurrentHashMap<>();

    public Prober(Machine machine) {
        this.machine = machine;
    }

    /** A copy for the child to load first. */
    public record Predecessor(Staged staged, Declaration declaration) {}

    public void forgetFailures() {
        failures.clear();
    }

    /** Notes that what has failed a probe has failed in a process of its own too, so that neither is repeated. */
    public void confirm(Failure failure) {
        failures.replaceAll((key, refusal) -> refusal.failure().equals(failure) ? refusal.incurable() : refusal);
    }

    /** Gets a child ready, if a library is about to have settled. */
    public static void anticipate(Deadline settled, Cache cache, Executor background, BooleanSupplier wanted) {
        if (settled.remaining().compareTo(LEAD_TIME) < 0) {
            Standby.offer(cache, background, Deadline.in(LEAD_TIME.multipliedBy(2)), wanted);
        }
    }

    /** Returns the verdict. If a slow child stops being wanted, it is killed and this is cancelled. */
    public Verdict probe(
            Staged staged,
            Declaration declaration,
            @Nullable Predecessor before,
            Cache cache,
            Duration timeout,
            BooleanSupplier wanted)
            throws Refusal, InterruptedException {
        String init = declaration.get(Declaration.INIT).orElse("");
        String fini = declaration.get(Declaration.FINI).orElse("");
        String earlierInit =
                before == null ? "" : before.declaration().get(Declaration.INIT).orElse("");
        String key = key(
                staged,
                List.of(init, fini, before == null ? "" : before.staged().content(), earlierInit));
        Refusal earlier = failures.get(key);
        if (earlier != null && !earlier.isLifted()) {
            throw earlier;
        }
        Optional<Verdict> known = Notes.VERDICTS.find(cache, key).map(Verdict::of);
        if (known.isPresent()) {
            return known.get();
        }
        try {
            List<String> task = List.of(
                    staged.directory().toString(),
                    staged.stub().toString(),
                    init,
                    fini,
                    before == null ? "" : before.staged().stub().toString(),
                    earlierInit,
                    staged.tree().opensModules() ? "yes" : "");
            ChildRun run = ChildRun.of(cache, task, timeout, wanted);
            Verdict verdict = Diagnosis.of(run, staged, timeout);
            // Running out of time while unloading may say more of the machine than of the library.
            if (!run.timedOut()) {
                Notes.VERDICTS.store(cache, key, verdict.lines());
            }
            return verdict;
        } catch (IOException e) {
            throw Diagnosis.notStarted(Text.of(e), null);
        } catch (Refusal refusal) {
            if (failures.size() >= MAX_FAILURES) {
                failures.clear();
            }
            failures.put(key, refusal);
            throw refusal;
        }
    }

    /** Returns a hash of all that may change what a copy does on this machine, and of some more circumstances. */
    public String key(Staged staged, List<String> circumstances) {
        List<String> parts = new ArrayList<>(List.of(
                FORMAT,
                staged.content(),
                System.getProperty("java.home"),
                Runtime.version().toString(),
                System.getenv().getOrDefault("LD_PRELOAD", ""),
                machine.processorFlags().toString()));
        parts.addAll(circumstances);
        staged.tree().libraries().stream()
                .filter(library -> !library.isPrivate())
                .forEach(common ->
                        parts.add(new TreeMap<>(Stamp.of(common.path()).attributes()).toString()));
        return Sha256.of(parts);
    }
}
