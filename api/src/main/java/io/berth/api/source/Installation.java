package io.berth.api.source;

import java.time.Instant;
import java.util.List;

/**
 * What one source has put into a prefix.
 *
 * @param name as {@link Source#name()} gave it; no two in a prefix have the same
 * @param source as {@link Source#toString()} gave it, without credentials
 * @param files sorted, relative to the prefix, with {@code /} between names
 */
public record Installation(String name, String source, Instant time, List<String> files) {
    /** Copies the list. */
    public Installation {
        files = List.copyOf(files);
    }
}
