package io.berth.impl.load.isolated;

import io.berth.impl.os.Libc;
import io.berth.impl.support.Deadline;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two pipes to one thread of a host. Whoever has claimed it makes one call at a time.
 *
 * <p>They are streams and not channels, because an interrupt must not end the wait for a call that goes on. They have no
 * name: the host opens them through {@code /proc}, as only this user can.
 */
@SuppressWarnings("ByteBufferBackingArray") // Both were allocated on the heap.
final class Connection {
    private static final int CLOSE_ON_EXEC = 0x8_0000;

    private final int[] toHost = new int[2];
    private final int[] fromHost = new int[2];
    private final FileOutputStream requests;
    private final InputStream replies;

    /** The end that {@code requests} writes to. It is never read, and only tells how much is still in the pipe. */
    private final InputStream backlog;

    /** A process that the library has forked may hold the host's end, so the end of the stream would not do. */
    private final OutputStream alarm;

    private final ByteBuffer request = Wire.buffer(Wire.MAX_REQUEST_BYTES);
    private final ByteBuffer reply = Wire.buffer(Wire.REPLY_BYTES);
    private final AtomicBoolean claimed = new AtomicBoolean(true);
    private volatile WeakReference<Thread> caller = new WeakReference<>(Thread.currentThread());
    private volatile @Nullable Deadline deadline;
    private boolean refused;

    /** Starts claimed. */
    Connection() throws IOException {
        Arrays.fill(toHost, -1);
        Arrays.fill(fromHost, -1);
        List<AutoCloseable> opened = new ArrayList<>();
        try {
            if ((int) Libc.call("pipe2", toHost, CLOSE_ON_EXEC) != 0
                    || (int) Libc.call("pipe2", fromHost, CLOSE_ON_EXEC) != 0) {
                throw new IOException("Too many open files");
            }
            requests = new FileOutputStream("/proc/self/fd/" + toHost[1]);
            backlog = new FileInputStream(requests.getFD());
            opened.add(requests);
            replies = new FileInputStream("/proc/self/fd/" + fromHost[0]);
            opened.add(replies);
            alarm = new FileOutputStream("/proc/self/fd/" + fromHost[1]);
        } catch (IOException e) {
            opened.forEach(Connection::closeQuietly);
            dropDescriptors();
            throw e;
        }
    }

    /** Returns the line that has a host open its ends. */
    String order() {
        return toHost[0] + " " + fromHost[1] + "\n";
    }

    /** Closes what the host opened its ends by. */
    void dropDescriptors() {
        Stream.of(toHost, fromHost)
                .flatMapToInt(Arrays::stream)
                .filter(each -> each >= 0)
                .forEach(each -> Libc.call("close", each));
    }

    boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    void release() {
        claimed.set(false);
    }

    void assignToThisThread() {
        caller = new WeakReference<>(Thread.currentThread());
    }

    boolean hasCaller() {
        Thread thread = caller.get();
        return thread != null && thread.isAlive();
    }

    void limitTo(@Nullable Deadline end) {
        deadline = end;
    }

    boolean isOverdue() {
        Deadline end = deadline;
        return end != null && end.hasPassed();
    }

    ByteBuffer newRequest(byte kind, long first) {
        return request.clear().put(kind).putLong(first);
    }

    /** Sends the request, and returns the reply, or null if the host has died. */
    @Nullable
    ByteBuffer exchange() {
        try {
            requests.write(request.array(), 0, request.position());
        } catch (IOException hostHasGone) {
            // The alarm follows as soon as it is known how.
            refused = true;
        }
        return awaitReply();
    }

    /** Tells whether the host, which has died, is known never to have read the request. */
    boolean isUnread() {
        try {
            return refused || backlog.available() > 0;
        } catch (IOException e) {
            return false;
        }
    }

    @Nullable
    ByteBuffer awaitReply() {
        try {
            boolean whole = replies.read(reply.array()) == Wire.REPLY_BYTES;
            return whole && reply.getInt(0) == Wire.ANSWERED ? reply : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Wakes the caller, or the next. Only the host's watcher calls this, and only once. */
    void soundAlarm() {
        try (alarm) {
            alarm.write(Wire.buffer(Wire.REPLY_BYTES).putInt(Wire.DEAD).array());
        } catch (IOException closedAlready) {
            // Nobody is left to wake.
        }
    }

    /** The caller has claimed it, and never releases it. */
    void close() {
        closeQuietly(requests);
        closeQuietly(replies);
    }

    private static void closeQuietly(AutoCloseable stream) {
        try {
            stream.close();
        } catch (Exception e) {
            // A pipe has nothing to flush.
        }
    }
}
