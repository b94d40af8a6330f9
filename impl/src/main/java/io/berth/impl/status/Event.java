package io.berth.impl.status;

import io.berth.impl.find.Candidate;
import io.berth.impl.kind.Served;
import io.berth.impl.serve.Retirement;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Something that has happened to one backend. Its log lines and the history in its status are made from these alone. */
public record Event(Instant time, Change change) {
    public static Event now(Change change) {
        return new Event(Instant.now(), change);
    }

    /** What has happened. */
    public sealed interface Change {
        /** Returns the line for the log, without the backend's name, if it needs one. */
        Optional<String> message();

        default boolean isWarning() {
            return true;
        }
    }

    /** A generation has become the active one, by a swap or as the first. */
    public record Activated(Served generation, boolean swap) implements Change {
        @Override
        public Optional<String> message() {
            String what = generation
                    .target()
                    .map(Served::name)
                    .orElseGet(() -> generation.build().library().toString());
            return Optional.of((swap ? "swapped to " : "serving ") + what + " as generation "
                    + generation.generation().number());
        }

        @Override
        public boolean isWarning() {
            return false;
        }
    }

    /** Nothing serves any more. */
    public record Withdrawn(String because) implements Change {
        @Override
        public Optional<String> message() {
            return Optional.of("withdrawn, because " + because);
        }

        @Override
        public boolean isWarning() {
            return false;
        }
    }

    /** A generation's code has ended. It may never have served. */
    public record Retired(Served generation, Retirement outcome) implements Change {
        @Override
        public Optional<String> message() {
            return Optional.ofNullable(outcome.keptBecause())
                    .map(why -> "a retired copy of " + generation.build().library() + " stays mapped, because " + why);
        }

        @Override
        public boolean isWarning() {
            return false;
        }
    }

    /** The process of the active generation, or of a draining one, has ended. Only the backend that owns it logs that. */
    public record Crashed(Served generation, Failure failure, boolean draining) implements Change {
        @Override
        public Optional<String> message() {
            return generation
                    .ownHost()
                    .map(own -> "the process of " + (draining ? "the draining " : "") + "generation "
                            + generation.generation().number() + " " + failure.cause()
                            + (draining || failure.output() == null ? "" : "; its last output: " + failure.output()));
        }
    }

    /** After a crash, a new process or the previous generation has not come to serve. */
    public record RecoveryFailed(Failure failure, boolean fallBack) implements Change {
        @Override
        public Optional<String> message() {
            return Optional.of((fallBack ? "the previous generation " : "its new process ") + failure.cause());
        }
    }

    /** A candidate has been refused. {@link Obstructed} tells of that once it is clear what serves instead. */
    public record Refused(Candidate candidate, Failure failure) implements Change {
        @Override
        public Optional<String> message() {
            return Optional.empty();
        }
    }

    /** The backend has settled for less than its first choice. */
    public record Obstructed(String reason, @Override boolean isWarning) implements Change {
        @Override
        public Optional<String> message() {
            return Optional.of(reason);
        }
    }

    /** Leases have held a superseded generation for longer than a limit. */
    public record LeasesOverdue(Served generation, Duration limit, Map<String, Integer> byBundle) implements Change {
        @Override
        public Optional<String> message() {
            List<String> holders = byBundle.entrySet().stream()
                    .map(each -> each.getKey() + " (" + each.getValue() + ")")
                    .toList();
            return Optional.of("generation " + generation.generation().number() + " was superseded over "
                    + Text.of(limit) + " ago, and is still held by leases of " + Text.join(holders)
                    + "; close a lease when it is superseded");
        }
    }
}
