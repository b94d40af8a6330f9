package io.berth.impl.call.op;

import io.berth.api.BackendException;
import io.berth.impl.call.link.Memory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A heap in a {@link SharedRegion}, which is mapped when it is first needed.
 *
 * <p>Small blocks are cut from slabs, by powers of two. Empty slabs and large blocks go back to the system, but for
 * a few. What is free is recorded on the Java heap, where no backend can damage it. Every range in
 * {@code unused} reads as zeros. All fields are guarded by this.
 */
public final class SharedHeap implements Heap {
    /** The largest page size of any supported machine. */
    private static final long PAGE_BYTES = 64 << 10;

    private static final int MAX_SMALL_BYTES = 32 << 10;
    private static final long MAX_SPARE_BYTES = 160 << 20;
    private static final int MAX_SPARES = 16;
    private static final byte[] ZEROS = new byte[MAX_SMALL_BYTES];

    private record Block(long address, long size) {}

    private final Memory memory;
    private final Slabs small =
            new Slabs(PAGE_BYTES, () -> takeUnused(PAGE_BYTES), slab -> discard(new Block(slab, PAGE_BYTES)));

    /** Freed large blocks that still have their pages, newest first. Touching new pages costs more than most ops. */
    private final Deque<Block> spares = new ArrayDeque<>();

    private FreeRanges unused = new FreeRanges();
    private @Nullable SharedRegion region;
    private long end;
    private long live;
    private boolean closed;

    public SharedHeap(Memory memory) {
        this.memory = memory;
    }

    /** Returns the region, which stays mapped while any block is allocated. */
    public synchronized SharedRegion region() {
        if (region == null) {
            try {
                region = SharedRegion.create();
            } catch (IllegalStateException e) {
                throw new BackendException(String.valueOf(e.getMessage()), e);
            }
            unused.give(region.base(), region.size());
            end = region.base();
        }
        return region;
    }

    /** Tells whether this process can touch some bytes here. */
    public synchronized boolean contains(long address, int bytes) {
        return region != null && region.contains(address) && address + bytes <= end;
    }

    @Override
    public synchronized long allocate(long bytes) {
        long size = sizeOf(bytes);
        long address = size <= MAX_SMALL_BYTES ? small.take(size) : takeSpare(size);
        return counted(address != 0 ? address : takeUnused(size));
    }

    @Override
    public long allocateZeroed(long bytes) {
        if (bytes <= MAX_SMALL_BYTES) {
            long address = allocate(bytes);
            view(address, (int) bytes).put(ZEROS, 0, (int) bytes);
            return address;
        }
        synchronized (this) {
            return counted(takeUnused(sizeOf(bytes)));
        }
    }

    private long counted(long address) {
        live++;
        return address;
    }

    private long sizeOf(long bytes) {
        if (bytes <= MAX_SMALL_BYTES) {
            return Long.highestOneBit(Math.max(bytes, ALIGNMENT) * 2 - 1);
        }
        // More than the machine has could be mapped, and would end the process when touched.
        if (bytes > region().size() / 2) {
            throw Heap.exhausted(bytes);
        }
        return (bytes + PAGE_BYTES - 1) & -PAGE_BYTES;
    }

    private long takeSpare(long size) {
        for (Iterator<Block> each = spares.iterator(); each.hasNext(); ) {
            Block block = each.next();
            if (block.size() == size) {
                each.remove();
                return block.address();
            }
        }
        return 0;
    }

    private long takeUnused(long size) {
        SharedRegion mapped = region();
        long address = unused.take(size);
        if (address == -1) {
            throw Heap.exhausted(size);
        }
        if (address + size > end && !mapped.extendTo(address + size)) {
            unused.give(address, size);
            throw Heap.exhausted(size);
        }
        end = Math.max(end, address + size);
        return address;
    }

    @Override
    public synchronized void free(long address, long bytes) {
        long size = sizeOf(bytes);
        if (size <= MAX_SMALL_BYTES) {
            small.give(address, size);
        } else if (size > MAX_SPARE_BYTES) {
            discard(new Block(address, size));
        } else {
            spares.addFirst(new Block(address, size));
            while (spares.size() > MAX_SPARES
                    || spares.stream().mapToLong(Block::size).sum() > MAX_SPARE_BYTES) {
                discard(spares.removeLast());
            }
        }
        live--;
        unmapIfDone();
    }

    private void discard(Block block) {
        region().discard(block.address(), block.size());
        unused.give(block.address(), block.size());
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public synchronized void close() {
        closed = true;
        unmapIfDone();
    }

    private void unmapIfDone() {
        if (closed && live == 0 && region != null) {
            region.unmap();
            region = null;
            small.clear();
            spares.clear();
            unused = new FreeRanges();
        }
    }
}
