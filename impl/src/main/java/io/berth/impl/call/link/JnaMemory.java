package io.berth.impl.call.link;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.Buffer;
import java.nio.ByteBuffer;

final class JnaMemory implements Memory {
    private final WindowCache windows = new WindowCache(this);

    @Override
    public Window window(long address, int bytes) {
        return windows.around(address);
    }

    @Override
    public long allocateUninitialised(long bytes) {
        long block = SmallBlocks.take(bytes);
        return block != 0 ? block : Native.malloc(Math.max(bytes, 1));
    }

    @Override
    public long allocate(long bytes) {
        long address = Native.malloc(Math.max(bytes, 1));
        if (address != 0) {
            new Pointer(address).clear(bytes);
        }
        return address;
    }

    @Override
    public void free(long address) {
        if (!SmallBlocks.give(address)) {
            Native.free(address);
        }
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        return new Pointer(address).getByteBuffer(0, bytes);
    }

    @Override
    public long addressOf(Buffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer));
    }
}
