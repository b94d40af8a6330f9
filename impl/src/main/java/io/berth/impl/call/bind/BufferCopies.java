package io.berth.impl.call.bind;

import io.berth.impl.call.link.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The copies that one call into another process makes of its direct buffers.
 *
 * <p>C may use a buffer from its position to its capacity, so that much is copied. Buffers that overlap have one copy, as they
 * are one block in the container. Only the bytes that C has changed are written back, since other threads may be writing to the rest.
 */
final class BufferCopies {
    /** A copy keeps its address's remainder by this, since C may rely on the alignment. */
    private static final int ALIGNMENT = 4096;

    private static final int WINDOW_BYTES = 1 << 30;

    /** A buffer's bytes in the container. */
    record Range(long start, long end, boolean writable) {}

    /** A range, where its copy is, and where a second copy keeps what it held before the call. */
    private record Copy(Range range, long address, long before) {}

    private final Memory memory;
    private final NavigableMap<Long, Copy> byStart = new TreeMap<>();

    BufferCopies(List<Range> buffers, Frame frame) {
        memory = frame.memory();
        for (Range range : merged(buffers)) {
            long bytes = range.end() - range.start();
            long block = frame.allocateUninitialised(bytes + ALIGNMENT);
            long address = block + Math.floorMod(range.start() - block, ALIGNMENT);
            long before = range.writable() ? frame.allocateUninitialised(bytes) : 0;
            for (long done = 0; done < bytes; done += WINDOW_BYTES) {
                int step = (int) Math.min(bytes - done, WINDOW_BYTES);
                memory.view(address + done, step).put(memory.view(range.start() + done, step));
                if (range.writable()) {
                    memory.view(before + done, step).put(memory.view(address + done, step));
                }
            }
            byStart.put(range.start(), new Copy(range, address, before));
        }
    }

    private static List<Range> merged(List<Range> ranges) {
        Deque<Range> merged = new ArrayDeque<>();
        for (Range next :
                ranges.stream().sorted(Comparator.comparingLong(Range::start)).toList()) {
            if (!merged.isEmpty() && next.start() <= merged.getLast().end()) {
                Range last = merged.removeLast();
                merged.add(
                        new Range(last.start(), Math.max(last.end(), next.end()), last.writable() || next.writable()));
            } else {
                merged.add(next);
            }
        }
        return List.copyOf(merged);
    }

    /** Returns where the copy of a byte in one of the buffers is. */
    long addressOf(long original) {
        Copy copy = Objects.requireNonNull(byStart.floorEntry(original)).getValue();
        return copy.address() + (original - copy.range().start());
    }

    void writeBack() {
        for (Copy copy : byStart.values()) {
            long bytes =
                    copy.range().writable() ? copy.range().end() - copy.range().start() : 0;
            for (long done = 0; done < bytes; done += WINDOW_BYTES) {
                int step = (int) Math.min(bytes - done, WINDOW_BYTES);
                writeChanges(
                        memory.view(copy.before() + done, step),
                        memory.view(copy.address() + done, step),
                        memory.view(copy.range().start() + done, step));
            }
        }
    }

    private static void writeChanges(ByteBuffer before, ByteBuffer after, ByteBuffer original) {
        for (int equal = before.mismatch(after); equal >= 0; equal = before.mismatch(after)) {
            // Changes come in clusters, so the next bytes are looked at one by one.
            int start = before.position() + equal;
            int end = Math.min(before.limit(), start + ALIGNMENT);
            for (int i = start; i < end; i++) {
                if (before.get(i) != after.get(i)) {
                    original.put(i, after.get(i));
                }
            }
            before.position(end);
            after.position(end);
        }
    }
}
