package io.berth.impl.load.isolated;

import io.berth.impl.call.op.SharedRegion;
import io.berth.impl.declare.Isolation;
import io.berth.impl.probe.Diagnosis;
import io.berth.impl.stage.NativeParts;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Retry;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the program of {@code host/main.c} that is linked to one private copy. */
public record HostProgram(Staged staged, Isolation isolation) {
    private static final int START_TRIES = 5;
    private static final int KEPT_OUTPUT_BYTES = 8192;

    /** What the loader exits with. */
    private static final int REJECTED = 127;

    /** Starts it with the regions that it is to map. */
    Process start(long exchange, List<SharedRegion> regions) throws IOException {
        Stream<Long> numbers = Stream.concat(
                Stream.of(ProcessHandle.current().pid(), isolation.stackBytes(), exchange),
                regions.stream()
                        .flatMap(region -> Stream.of((long) region.descriptor(), region.base(), region.size())));
        return start(numbers.map(String::valueOf).toList(), Map.of());
    }

    /**
     * Refuses a library with a symbol that nothing defines, as a linker would. A running host binds lazily, as a C program
     * does, and would die at that function's first call. This runs none of the library's constructors.
     */
    public void requireLinkable(Duration limit) throws Refusal, InterruptedException {
        Process check = null;
        try {
            check = start(List.of(), Map.of("LD_BIND_NOW", "1"));
            if (check.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS) && check.exitValue() == REJECTED) {
                throw rejected(
                        new String(check.getInputStream().readNBytes(KEPT_OUTPUT_BYTES), StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw cannotStart(e);
        } finally {
            if (check != null) {
                check.destroyForcibly();
            }
        }
    }

    /** Takes what the loader has printed, which starts with the program's path. */
    Refusal rejected(String output) {
        String text =
                output.strip().replaceAll("(?m)^" + Pattern.quote(staged.stub().getParent() + "/") + "[^:]*: ", "");
        return staged.exists() ? Diagnosis.rejected(text, null, staged) : staged.lost();
    }

    Refusal cannotStart(IOException e) {
        return !staged.exists()
                ? staged.lost()
                : Step.LOAD
                        .unloadable(
                                "cannot be given a process: " + Text.of(e),
                                "this process must be able to run programs from its cache")
                        .retryAfter(Duration.ofSeconds(10));
    }

    private Process start(List<String> arguments, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(NativeParts.host(staged).toString()).redirectErrorStream(true);
        builder.command().addAll(arguments);
        builder.environment().putAll(isolation.environment());
        builder.environment().putAll(variables);
        for (int tries = 1; ; tries++) {
            try {
                return builder.start();
            } catch (IOException e) {
                // A child that was started while the program was being written holds it open for a moment.
                if (tries == START_TRIES) {
                    throw e;
                }
                Retry.pause();
            }
        }
    }
}
