package io.berth.testkit;

import io.berth.api.BindException;
import io.berth.impl.call.link.Linker;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Signature;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** A process without native code. Its memory is Java arrays at made-up addresses, shared by all fakes as a real heap is. */
final class HeapLinker implements Linker, Memory {
    static final HeapLinker INSTANCE = new HeapLinker();

    /** Far above what a test would choose for a handle. */
    private static final long FIRST_ADDRESS = 1L << 46;

    private static final int MAX_BLOCK_BYTES = 1 << 30;
    private static final int ALIGNMENT = 16;

    private final NavigableMap<Long, byte[]> blocks = new ConcurrentSkipListMap<>();
    private final AtomicLong top = new AtomicLong(FIRST_ADDRESS);

    private HeapLinker() {}

    static BindException noTables() {
        return new BindException("a fake backend has no tables of function pointers");
    }

    @Override
    public Downcalls openDowncalls() {
        throw noTables();
    }

    /** A fake calls the Java object, so the address is never used. */
    @Override
    public Upcall upcall(Signature signature, Target target) {
        return () -> FIRST_ADDRESS;
    }

    @Override
    public Memory memory() {
        return this;
    }

    @Override
    public long allocate(long bytes) {
        if (bytes > MAX_BLOCK_BYTES) {
            return 0;
        }
        long address = top.getAndAdd((bytes / ALIGNMENT + 1) * ALIGNMENT);
        blocks.put(address, new byte[(int) bytes]);
        return address;
    }

    @Override
    public void free(long address) {
        blocks.remove(address);
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        Map.Entry<Long, byte[]> block = blocks.floorEntry(address);
        if (block == null || address - block.getKey() > block.getValue().length) {
            throw new IndexOutOfBoundsException(
                    "0x" + Long.toHexString(address) + " is not memory from a scope, so a fake has nothing there");
        }
        int offset = (int) (address - block.getKey());
        return ByteBuffer.wrap(block.getValue())
                .slice(offset, Math.min(bytes, block.getValue().length - offset))
                .order(ByteOrder.nativeOrder());
    }

    /** A fake gets the buffer itself, so the address is never used. */
    @Override
    public long addressOf(Buffer buffer) {
        return FIRST_ADDRESS;
    }
}
