package io.berth.impl.support;

import org.jspecify.annotations.Nullable;

/**
 * Why a candidate does not serve.
 *
 * @param cause one line whose unstated subject is the candidate
 * @param output what the loader or the library printed
 */
public record Failure(
        Step step, Kind kind, String cause, @Nullable String output, String advice) {
    /** The advice for a fault in the library itself. */
    public static final String ANOTHER_BUILD = "install another build, or report it to the library's authors";

    /** Waiting for an operator, a device, or a file to come back, is no fault. */
    public boolean isFault() {
        return kind == Kind.UNLOADABLE || kind == Kind.UNSUITABLE;
    }

    /** Where on its way a candidate was stopped. */
    public enum Step {
        FIND,
        INSPECT,
        STAGE,
        PROBE,
        SURVEY,
        CHECK,
        LOAD,
        SWAP;

        public Refusal unloadable(String cause, String advice) {
            return unloadable(cause, null, advice);
        }

        public Refusal unloadable(String cause, @Nullable String output, String advice) {
            return new Refusal(new Failure(this, Kind.UNLOADABLE, cause, output, advice));
        }

        public Refusal unsuitable(String cause, String advice) {
            return new Refusal(new Failure(this, Kind.UNSUITABLE, cause, null, advice));
        }

        /** Returns a refusal that is no fault: something that it needs is not on this machine now. */
        public Refusal absent(String cause, String advice) {
            return new Refusal(new Failure(this, Kind.NOT_FOUND, cause, null, advice));
        }

        public Refusal held(String cause, String advice) {
            return new Refusal(new Failure(this, Kind.HELD, cause, null, advice));
        }
    }

    /** The distinctions that an operator acts on differently. */
    public enum Kind {
        NOT_FOUND,
        UNLOADABLE,
        UNSUITABLE,
        HELD
    }
}
