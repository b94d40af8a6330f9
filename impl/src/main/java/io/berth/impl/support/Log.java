package io.berth.impl.support;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Where changes and problems are told, one line each. */
@FunctionalInterface
public interface Log {
    /** Logs through the JDK. */
    Log SYSTEM = (level, line, cause) -> System.getLogger("io.berth").log(level, line, cause);

    void write(Level level, String line, @Nullable Throwable cause);

    default void info(String message) {
        tell(Level.INFO, message, null);
    }

    default void warn(String message) {
        warn(message, null);
    }

    default void warn(String message, @Nullable Throwable cause) {
        tell(Level.WARNING, message, cause);
    }

    /** Reports what some work has thrown. This never throws, even when the heap is full. */
    default void failed(String work, Throwable thrown) {
        try {
            warn(work + " failed: " + thrown, thrown);
        } catch (Throwable fullHeap) {
            // There is no memory to say it with.
        }
    }

    default void tell(Level level, String message, @Nullable Throwable cause) {
        try {
            write(level, Text.oneLine(message), cause);
        } catch (RuntimeException | Error brokenLog) {
            // A log that fails must not stop the change that it reports.
        }
    }
}
