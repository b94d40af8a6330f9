package io.berth.impl.call.op;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Cuts slabs into small blocks, each slab into those of one size. Not for several threads. */
final class Slabs {
    /** So many empty slabs keep their pages, since touching new pages costs more than most calls. */
    private static final int MAX_EMPTY = 256;

    private static final class Slab {
        final long start;
        final Deque<Long> free = new ArrayDeque<>();
        int taken;

        Slab(long start) {
            this.start = start;
        }
    }

    private final long slabBytes;
    private final LongSupplier source;
    private final LongConsumer sink;
    private final NavigableMap<Long, Slab> byStart = new TreeMap<>();

    /** The slabs that have a free block, by the size of their blocks. */
    private final Map<Long, Set<Slab>> withRoom = new HashMap<>();

    private int empty;

    /** Takes where new slabs come from, and where those go that are no longer needed. */
    Slabs(long slabBytes, LongSupplier source, LongConsumer sink) {
        this.slabBytes = slabBytes;
        this.source = source;
        this.sink = sink;
    }

    long take(long size) {
        Set<Slab> usable = withRoom.computeIfAbsent(size, unused -> new LinkedHashSet<>());
        if (usable.isEmpty()) {
            usable.add(cut(size));
        }
        Slab slab = usable.iterator().next();
        if (slab.taken++ == 0) {
            empty--;
        }
        long address = slab.free.removeFirst();
        if (slab.free.isEmpty()) {
            usable.remove(slab);
        }
        return address;
    }

    private Slab cut(long size) {
        Slab slab = new Slab(source.getAsLong());
        for (long offset = 0; offset < slabBytes; offset += size) {
            slab.free.addLast(slab.start + offset);
        }
        byStart.put(slab.start, slab);
        empty++;
        return slab;
    }

    void give(long address, long size) {
        Slab slab = Objects.requireNonNull(byStart.floorEntry(address)).getValue();
        Set<Slab> usable = Objects.requireNonNull(withRoom.get(size));
        slab.free.addFirst(address);
        usable.add(slab);
        if (--slab.taken > 0) {
            return;
        }
        if (empty < MAX_EMPTY) {
            empty++;
        } else {
            usable.remove(slab);
            byStart.remove(slab.start);
            sink.accept(slab.start);
        }
    }

    /** Forgets every slab, once their memory has been unmapped. */
    void clear() {
        byStart.clear();
        withRoom.clear();
        empty = 0;
    }
}
