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
        write(Level.INFO, Text.oneLine(message), null);
    }

    default void warn(String message) {
        warn(message, null);
    }

    default void warn(String message, @Nullable Throwable cause) {
        write(Level.WARNING, Text.oneLine(message), cause);
    }
}
