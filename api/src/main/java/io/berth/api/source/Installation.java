package io.berth.api.source;

import java.time.Instant;
import java.util.List;

/**
 * What one source has put into a prefix.
 *
 * @param name as {@link Source#name()} gave it; no two in a prefix have the same
 * @param source as {@link Source#toString()} gave it, without credentials
 * @param files sorted, relative to the prefix, with {@code /} between names
 * @param kept where the files now are that the owner had changed, spelled as {@code files}. Only the result of an
 *     install or a removal has any.
 */
public record Installation(String name, String source, Instant time, List<String> files, List<String> kept) {
    /** Copies the lists. */
    public Installation {
        files = List.copyOf(files);
        kept = List.copyOf(kept);
    }

    /** Creates one that has kept nothing. */
    public Installation(String name, String source, Instant time, List<String> files) {
        this(name, source, time, files, List.of());
    }

    /** Returns this with other kept files. */
    public Installation withKept(List<String> paths) {
        return new Installation(name, source, time, files, paths);
    }
}
