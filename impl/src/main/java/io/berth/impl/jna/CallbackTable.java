package io.berth.impl.jna;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;

/** JNA's table of callbacks. The keys are weak, but the value of a {@code CallbackProxy} holds its key, and so its loader. */
final class CallbackTable {
    private static final Map<?, ?> ENTRIES = field("callbackMap");

    /** JNA guards both tables with this one. */
    private static final Object LOCK = field("pointerCallbackMap");

    private CallbackTable() {}

    /** Removes a callback's entry, and returns the object whose collection frees its function pointer. */
    static Object take(Callback callback) {
        synchronized (LOCK) {
            return Objects.requireNonNull(ENTRIES.remove(callback));
        }
    }

    private static Map<?, ?> field(String name) {
        try {
            Field field = CallbackReference.class.getDeclaredField(name);
            field.setAccessible(true);
            return (Map<?, ?>) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JNA " + Native.VERSION + " has no CallbackReference." + name, e);
        }
    }
}
