package io.berth.impl.call.bind;

import io.berth.api.bind.Pointer;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Window;
import io.berth.impl.support.Gate;
import io.berth.impl.support.Lane;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one call or memory access has borrowed: copies of arguments, holds on pointers, and trampolines.
 *
 * <p>A call's frame stays with its {@link Lane} and is used again, with all its lists, so that calls allocate nothing. Closed,
 * it holds nothing of the caller's.
 */
final class Frame implements Source, AutoCloseable {
    private final Owner owner;
    private final FrameMemory memory;
    private final List<GuardedPointer> lent = new ArrayList<>();
    private final List<Lane> leases = new ArrayList<>();
    private final List<Gate> scopes = new ArrayList<>();
    private final List<Buffer> reachable = new ArrayList<>();
    private final Reused<ArrayArgument> arrays = new Reused<>(() -> new ArrayArgument(this));
    private final Reused<CallbackArgument> callbacks = new Reused<>(() -> new CallbackArgument(this));

    private boolean open;

    /** Whether anything must be given back. Many calls borrow nothing. */
    private boolean borrowing;

    /** The frame for a call that a callback makes on the same lane. */
    private @Nullable Frame nested;

    private @Nullable Utf8 encoder;
    private @Nullable BufferCopies buffers;
    private @Nullable Consumer<ByteBuffer> textListener;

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
        memory = new FrameMemory(owner.memory(), lastingAllocator);
    }

    /** Returns the frame for a call, given its {@link CallGuard} and the lane of that guard's that it is in, if any. */
    static Frame open(Object guard, @Nullable Object lane) {
        Frame frame = lane != null && ((Lane) lane).kept() instanceof Frame kept && !kept.open
                ? kept
                : another(((CallGuard) guard).owner(), (Lane) lane);
        frame.open = true;
        return frame;
    }

    private static Frame another(Owner owner, @Nullable Lane lane) {
        if (lane == null || !(lane.kept() instanceof Frame outermost)) {
            Frame first = new Frame(owner);
            if (lane != null) {
                lane.keep(first);
            }
            return first;
        }
        Frame frame = outermost;
        while (frame.open) {
            if (frame.nested == null) {
                frame.nested = new Frame(owner);
            }
            frame = frame.nested;
        }
        return frame;
    }

    Owner owner() {
        return owner;
    }

    @Override
    public Memory memory() {
        return memory.space();
    }

    /** An address that C was given in this call comes back with the guards that it went in with. */
    @Override
    public Pointer pointerAt(long address) {
        if (lent.isEmpty()) {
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
        borrowing = true;
        lent.add(pointer);
        lentByAddress = null;
    }

    void leaveOnClose(Lane lease) {
        borrowing = true;
        leases.add(lease);
    }

    void leaveOnClose(Gate scope) {
        borrowing = true;
        scopes.add(scope);
    }

    void keepReachable(Buffer buffer) {
        borrowing = true;
        reachable.add(buffer);
    }

    long allocate(long bytes) {
        borrowing = true;
        return memory.allocate(bytes);
    }

    long allocateUninitialised(long bytes) {
        borrowing = true;
        return memory.allocateUninitialised(bytes);
    }

    /** Copies all the buffers of a call into another process, before any is lowered. */
    void copyBuffers(List<BufferCopies.Range> ranges) {
        borrowing = true;
        buffers = new BufferCopies(ranges, this);
    }

    /** Returns where C finds a byte of a direct buffer. */
    long inBuffer(long address) {
        return buffers == null ? address : buffers.addressOf(address);
    }

    long copyOf(String text, Site site) {
        if (encoder == null) {
            encoder = new Utf8();
        }
        ByteBuffer bytes = encoder.terminated(text, site);
        int length = bytes.limit();
        long address = allocateUninitialised(length);
        Window window = memory().window(address, length);
        window.bytes().put(window.offsetOf(address), bytes.array(), 0, length);
        if (textListener != null) {
            textListener.accept(memory().view(address, length));
        }
        return address;
    }

    /** Has a listener told of each string that is copied from now on, or nobody for null. */
    void onText(@Nullable Consumer<ByteBuffer> listener) {
        textListener = listener;
    }

    long copyOf(ValueType type, Object value) {
        long address = allocate(type.size());
        Window window = memory().window(address, type.size());
        type.write(this, window.bytes(), window.offsetOf(address), value);
        return address;
    }

    /** Copies an array in, and C's changes back after the call. One passed twice is one copy, as it would be one block in C. */
    long copyOf(Elements elements, Object array) {
        for (int i = 0; i < arrays.size(); i++) {
            if (arrays.get(i).isOf(array)) {
                return arrays.get(i).address();
            }
        }
        borrowing = true;
        return arrays.next().copy(elements, array);
    }

    /** Returns a function pointer that leads to a callback until this frame closes. */
    long connect(CallbackShape shape, Object callback) {
        borrowing = true;
        return callbacks.next().connect(shape, callback);
    }

    /** May be called from any thread. */
    synchronized void callbackFailed(Throwable failure) {
        if (callbackFailure == null) {
            callbackFailure = failure;
        }
    }

    /** Ends a call that has returned. Arrays come back first: they may hold handles that the caller must free. */
    void returned() {
        if (borrowing) {
            writeBack();
            Throwable failure = callbackFailure;
            if (failure != null) {
                throw CallbackFailures.unchecked(failure);
            }
        }
    }

    private void writeBack() {
        if (buffers != null) {
            buffers.writeBack();
        }
        for (int i = 0; i < arrays.size(); i++) {
            arrays.get(i).writeBack();
        }
    }

    @Override
    public void close() {
        if (borrowing) {
            giveBack();
        }
        open = false;
    }

    private void giveBack() {
        borrowing = false;
        for (int i = 0; i < callbacks.size(); i++) {
            callbacks.get(i).disconnect();
        }
        callbacks.rewind();
        for (int i = 0; i < arrays.size(); i++) {
            arrays.get(i).forget();
        }
        arrays.rewind();
        if (callbackFailure != null) {
            callbackFailure = null;
        }
        buffers = null;
        memory.free();
        if (!reachable.isEmpty()) {
            reachable.clear();
        }
        if (!leases.isEmpty()) {
            releasePointers();
        }
    }

    private void releasePointers() {
        leases.forEach(Lane::exit);
        leases.clear();
        scopes.forEach(Gate::exit);
        scopes.clear();
        lent.clear();
        lentByAddress = null;
    }
}
