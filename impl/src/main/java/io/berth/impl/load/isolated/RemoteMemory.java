package io.berth.impl.load.isolated;

import io.berth.api.BackendException;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.op.SharedHeap;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Memory as a host sees it. What Berth allocates for it is shared with it alone, at the same address. Any other address is the host's alone, and
 * is reached by having the host copy, so a bad one ends the host and not the container.
 */
final class RemoteMemory implements Memory {
    /** Calls a function of the host's C library. */
    interface HostLibc {
        long call(String function, long... arguments);
    }

    private final SharedHeap heap;
    private final HostLibc libc;
    private final Map<Long, Long> sizes = new ConcurrentHashMap<>();

    RemoteMemory(SharedHeap heap, HostLibc libc) {
        this.heap = heap;
        this.libc = libc;
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public long allocate(long bytes) {
        try {
            return allocateOrThrow(bytes);
        } catch (BackendException exhausted) {
            return 0;
        }
    }

    long allocateOrThrow(long bytes) {
        long address = heap.allocateZeroed(bytes);
        sizes.put(address, bytes);
        return address;
    }

    @Override
    public void free(long address) {
        heap.free(address, Objects.requireNonNull(sizes.remove(address)));
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        return heap.view(address, bytes);
    }

    @Override
    public ByteBuffer read(long address, int bytes) {
        if (heap.contains(address, bytes)) {
            return view(address, bytes);
        }
        long block = allocateOrThrow(bytes);
        try {
            libc.call("memcpy", block, address, bytes);
            return Wire.buffer(bytes).put(view(block, bytes)).flip();
        } finally {
            free(block);
        }
    }

    @Override
    public ByteBuffer readText(long address, int limit) {
        return read(address, (int) Math.min(limit, libc.call("strnlen", address, limit) + 1));
    }

    @Override
    public void write(long address, int bytes, Consumer<ByteBuffer> writer) {
        if (heap.contains(address, bytes)) {
            writer.accept(view(address, bytes));
            return;
        }
        long block = allocateOrThrow(bytes);
        try {
            writer.accept(view(block, bytes));
            libc.call("memcpy", address, block, bytes);
        } finally {
            free(block);
        }
    }

    @Override
    public void copy(long to, long from, long bytes) {
        libc.call("memcpy", to, from, bytes);
    }

    @Override
    public long addressOf(Buffer buffer) {
        throw new IllegalArgumentException("a buffer cannot cross into the process of an isolated backend");
    }
}
