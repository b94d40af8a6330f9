package io.berth.clients.jni;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Functions that keep their addresses while their targets change; {@code thunks.h} tells how. One thread at a time uses this.
 *
 * <p>Registering a native method again would not do. It does not tell when the old function has returned, and HotSpot may be
 * compiling a call of that function at the same moment.
 *
 * @param <K> what a function is known by
 */
public final class Thunks<K> implements AutoCloseable {
    /** Guarded by itself. */
    private static final BitSet TAKEN = new BitSet();

    private final Map<K, Integer> indices = new HashMap<>();

    /** Those that have been set since the last {@link #retarget}. */
    private final Set<Long> targets = new HashSet<>();

    /** Sets a key's target, and returns its thunk. */
    public long to(K key, long target) {
        int index = indices.computeIfAbsent(key, unused -> take());
        targets.add(target);
        return Stub.thunkTo(index, target);
    }

    private static int take() {
        synchronized (TAKEN) {
            int index = TAKEN.nextClearBit(0);
            if (index >= Stub.thunkCount()) {
                throw new UnsatisfiedLinkError("stateless backends have more than " + Stub.thunkCount()
                        + " functions in use; remove stateless = true from the largest");
            }
            TAKEN.set(index);
            return index;
        }
    }

    public Set<K> keys() {
        return Set.copyOf(indices.keySet());
    }

    /**
     * Gives every thunk a new target.
     *
     * @param next has all the {@link #keys}
     * @return a test of whether a call may still be running in an earlier target, which any thread may make
     */
    public BooleanSupplier retarget(Map<K, Long> next) {
        Set<Long> earlier = new HashSet<>(targets);
        targets.clear();
        next.forEach(this::to);
        earlier.removeAll(targets);
        long[] gone = earlier.stream().mapToLong(Long::longValue).toArray();
        return () -> Stub.mayRun(gone);
    }

    /** Frees the thunks. Nothing may call them any more. */
    @Override
    public void close() {
        synchronized (TAKEN) {
            indices.values().forEach(TAKEN::clear);
        }
        indices.clear();
    }
}
