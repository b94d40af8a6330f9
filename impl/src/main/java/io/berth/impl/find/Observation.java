package io.berth.impl.find;

import io.berth.impl.support.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The files that a conclusion rests on, those that were looked for in vain included.
 *
 * @param stillSince when the latest change was seen, on the monotonic clock
 */
public record Observation(Map<Path, Stamp> stamps, long stillSince) {
    /** Far enough back to count as still, and near enough not to overflow. */
    private static final Duration LONG_AGO = Duration.ofDays(365);

    /** How long after a change its event may ask for a scan. */
    private static final Duration EVENT_LAG = Duration.ofMillis(50);

    /** Observes a file for the first time. Its own change time says how long it has been still. */
    public static Observation of(Path file) {
        return new Observation(Map.of(), System.nanoTime() - LONG_AGO.toNanos())
                .followedBy(Map.of(file, Stamp.of(file)));
    }

    /** Returns this observation if it held in this scan, and otherwise what is there now. */
    public Observation again() {
        for (Map.Entry<Path, Stamp> each : stamps.entrySet()) {
            if (!StampCache.at(each.getKey()).equals(each.getValue())) {
                return now();
            }
        }
        return this;
    }

    private Observation now() {
        Map<Path, Stamp> now = new HashMap<>();
        stamps.keySet().forEach(path -> now.put(path, Stamp.of(path)));
        return now.equals(stamps) ? this : new Observation(now, timeOfChangeTo(now));
    }

    /** A long scan comes late to a file, which should not make it wait longer. */
    private long timeOfChangeTo(Map<Path, Stamp> later) {
        Instant wall = Instant.now();
        long now = System.nanoTime();
        Duration sinceAsked = Duration.ofNanos(now - StampCache.asked());
        Duration age = sinceAsked;
        for (Map.Entry<Path, Stamp> each : later.entrySet()) {
            Stamp before = stamps.getOrDefault(each.getKey(), Stamp.ABSENT);
            Stamp after = each.getValue();
            if (!after.equals(before)) {
                // A file's own time tells nothing of a link or a directory on the way, nor if its clock is another's.
                Duration own = Duration.between(after.changed(), wall);
                if (!Objects.equals(before.real(), after.real())
                        || own.isNegative()
                        || own.compareTo(sinceAsked.plus(EVENT_LAG)) > 0) {
                    return now;
                }
                age = own.compareTo(age) < 0 ? own : age;
            }
        }
        return now - age.toNanos();
    }

    public boolean holds() {
        return now().equals(this);
    }

    /** Returns a later observation, which may be of other files. A file server's clock counts only for new ones. */
    public Observation followedBy(Map<Path, Stamp> later) {
        long since = stillSince;
        for (Map.Entry<Path, Stamp> each : later.entrySet()) {
            Stamp before = stamps.get(each.getKey());
            if (!each.getValue().equals(before)) {
                Duration age =
                        before == null ? Duration.between(each.getValue().changed(), Instant.now()) : Duration.ZERO;
                if (age.compareTo(LONG_AGO) < 0) {
                    long changed = System.nanoTime() - (age.isNegative() ? 0 : age.toNanos());
                    since = changed - since > 0 ? changed : since;
                }
            }
        }
        return new Observation(Map.copyOf(later), since);
    }

    public Deadline stillFor(Duration time) {
        return new Deadline(stillSince + time.toNanos());
    }

    /** Tells whether each path still leads to the place that it did earlier, whatever is there now. */
    public boolean leadsTheSameWayAs(Observation earlier) {
        return stamps.entrySet().stream()
                .allMatch(each -> Objects.equals(
                        each.getValue().real(),
                        earlier.stamps.getOrDefault(each.getKey(), Stamp.ABSENT).real()));
    }

    /** Returns the real paths of the files that are there. */
    public Stream<Path> files() {
        return stamps.values().stream().map(Stamp::real).filter(Objects::nonNull);
    }
}
