package io.berth.commands;

/** Explains a command that has run out of memory. By then its own objects are garbage, so there is room for that. */
final class OutOfMemory {
    private OutOfMemory() {}

    /** @param options where the user gives options to this JVM */
    static String explain(OutOfMemoryError e, String options) {
        return "the JVM ran out of memory (%s), with a heap of at most %d MiB; give it less input, or a larger -Xmx in %s"
                .formatted(e.getMessage(), Runtime.getRuntime().maxMemory() >> 20, options);
    }
}
