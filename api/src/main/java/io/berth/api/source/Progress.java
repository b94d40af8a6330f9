package io.berth.api.source;

/**
 * How far the work on a source has come.
 *
 * @param done the bytes downloaded or unpacked so far, and zero in the other steps
 * @param total the bytes expected, or -1 if that is not known
 */
public record Progress(Step step, long done, long total) {
    /** The steps in their order. A source goes through those that it needs. */
    public enum Step {
        /** Looking at the source and the cache, which is quick. */
        CHECKING,
        /** Another process is at work on the same prefix. */
        WAITING,
        /** It starts again from zero at a retry. */
        DOWNLOADING,
        /** Reading an archive, or copying a prefix. */
        UNPACKING,
        /** CMake is running. */
        BUILDING,
        /** Putting the files in their places. */
        INSTALLING
    }

    /** Returns the start of a step. */
    public static Progress of(Step step) {
        return new Progress(step, 0, -1);
    }
}
