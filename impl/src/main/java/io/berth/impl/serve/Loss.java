package io.berth.impl.serve;

import io.berth.impl.support.Refusal;
import java.time.Duration;

/**
 * Why code can take no more calls.
 *
 * @param callsWait how long a call waits for the next generation
 */
public record Loss(Refusal refusal, Cause cause, Duration callsWait) {
    /** What has happened to the code. */
    public enum Cause {
        /** Its process has crashed or exited. */
        CRASHED,
        /** Its process was killed, which may have been the machine's fault. */
        KILLED,
        DEVICE_LOST
    }

    /** Tells whether a new process is all that it takes. */
    public boolean isCrash() {
        return cause != Cause.DEVICE_LOST;
    }
}
