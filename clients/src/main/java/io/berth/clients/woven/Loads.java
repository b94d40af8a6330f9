package io.berth.clients.woven;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes the place of every call by which a client loads a library. */
public final class Loads {
    /** Answers such a call, or {@linkplain LoadCall#proceed proceeds} with it. */
    public interface Handler {
        @Nullable
        Object handle(LoadCall call) throws Throwable;
    }

    private static volatile Handler handler = LoadCall::proceed;

    private Loads() {}

    public static void handleWith(Handler next) {
        handler = next;
    }

    /** Takes the call's arguments, padded with nulls. A receiver counts as one of them. */
    public static @Nullable Object call(
            @Nullable Object first,
            @Nullable Object second,
            @Nullable Object third,
            MethodHandles.Lookup caller,
            String owner,
            String name,
            String descriptor)
            throws Throwable {
        MethodType type = MethodType.fromMethodDescriptorString(
                descriptor, caller.lookupClass().getClassLoader());
        Class<?> target = caller.findClass(owner);
        int count = type.parameterCount() + (target == Runtime.class ? 1 : 0);
        return handler.handle(new LoadCall(
                caller, target, name, type, Arrays.asList(first, second, third).subList(0, count)));
    }
}
