package io.berth.impl.call.link;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** The C heap through JNA's own native methods, which are plain JNI. */
final class JnaMemory extends LocalMemory {
    static final JnaMemory INSTANCE = new JnaMemory();

    private JnaMemory() {}

    @Override
    long malloc(long bytes) {
        return Native.malloc(bytes);
    }

    @Override
    public long allocate(long bytes) {
        long address = malloc(Math.max(bytes, 1));
        if (address != 0) {
            new Pointer(address).clear(bytes);
        }
        return address;
    }

    @Override
    void release(long address) {
        Native.free(address);
    }

    @Override
    ByteBuffer wrap(long address, int bytes) {
        return new Pointer(address).getByteBuffer(0, bytes);
    }

    @Override
    public long addressOf(Buffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer));
    }
}
