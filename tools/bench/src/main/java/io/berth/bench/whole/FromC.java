package io.berth.bench.whole;

import io.berth.bench.rig.Site;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Objects;

/** A running {@code from_c.c}. */
final class FromC implements AutoCloseable {
    private final Writer requests;
    private final BufferedReader replies;

    FromC(String library, String work, int size) throws IOException {
        Process process = new ProcessBuilder(
                        Site.BUILT.resolve("native/from_c").toString(), library, work, Integer.toString(size))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        requests = process.outputWriter();
        replies = process.inputReader();
    }

    /** Returns the nanoseconds for each of so many calls, by the program's own clock. */
    double time(int calls) {
        try {
            requests.write(calls + "\n");
            requests.flush();
            return Double.parseDouble(Objects.requireNonNull(replies.readLine(), "from_c has ended")) / calls;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        requests.close();
    }
}
