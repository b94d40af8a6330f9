package io.berth.clients.jni;

/** Is defined again in each client's class loader, so that {@code FindClass} searches there. It may name only the JDK's types. */
final class Anchor {
    private Anchor() {}

    static native int run(long function, Object listener);
}
