package io.berth.impl.call.bind;

import java.util.Arrays;
import java.util.function.Supplier;

/** A list whose elements are made once and then handed out again after each {@link #rewind}. */
final class Reused<T> {
    private static final Object[] NONE = {};

    private final Supplier<T> maker;
    private Object[] made = NONE;
    private int size;

    Reused(Supplier<T> maker) {
        this.maker = maker;
    }

    T next() {
        if (size == made.length) {
            Object[] more = Arrays.copyOf(made, size + 1);
            more[size] = maker.get();
            made = more;
        }
        return get(size++);
    }

    @SuppressWarnings("unchecked") // The maker has made each.
    T get(int index) {
        return (T) made[index];
    }

    int size() {
        return size;
    }

    void rewind() {
        size = 0;
    }
}
