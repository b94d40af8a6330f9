package io.berth.jna;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * Clears JNA's static caches of a class loader that has been discarded.
 *
 * <p>Their keys are weak, but their values refer to the keys. So JNA keeps every class loader that has used it, and with that
 * the generation that it was given. JNA has no call for this, and a cache that a version lacks is skipped.
 *
 * <p>Direct-mapped classes and live callbacks are left alone. Freeing their native parts would crash code that still runs.
 */
public final class JnaCaches {
    private record Cache(String owner, String field) {}

    private static final List<Cache> CACHES = List.of(
            new Cache("Native", "typeOptions"),
            new Cache("NativeMappedConverter", "converters"),
            new Cache("Structure", "layoutInfo"),
            new Cache("Structure", "fieldOrder"),
            new Cache("Structure", "fieldList"),
            new Cache("Structure$FFIType", "typeInfoMap"));

    private JnaCaches() {}

    public static void forget(Jna jna, ClassLoader loader) {
        // Later versions guard the caches of structures with this lock, and earlier ones with their monitors.
        Optional<Lock> lock =
                read(jna, "Structure", "cacheStructureLock").map(found -> ((ReadWriteLock) found).writeLock());
        for (Cache cache : CACHES) {
            if (read(jna, cache.owner(), cache.field()).orElse(null) instanceof Map<?, ?> map) {
                Optional<Lock> needed = lock.filter(any -> cache.owner().equals("Structure"));
                needed.ifPresent(Lock::lock);
                try {
                    synchronized (map) {
                        map.keySet().removeIf(key -> key instanceof Class<?> type && type.getClassLoader() == loader);
                    }
                } finally {
                    needed.ifPresent(Lock::unlock);
                }
            }
        }
    }

    private static Optional<Object> read(Jna jna, String owner, String name) {
        return jna.find(owner).map(type -> {
            try {
                Field field = type.getDeclaredField(name);
                field.setAccessible(true);
                return field.get(null);
            } catch (ReflectiveOperationException | InaccessibleObjectException absent) {
                return null;
            }
        });
    }
}
