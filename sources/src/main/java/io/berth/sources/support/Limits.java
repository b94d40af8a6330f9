package io.berth.sources.support;

import java.time.Duration;

/**
 * What a source may cost.
 *
 * @param bytes of a download, and of an archive's files together
 * @param entries of an archive or a source tree
 * @param silence how long a server may take to connect, or to send anything
 * @param step how long one download or one run of CMake may take
 */
public record Limits(long bytes, int entries, Duration silence, Duration step) {
    public static final Limits STANDARD = new Limits(16L << 30, 200_000, Duration.ofSeconds(30), Duration.ofHours(2));

    public Problem tooLarge() {
        return new Problem(
                "is larger than the limit of " + (bytes >> 20) + " MiB",
                "unpack it yourself, and name it with install_prefix://");
    }

    public Problem tooMany() {
        return new Problem(
                "has more than the limit of " + entries + " files and directories",
                "leave some out, or prepare it yourself and name it with install_prefix://");
    }
}
