package io.berth.impl.call.link;

import com.sun.jna.Native;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call with structs by value, described straight to the libffi inside JNA, which knows the platform's rules. */
final class StructCall {
    // The codes of ffi_type.type, from ffi.h.
    private static final short VOID = 0;
    private static final short STRUCT = 13;

    /** libffi writes results a register at a time, and wants them aligned. */
    private static final int CELL_BYTES = 16;

    private final long function;
    private final Signature signature;
    private final Memory memory;
    private final List<Long> descriptions = new ArrayList<>();
    private final int split;
    private final long callInterface;

    StructCall(long function, Signature signature, Memory memory) {
        this.function = function;
        this.signature = signature;
        this.memory = memory;
        Layout result = signature.result();
        long resultType = result == null ? type(1, 1, VOID, 0) : describe(result);
        List<Layout> passed = new ArrayList<>(signature.parameters());
        split = RegisterBug.parameterToSplit(signature);
        if (split >= 0) {
            passed.set(split, Scalar.DOUBLE);
            passed.add(split, Scalar.INT64);
        }
        List<Long> parameters = passed.stream().map(this::describe).toList();
        callInterface = Native.ffi_prep_cif(0, parameters.size(), resultType, terminated(parameters));
        descriptions.add(callInterface);
    }

    /** One block holds the arguments' addresses, then the arguments, then the result. */
    @Nullable
    Object invoke(Object[] arguments) {
        Layout result = signature.result();
        int[] offsets = new int[arguments.length];
        int resultOffset = cells((arguments.length + 1L) * Long.BYTES);
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = resultOffset;
            resultOffset += cells(signature.parameters().get(i).size());
        }
        int size = resultOffset + cells(result == null ? 1 : result.size());
        long block = allocate(size);
        try {
            ByteBuffer view = memory.view(block, size);
            for (int i = 0; i < offsets.length; i++) {
                view.putLong(block + offsets[i]);
                if (i == split) {
                    view.putLong(block + offsets[i] + Long.BYTES);
                }
                if (signature.parameters().get(i) instanceof Scalar scalar) {
                    scalar.put(view, offsets[i], arguments[i]);
                } else {
                    view.put(offsets[i], (byte[]) arguments[i]);
                }
            }
            Native.ffi_call(callInterface, function, block + resultOffset, block);
            if (result instanceof Layout.Struct) {
                byte[] bytes = new byte[(int) result.size()];
                view.get(resultOffset, bytes);
                return bytes;
            }
            return result instanceof Scalar scalar ? scalar.get(view, resultOffset) : null;
        } finally {
            memory.free(block);
        }
    }

    void free() {
        descriptions.forEach(memory::free);
    }

    private long describe(Layout layout) {
        if (layout instanceof Scalar scalar) {
            return type(scalar.size(), scalar.alignment(), code(scalar), 0);
        }
        // libffi has no arrays; a struct of as many elements has the same layout and classes.
        List<Long> members = layout instanceof Layout.Repeated array
                ? Collections.nCopies(array.count(), describe(array.element()))
                : ((Layout.Struct) layout)
                        .members().stream().map(this::describe).toList();
        return type(layout.size(), layout.alignment(), STRUCT, terminated(members));
    }

    private static short code(Scalar scalar) {
        return switch (scalar) {
            case FLOAT -> 2;
            case DOUBLE -> 3;
            case INT8 -> 6;
            case INT16 -> 8;
            case INT32 -> 10;
            case INT64 -> 12;
            case POINTER -> 14;
        };
    }

    /** Writes an {@code ffi_type}. */
    private long type(long size, int alignment, short code, long elements) {
        int bytes = 3 * Long.BYTES;
        long address = allocate(bytes);
        descriptions.add(address);
        memory.view(address, bytes)
                .putLong(size)
                .putShort((short) alignment)
                .putShort(code)
                .putLong(2 * Long.BYTES, elements);
        return address;
    }

    private long terminated(List<Long> pointers) {
        int bytes = (pointers.size() + 1) * Long.BYTES;
        long address = allocate(bytes);
        descriptions.add(address);
        pointers.forEach(memory.view(address, bytes)::putLong);
        return address;
    }

    private long allocate(int bytes) {
        long address = memory.allocate(bytes);
        if (address == 0) {
            throw new OutOfMemoryError("malloc(" + bytes + ")");
        }
        return address;
    }

    private static int cells(long bytes) {
        return (int) ((bytes + CELL_BYTES - 1) / CELL_BYTES * CELL_BYTES);
    }
}
