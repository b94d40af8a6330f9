package io.berth.impl.jna;

import com.sun.jna.Native;
import java.lang.reflect.Field;
import java.util.Map;

/** JNA's options for each class it has seen. The keys are weak, but each value holds its key, and so its loader. */
final class OptionCache {
    private static final Map<?, ?> ENTRIES = entries();

    private OptionCache() {}

    static void forget(Class<?> type) {
        ENTRIES.remove(type);
    }

    private static Map<?, ?> entries() {
        try {
            Field field = Native.class.getDeclaredField("typeOptions");
            field.setAccessible(true);
            return (Map<?, ?>) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JNA " + Native.VERSION + " has no Native.typeOptions", e);
        }
    }
}
