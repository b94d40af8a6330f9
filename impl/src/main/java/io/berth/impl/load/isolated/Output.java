package io.berth.impl.load.isolated;

import io.berth.impl.support.Deadline;
import io.berth.impl.support.Retry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Takes what a host prints to the log, a line at a time, and keeps the end of it. */
final class Output {
    private static final int MAX_LINE_BYTES = 2000;
    private static final int MAX_LINES_A_SECOND = 200;
    private static final int KEPT_LINES = 48;

    private final Consumer<String> log;
    private final InputStream stream;
    private final Runnable readAll = this::readAll;

    /** Guarded by this. */
    private final Deque<String> tail = new ArrayDeque<>();

    private Deadline secondEnds = Deadline.in(Duration.ZERO);
    private int linesThisSecond;

    Output(Consumer<String> log, InputStream stream) {
        this.log = log;
        this.stream = stream;
    }

    /** Returns when the stream has ended. A host whose output nobody reads would block, so this outlives a full heap. */
    void follow() {
        Retry.untilDone(readAll);
    }

    private void readAll() {
        ByteBuffer line = ByteBuffer.allocate(MAX_LINE_BYTES);
        try {
            for (int next = stream.read(); next >= 0; next = stream.read()) {
                if (next == '\n' || !line.put((byte) next).hasRemaining()) {
                    take(line);
                }
            }
            stream.close();
        } catch (IOException closed) {
            // The process has gone.
        }
        take(line);
    }

    private void take(ByteBuffer bytes) {
        String line = StandardCharsets.UTF_8.decode(bytes.flip()).toString().stripTrailing();
        bytes.clear();
        if (line.isEmpty()) {
            return;
        }
        synchronized (this) {
            tail.addLast(line);
            if (tail.size() > KEPT_LINES) {
                tail.removeFirst();
            }
        }
        if (secondEnds.hasPassed()) {
            secondEnds = Deadline.in(Duration.ofSeconds(1));
            linesThisSecond = 0;
        }
        if (++linesThisSecond <= MAX_LINES_A_SECOND) {
            log.accept(linesThisSecond < MAX_LINES_A_SECOND ? line : "(more lines in this second are left out)");
        }
    }

    synchronized String tail() {
        return String.join("\n", tail);
    }
}
