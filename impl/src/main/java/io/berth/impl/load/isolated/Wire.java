package io.berth.impl.load.isolated;

import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the container and a host say to each other. Both run the same release. Every message fits {@code PIPE_BUF}, so it
 * arrives whole or not at all.
 *
 * <pre>
 * request = OPEN    path, where to put the loader's error, and its size
 *         | SYMBOL  handle, name
 *         | CALL    function, result scalar, fixed count, errno flag, count, (scalar, 8 bytes)...
 *         | STRUCTS function, block, and its size; the block holds signature and arguments, and gets the result
 * reply   = status, errno, 8 bytes
 * </pre>
 */
final class Wire {
    static final int MAX_REQUEST_BYTES = 4096;
    static final int REPLY_BYTES = 16;
    static final int ERRNO_OFFSET = 4;
    static final int VALUE_OFFSET = 8;

    static final byte OPEN = 1;
    static final byte SYMBOL = 2;
    static final byte CALL = 3;
    static final byte STRUCTS = 4;

    static final int ANSWERED = 0;

    /** The container writes this itself, to wake a caller whose host has died. */
    static final int DEAD = 1;

    private static final Scalar[] SCALARS = Scalar.values();
    private static final byte VOID = -1;
    private static final byte STRUCT = -2;
    private static final byte REPEATED = -3;

    private Wire() {}

    static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    @SuppressWarnings("EnumOrdinal") // Both sides have the same class.
    static void putLayout(ByteBuffer to, @Nullable Layout layout) {
        if (layout instanceof Layout.Struct struct) {
            putLayouts(to.put(STRUCT), struct.members());
        } else if (layout instanceof Layout.Repeated array) {
            putLayout(to.put(REPEATED).putInt(array.count()), array.element());
        } else {
            to.put(layout == null ? VOID : (byte) ((Scalar) layout).ordinal());
        }
    }

    static void putLayouts(ByteBuffer to, List<Layout> layouts) {
        to.putInt(layouts.size());
        layouts.forEach(layout -> putLayout(to, layout));
    }

    static int sizeOfLayout(@Nullable Layout layout) {
        if (layout instanceof Layout.Struct struct) {
            return 1
                    + Integer.BYTES
                    + struct.members().stream().mapToInt(Wire::sizeOfLayout).sum();
        }
        return layout instanceof Layout.Repeated array ? 1 + Integer.BYTES + sizeOfLayout(array.element()) : 1;
    }

    static @Nullable Layout getLayout(ByteBuffer from) {
        byte kind = from.get();
        if (kind == REPEATED) {
            int count = from.getInt();
            return new Layout.Repeated(Objects.requireNonNull(getLayout(from)), count);
        }
        return kind == STRUCT ? Layout.Struct.of(getLayouts(from)) : kind == VOID ? null : SCALARS[kind];
    }

    static List<Layout> getLayouts(ByteBuffer from) {
        List<Layout> layouts = new ArrayList<>();
        for (int left = from.getInt(); left > 0; left--) {
            layouts.add(Objects.requireNonNull(getLayout(from)));
        }
        return layouts;
    }

    static int sizeOfValue(@Nullable Layout layout) {
        return layout instanceof Layout.Struct ? (int) layout.size() : Long.BYTES;
    }

    static void putValue(ByteBuffer to, Layout layout, Object carrier) {
        if (layout instanceof Scalar scalar) {
            scalar.put(to, to.position(), carrier);
            to.position(to.position() + Long.BYTES);
        } else {
            to.put((byte[]) carrier);
        }
    }

    static Object getValue(ByteBuffer from, Layout layout) {
        if (layout instanceof Scalar scalar) {
            from.position(from.position() + Long.BYTES);
            return scalar.get(from, from.position() - Long.BYTES);
        }
        byte[] bytes = new byte[(int) layout.size()];
        from.get(bytes);
        return bytes;
    }
}
