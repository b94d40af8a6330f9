package io.berth.impl.call.op.abi;

import io.berth.api.BackendException;
import io.berth.api.bind.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A struct of the backend's that starts with its size. Fields past that are zero.
 *
 * @param what names it in messages, such as "its op add"
 */
record Struct(Pointer fields, String what) {
    private static final long MAX_BYTES = 4096;
    private static final long MAX_TEXT_BYTES = 64 << 10;

    /** Takes the offset at which the fields that it cannot do without have ended. */
    static Struct at(Pointer start, int needed, String what) {
        long size = start.withLength(Long.BYTES).get(0, long.class);
        if (size < needed || size > MAX_BYTES || size % Long.BYTES != 0) {
            throw new BackendException("gives " + what + " a struct_size of " + Long.toUnsignedString(size)
                    + "; set it to sizeof, which is at least " + needed);
        }
        return new Struct(start.withLength(size), what);
    }

    Struct named(String name) {
        return new Struct(fields, name);
    }

    long int64(int offset) {
        return offset + Long.BYTES <= fields.length() ? fields.get(offset, long.class) : 0;
    }

    int int32(int offset) {
        return offset + Integer.BYTES <= fields.length() ? fields.get(offset, int.class) : 0;
    }

    boolean has(int offset) {
        return int64(offset) != 0;
    }

    void require(int offset, String field) {
        if (!has(offset)) {
            throw new BackendException("has a null " + field + " in " + what);
        }
    }

    @Nullable
    String text(int offset) {
        try {
            return has(offset) ? pointer(offset).withLength(MAX_TEXT_BYTES).getString(0) : null;
        } catch (IndexOutOfBoundsException e) {
            throw new BackendException("has a text in " + what + " that is past the limit of 64 KiB", e);
        }
    }

    String textOrEmpty(int offset) {
        return Objects.requireNonNullElse(text(offset), "");
    }

    String name(int offset) {
        String name = textOrEmpty(offset);
        if (name.isBlank()) {
            throw new BackendException("gives " + what + " no name");
        }
        return name;
    }

    /** Reads an array whose length is the next field. */
    List<Struct> array(int offset, int limit, int needed, String element) {
        long count = int64(offset + Long.BYTES);
        if (count < 0 || count > limit) {
            throw new BackendException("has " + Long.toUnsignedString(count) + " " + element + "s in " + what
                    + ", and the limit is " + limit);
        }
        if (count == 0) {
            return List.of();
        }
        require(offset, "array of " + element + "s");
        long stride =
                at(pointer(offset), needed, element + " 0 of " + what).fields().length();
        Pointer all = pointer(offset).withLength(count * stride);
        List<Struct> elements = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Struct each = new Struct(all.slice(i * stride, stride), element + " " + i + " of " + what);
            if (each.int64(0) != stride) {
                throw new BackendException("gives " + each.what + " a struct_size of " + each.int64(0)
                        + ", and the first " + stride + "; check that and the count");
            }
            elements.add(each);
        }
        return elements;
    }

    private Pointer pointer(int offset) {
        return Objects.requireNonNull(fields.getPointer(offset));
    }
}
