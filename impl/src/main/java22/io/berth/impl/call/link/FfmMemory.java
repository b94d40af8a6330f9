package io.berth.impl.call.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The C heap. An arena would not do: blocks are freed one by one, by address, on any thread. */
final class FfmMemory implements Memory {
    /** The largest buffer that a segment gives. */
    private static final int MAX_VIEW_BYTES = Integer.MAX_VALUE - 8;

    private static final MethodHandle MALLOC = libc("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle CALLOC = libc("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));

    private final WindowCache windows = new WindowCache(this);

    @Override
    public long allocateUninitialised(long bytes) {
        try {
            return (long) MALLOC.invokeExact(Math.max(bytes, 1));
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    @Override
    public void free(long address) {
        try {
            FREE.invokeExact(address);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    @Override
    public long allocate(long bytes) {
        try {
            return (long) CALLOC.invokeExact(Math.max(bytes, 1), 1L);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    @Override
    public Window window(long address, int bytes) {
        return windows.around(address);
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        return MemorySegment.ofAddress(address)
                .reinterpret(Math.min(bytes, MAX_VIEW_BYTES))
                .asByteBuffer()
                .order(ByteOrder.nativeOrder());
    }

    @Override
    public long addressOf(Buffer buffer) {
        return MemorySegment.ofBuffer(buffer.duplicate().clear()).address();
    }

    private static MethodHandle libc(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().find(name).orElseThrow(), descriptor);
    }

    private static Error unchecked(Throwable failure) {
        return failure instanceof Error error ? error : new AssertionError(failure);
    }
}
