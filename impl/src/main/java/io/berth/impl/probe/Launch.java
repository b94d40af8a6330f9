package io.berth.impl.probe;

import io.berth.impl.os.Cache;
import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Refusal;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A probe's JVM, which starts without knowing its library and then waits to be told. */
record Launch(Process process, Path scratch) {
    private static final long KILL_SECONDS = 5;
    private static final String REPORT = "report";

    /** The child ends with the calling thread. */
    static Launch start(Cache cache) throws Refusal, IOException {
        Path scratch = cache.newDirectory(".probe");
        try {
            List<String> command = program(scratch, cache);
            command.add(scratch.resolve(REPORT).toString());
            return new Launch(ProbeProgram.builder(command).start(), scratch);
        } catch (IOException | Refusal e) {
            FileTrees.delete(scratch);
            throw e;
        }
    }

    private static List<String> program(Path scratch, Cache cache) throws Refusal {
        try {
            return ProbeProgram.install(scratch);
        } catch (IOException e) {
            throw cache.unusable(e);
        }
    }

    Path report() {
        return scratch.resolve(REPORT);
    }

    /** Tells whether it still runs, and nobody has emptied the cache under it. */
    boolean isIntact() {
        return process.isAlive() && Files.exists(scratch);
    }

    void assign(List<String> task) {
        try (DataOutputStream input = new DataOutputStream(process.getOutputStream())) {
            for (String part : task) {
                input.writeUTF(part);
            }
        } catch (IOException e) {
            // It has died, and what it printed says why.
        }
    }

    void end() throws InterruptedException {
        try {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
            }
            process.destroyForcibly().waitFor(KILL_SECONDS, TimeUnit.SECONDS);
        } finally {
            FileTrees.delete(scratch);
        }
    }
}
