package io.berth.impl.call.bind;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The copy that C gets of an array whose elements must be converted, such as records or pointers.
 *
 * <p>Only the elements that C has changed are written back, since other threads may be writing to the rest. A change to a
 * string that an element points to is a change of that element.
 */
final class ConvertedArray {
    /** A string that an element points to, and what that held before the call. */
    private record Target(int element, ByteBuffer now, ByteBuffer before) {}

    private final ValueType type;
    private final Object array;
    private final Frame frame;
    private final long address;
    private final ByteBuffer now;
    private final ByteBuffer before;
    private final List<Target> targets = new ArrayList<>();

    /** C is to fill these in, and it may do so with zeros. */
    private final BitSet nulls = new BitSet();

    ConvertedArray(Elements elements, Object array, Frame frame) {
        this.array = array;
        this.frame = frame;
        type = elements.type();
        int bytes = elements.sizeOf(array);
        address = frame.allocate(Math.max(bytes, type.size()));
        now = frame.memory().view(address, bytes);
        try {
            for (int i = 0, length = Array.getLength(array); i < length; i++) {
                write(i, Array.get(array, i));
            }
        } finally {
            frame.onCopy(null);
        }
        before = snapshot(now);
    }

    private void write(int index, @Nullable Object element) {
        if (element == null) {
            nulls.set(index);
        } else {
            frame.onCopy(target -> targets.add(new Target(index, target, snapshot(target))));
            type.write(now, index * type.size(), element, frame);
        }
    }

    private static ByteBuffer snapshot(ByteBuffer memory) {
        return ByteBuffer.allocate(memory.limit()).put(0, memory, 0, memory.limit());
    }

    long address() {
        return address;
    }

    void writeBack() {
        BitSet changedTargets = new BitSet();
        for (Target target : targets) {
            if (!target.now().equals(target.before())) {
                changedTargets.set(target.element());
            }
        }
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            if (changedTargets.get(i) || hasChanged(i) || (nulls.get(i) && Array.get(array, i) == null)) {
                Array.set(array, i, type.read(now, i * type.size(), frame));
            }
        }
    }

    private boolean hasChanged(int index) {
        int size = type.size();
        for (int at = index * size, end = at + size; at < end; at++) {
            if (now.get(at) != before.get(at)) {
                return true;
            }
        }
        return false;
    }
}
