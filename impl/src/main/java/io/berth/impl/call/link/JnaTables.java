package io.berth.impl.call.link;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Objects;

/** JNA's private tables that would leak. Their keys are weak, but each value holds its key, and so its class loader. */
final class JnaTables {
    private static final Map<?, ?> OPTIONS = table(Native.class, "typeOptions");
    private static final Map<?, ?> CALLBACKS = table(CallbackReference.class, "callbackMap");

    /** JNA guards its tables of callbacks with this one. */
    private static final Object CALLBACK_LOCK = table(CallbackReference.class, "pointerCallbackMap");

    private JnaTables() {}

    static void forgetOptions(Class<?> type) {
        OPTIONS.remove(type);
    }

    /** Removes a callback's entry, and returns the object whose collection frees its function pointer. */
    static Object takeCallback(Callback callback) {
        synchronized (CALLBACK_LOCK) {
            return Objects.requireNonNull(CALLBACKS.remove(callback));
        }
    }

    private static Map<?, ?> table(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return (Map<?, ?>) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JNA " + Native.VERSION + " has no " + owner.getSimpleName() + "." + name, e);
        }
    }
}
