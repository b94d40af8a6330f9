package io.berth.impl.call.bind;

import io.berth.impl.call.link.Undelivered;
import io.berth.impl.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call to the next generation if its process had died before it could read it. A death is known only some
 * milliseconds after it, and a call that comes in between has not been in flight.
 */
public final class Redelivery {
    private static final MethodHandle AGAIN = Handles.ownStatic(
            MethodHandles.lookup(), "again", Object.class, Successor.class, int.class, Object[].class);

    /** A call that has not run. */
    public interface Call {
        @Nullable
        Object through(CallGuard entered) throws Throwable;
    }

    /** Makes a call in the active generation, once there is one. */
    public interface Successor {
        @Nullable
        Object make(int method, Call call) throws Throwable;
    }

    private Redelivery() {}

    /** Returns a linkage into this process as it is. The result is closed with the one that it was made from. */
    public static Linkage of(Linkage linkage, Owner owner, Successor successor) {
        if (!owner.memory().isRemote()) {
            return linkage;
        }
        return linkage.wrapping((handle, method) -> catching(handle, method, successor));
    }

    private static MethodHandle catching(MethodHandle handle, int method, Successor successor) {
        MethodType type = handle.type();
        MethodHandle again = MethodHandles.insertArguments(AGAIN, 0, successor, method)
                .asCollector(Object[].class, type.parameterCount())
                .asType(type);
        return MethodHandles.catchException(
                handle, Undelivered.class, MethodHandles.dropArguments(again, 0, Undelivered.class));
    }

    /** The first arguments are the guard and its lane. This way in has no lane. */
    static @Nullable Object again(Successor successor, int method, @Nullable Object[] arguments) throws Throwable {
        while (true) {
            try {
                return successor.make(method, guard -> {
                    arguments[0] = guard;
                    arguments[1] = null;
                    return guard.call().invokeWithArguments(arguments);
                });
            } catch (Undelivered diedToo) {
                // Its loss is known by now, so the next round waits for a restart, or is refused.
            }
        }
    }
}
