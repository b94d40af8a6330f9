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
    private @Nullable CallbackArgument next;

    CallbackArgument(Frame frame) {
        this.frame = frame;
    }

    boolean isInUse() {
        return callback != null;
    }

    CallbackArgument next() {
        if (next == null) {
            next = new CallbackArgument(frame);
        }
        return next;
    }

    long connect(CallbackShape wanted, Object target) {
        callback = target;
        if (shape != wanted) {
            shape = wanted;
            trampoline = null;
        }
        if (trampoline == null || !trampoline.tryConnect(this)) {
            // If this throws, the trampoline is another call's, and must not be disconnected.
            trampoline = null;
            trampoline = frame.owner().context().connect(wanted.signature(), this);
        }
        return trampoline.address();
    }

    /** Ends the use of this one and of those after it. */
    void disconnectAll() {
        for (CallbackArgument each = this; each != null && each.isInUse(); each = each.next) {
            if (each.trampoline != null) {
                each.trampoline.disconnect();
            }
            each.callback = null;
        }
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
