package io.berth.impl.call.bind;

import io.berth.impl.call.link.Linker;
import org.jspecify.annotations.Nullable;

/** A callback that is valid for one call. Its frame uses it again for the next, and it then tries the same trampoline first. */
final class CallbackArgument implements Linker.Target {
    private final Frame frame;

    // Connecting the trampoline publishes these to the library's threads.
    private @Nullable CallbackShape shape;
    private @Nullable Object callback;

    private @Nullable Trampoline trampoline;

    CallbackArgument(Frame frame) {
        this.frame = frame;
    }

    long connect(CallbackShape wanted, Object target) {
        callback = target;
        if (shape != wanted) {
            shape = wanted;
            trampoline = null;
        }
        if (trampoline == null || !trampoline.tryConnect(this)) {
            trampoline = null;
            trampoline = frame.owner().context().connect(wanted.signature(), this);
        }
        return trampoline.address();
    }

    void disconnect() {
        if (trampoline != null) {
            trampoline.disconnect();
        }
        callback = null;
    }

    @Override
    public long run(long a, long b, long c, long d, long e, long f, long @Nullable [] more) {
        CallbackShape known = shape;
        Object target = callback;
        try {
            return known == null || target == null ? 0 : known.invoke(target, frame.owner(), a, b, c, d, e, f, more);
        } catch (Throwable failure) {
            frame.callbackFailed(failure);
            return 0;
        }
    }
}
