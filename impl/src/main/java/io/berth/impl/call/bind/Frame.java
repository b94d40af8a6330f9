package io.berth.impl.call.bind;

import io.berth.api.BackendException;
import io.berth.api.bind.Pointer;
import io.berth.impl.call.link.ArrayCopies;
import io.berth.impl.call.link.Memory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one call or memory access has borrowed: copies of arguments, holds on pointers, and trampolines. */
final class Frame implements Source, AutoCloseable {
    private static final int FEW = 4;

    private final Owner owner;
    private final @Nullable LongUnaryOperator lastingAllocator;
    private final List<Runnable> releases = new ArrayList<>();

    // Most frames need none of these, so each is made at its first use.
    private @Nullable List<Runnable> copyBacks;
    private @Nullable List<GuardedPointer> lent;
    private @Nullable IdentityHashMap<Object, Long> arrays;
    private @Nullable BufferCopies buffers;
    private @Nullable Consumer<ByteBuffer> copyListener;

    /** Made from the list when C first returns a pointer. */
    private @Nullable NavigableMap<Long, GuardedPointer> lentByAddress;

    /** Written under this frame's lock. */
    private volatile @Nullable Throwable callbackFailure;

    /** Starts a frame whose allocations end with it. */
    Frame(Owner owner) {
        this(owner, null);
    }

    /** Starts a frame for values that outlast it, and so take their memory from elsewhere. */
    Frame(Owner owner, @Nullable LongUnaryOperator lastingAllocator) {
        this.owner = owner;
        this.lastingAllocator = lastingAllocator;
    }

    static long allocate(Memory memory, long bytes) {
        return allocated(memory.allocate(bytes), bytes);
    }

    private static long allocated(long address, long bytes) {
        if (address == 0) {
            throw new BackendException("cannot allocate " + bytes + " bytes of native memory");
        }
        return address;
    }

    Owner owner() {
        return owner;
    }

    @Override
    public Memory memory() {
        return owner.memory();
    }

    /** An address that C was given in this call comes back with the guards that it went in with. */
    @Override
    public Pointer pointerAt(long address) {
        if (lent == null) {
            return owner.pointerAt(address);
        }
        if (lentByAddress == null) {
            lentByAddress = new TreeMap<>();
            for (GuardedPointer pointer : lent) {
                lentByAddress.put(pointer.address(), pointer);
            }
        }
        Map.Entry<Long, GuardedPointer> given = lentByAddress.floorEntry(address);
        Pointer known = given == null ? null : given.getValue().cameBackAs(address);
        return known != null ? known : owner.pointerAt(address);
    }

    void borrowed(GuardedPointer pointer) {
        lent = adding(lent, pointer);
        lentByAddress = null;
    }

    long allocate(long bytes) {
        if (lastingAllocator != null) {
            return lastingAllocator.applyAsLong(bytes);
        }
        long address = allocate(memory(), bytes);
        onClose(() -> memory().free(address));
        return address;
    }

    long allocateUninitialised(long bytes) {
        long address = allocated(memory().allocateUninitialised(bytes), bytes);
        onClose(() -> memory().free(address));
        return address;
    }

    /** Copies all the buffers of a call into another process, before any is lowered. */
    void copyBuffers(List<BufferCopies.Range> ranges) {
        buffers = new BufferCopies(ranges, this);
        copyBacks = adding(copyBacks, buffers::writeBack);
    }

    /** Returns where C finds a byte of a direct buffer. */
    long inBuffer(long address) {
        return buffers == null ? address : buffers.addressOf(address);
    }

    long copyOf(byte[] bytes) {
        long address = allocate(bytes.length);
        ByteBuffer copy = memory().view(address, bytes.length).put(0, bytes);
        if (copyListener != null) {
            copyListener.accept(copy);
        }
        return address;
    }

    long copyOf(ValueType type, Object value) {
        long address = allocate(type.size());
        type.write(memory().view(address, type.size()), 0, value, this);
        return address;
    }

    /** Has a listener told of each string that is copied from now on, or nobody for null. */
    void onCopy(@Nullable Consumer<ByteBuffer> listener) {
        copyListener = listener;
    }

    /** Copies an array in, and C's changes back after the call. One passed twice is one copy, as it would be one block in C. */
    long copyOf(Elements elements, Object array) {
        if (arrays == null) {
            arrays = new IdentityHashMap<>(FEW);
        }
        return arrays.computeIfAbsent(array, unused -> {
            if (elements.type() instanceof ScalarType.Plain) {
                long copy = ArrayCopies.lend(memory(), array);
                onClose(() -> memory().free(copy));
                copyBacks = adding(copyBacks, () -> ArrayCopies.writeBack(memory(), copy, array));
                return copy;
            }
            ConvertedArray copy = new ConvertedArray(elements, array, this);
            copyBacks = adding(copyBacks, copy::writeBack);
            return copy.address();
        });
    }

    void onClose(Runnable release) {
        releases.add(release);
    }

    @SuppressWarnings("ReachabilityFenceUsage") // Frames close in a finally block.
    void keepReachable(Object value) {
        onClose(() -> Reference.reachabilityFence(value));
    }

    /** May be called from any thread. */
    synchronized void callbackFailed(Throwable failure) {
        if (callbackFailure == null) {
            callbackFailure = failure;
        }
    }

    /** Ends a call that has returned. Arrays come back first: they may hold handles that the caller must free. */
    void returned() {
        if (copyBacks != null) {
            copyBacks.forEach(Runnable::run);
        }
        Throwable failure = callbackFailure;
        if (failure != null) {
            throw CallbackFailures.unchecked(failure);
        }
    }

    private static <T> List<T> adding(@Nullable List<T> list, T element) {
        List<T> grown = list != null ? list : new ArrayList<>(FEW);
        grown.add(element);
        return grown;
    }

    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }
}
