package io.berth.impl.call.op;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The unused parts of a range. Neighbours merge, and the smallest part that fits is taken. Not for several threads. */
final class FreeRanges {
    private record Range(long start, long size) {}

    private final NavigableMap<Long, Range> byStart = new TreeMap<>();
    private final NavigableSet<Range> bySize =
            new TreeSet<>(Comparator.comparingLong(Range::size).thenComparingLong(Range::start));

    /** Returns the start of what was taken, or -1. */
    long take(long size) {
        Range fit = bySize.ceiling(new Range(Long.MIN_VALUE, size));
        if (fit == null) {
            return -1;
        }
        remove(fit);
        if (fit.size() > size) {
            add(new Range(fit.start() + size, fit.size() - size));
        }
        return fit.start();
    }

    void give(long start, long size) {
        Range merged = new Range(start, size);
        Map.Entry<Long, Range> before = byStart.floorEntry(start);
        if (before != null && before.getKey() + before.getValue().size() == start) {
            remove(before.getValue());
            merged = new Range(before.getKey(), before.getValue().size() + size);
        }
        Range after = byStart.get(start + size);
        if (after != null) {
            remove(after);
            merged = new Range(merged.start(), merged.size() + after.size());
        }
        add(merged);
    }

    private void add(Range range) {
        byStart.put(range.start(), range);
        bySize.add(range);
    }

    private void remove(Range range) {
        byStart.remove(range.start());
        bySize.remove(range);
    }
}
