package io.berth.impl.call.link;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Calls whose types are known only when they are made, as in the process of an isolated backend. */
public final class DynamicCall {
    /** Where JNA's call flags keep the number of fixed arguments. */
    static final int FIXED_ARGUMENTS_SHIFT = 7;

    public static final Memory MEMORY = new JnaMemory();

    /** The classes of this package that a child process needs for it. */
    public static final List<Class<?>> CLASSES =
            List.of(DynamicCall.class, JnaMemory.class, StructCall.class, RegisterBug.class);

    private record Key(long function, Signature signature) {}

    private static final Map<Key, StructCall> STRUCT_CALLS = new ConcurrentHashMap<>();

    private DynamicCall() {}

    /** Takes boxed scalars, and how many of them are fixed if the function is variadic, or else zero. */
    public static @Nullable Object withScalars(long function, Class<?> result, int fixed, Object[] arguments) {
        return Function.getFunction(new Pointer(function), fixed << FIXED_ARGUMENTS_SHIFT)
                .invoke(result, arguments);
    }

    public static @Nullable Object withStructs(long function, Signature signature, Object[] arguments) {
        return STRUCT_CALLS
                .computeIfAbsent(new Key(function, signature), key -> new StructCall(function, signature, MEMORY))
                .invoke(arguments);
    }

    public static void clearErrno() {
        Native.setLastError(0);
    }

    /** Returns what this thread's latest call left, which JNA saved before the JVM could change it. */
    public static int errno() {
        return Native.getLastError();
    }
}
