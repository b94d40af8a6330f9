package io.berth.impl.find;

import io.berth.impl.os.FileAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a path leads to. Any write, replacement or flipped link on the way changes it: unlike the modification time, the
 * change time cannot be set back.
 *
 * @param real null if it leads nowhere
 */
public record Stamp(@Nullable Path real, Map<String, Object> attributes) {
    static final Stamp ABSENT = new Stamp(null, Map.of());
    private static final Duration COARSEST_TICK = Duration.ofSeconds(3);

    public static Stamp of(Path path) {
        try {
            if (!Files.exists(path)) {
                return ABSENT;
            }
            Path real = path.toRealPath();
            return new Stamp(real, FileAccess.current().attributes(real));
        } catch (IOException e) {
            return ABSENT;
        }
    }

    public boolean exists() {
        return real != null;
    }

    /** Tells whether a write from now on must change the stamp: one within the same tick of a coarse clock need not. */
    public boolean isConclusive() {
        return exists() && changed().plus(COARSEST_TICK).isBefore(Instant.now());
    }

    public Instant changed() {
        return exists()
                ? ((FileTime) Objects.requireNonNull(attributes.get(FileAccess.CHANGED))).toInstant()
                : Instant.EPOCH;
    }
}
