package io.berth.impl.load.isolated;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one host. A thread gets the one that it had last, so that what a library keeps for a thread, such as
 * its latest error, is still there at the next call.
 */
final class Connections {
    /** Past this many, a thread takes any that is idle. */
    private static final int MAX_KEPT_APART = 256;

    private static final int MAX_SPARE = 4;

    private final Map<Long, Connection> byThread = new ConcurrentHashMap<>();

    /** Guarded by this. */
    private final List<Connection> all = new ArrayList<>();

    private volatile boolean dead;

    /** Returns one that it has claimed, or null if a new one is needed. */
    @Nullable
    Connection claim() {
        Connection own = byThread.get(Thread.currentThread().getId());
        return own != null && own.claim() ? own : claimSpare();
    }

    private synchronized @Nullable Connection claimSpare() {
        for (Connection spare : all) {
            if ((all.size() >= MAX_KEPT_APART || !spare.hasCaller()) && spare.claim()) {
                byThread.values().remove(spare);
                spare.assignToThisThread();
                byThread.put(Thread.currentThread().getId(), spare);
                return spare;
            }
        }
        return null;
    }

    /** Adds a claimed one for this thread. If the host has died, its first reply says so. */
    synchronized void add(Connection connection) {
        if (dead) {
            connection.soundAlarm();
        } else {
            all.add(connection);
            byThread.put(Thread.currentThread().getId(), connection);
        }
    }

    void release(Connection connection) {
        connection.release();
        if (dead && connection.claim()) {
            connection.close();
        }
    }

    /** Closes all but a few of those whose threads have ended. Only the host's watcher calls this. */
    synchronized void trim() {
        List<Connection> unused =
                all.stream().filter(each -> !each.hasCaller()).skip(MAX_SPARE).toList();
        for (Connection connection : unused) {
            if (connection.claim()) {
                all.remove(connection);
                byThread.values().remove(connection);
                connection.soundAlarm();
                connection.close();
            }
        }
    }

    synchronized boolean isAnyOverdue() {
        return all.stream().anyMatch(Connection::isOverdue);
    }

    /** Wakes every caller, and closes each connection as soon as it is idle. */
    synchronized void hostHasDied() {
        dead = true;
        for (Connection connection : all) {
            connection.soundAlarm();
            if (connection.claim()) {
                connection.close();
            }
        }
        all.clear();
        byThread.clear();
    }
}
