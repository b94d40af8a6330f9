package io.berth.api.op;

import java.util.Arrays;
import java.util.Locale;

/** The type of a tensor's elements. */
public enum DataType {
    /** One byte, 0 or 1. */
    BOOL(1, boolean.class),
    /** A signed integer. */
    INT8(1, byte.class),
    /** A signed integer. */
    INT16(2, short.class),
    /** A signed integer. */
    INT32(4, int.class),
    /** A signed integer. */
    INT64(8, long.class),
    /** An unsigned integer. */
    UINT8(1, byte.class),
    /** An unsigned integer. */
    UINT16(2, short.class),
    /** An unsigned integer. */
    UINT32(4, int.class),
    /** An unsigned integer. */
    UINT64(8, long.class),
    /** IEEE 754 half precision, whose bits a {@code short} carries. */
    FLOAT16(2, short.class),
    /** The upper half of a {@code float}, whose bits a {@code short} carries. */
    BFLOAT16(2, short.class),
    /** A {@code float}. */
    FLOAT32(4, float.class),
    /** A {@code double}. */
    FLOAT64(8, double.class),
    /** Two {@code float}s, the real part first. */
    COMPLEX64(8, float.class),
    /** Two {@code double}s, the real part first. */
    COMPLEX128(16, double.class),
    /** A quantised signed integer. */
    QINT8(1, byte.class),
    /** A quantised signed integer. */
    QINT16(2, short.class),
    /** A quantised signed integer. */
    QINT32(4, int.class),
    /** A quantised unsigned integer. */
    QUINT8(1, byte.class),
    /** A quantised unsigned integer. */
    QUINT16(2, short.class),
    /** Eight bits with five of exponent. */
    FLOAT8_E5M2(1, byte.class),
    /** Eight bits with four of exponent, and no infinities. */
    FLOAT8_E4M3FN(1, byte.class),
    /** A signed integer of four bits, in a byte of its own. */
    INT4(1, byte.class),
    /** An unsigned integer of four bits, in a byte of its own. */
    UINT4(1, byte.class),
    /** A run of bytes of any length. */
    STRING(0, byte[].class),
    /** A handle to state inside a backend, such as a table or a queue. */
    RESOURCE(0, void.class),
    /** A value that only its backend understands. */
    VARIANT(0, void.class);

    private final int bytes;
    private final Class<?> carrier;

    DataType(int bytes, Class<?> carrier) {
        this.bytes = bytes;
        this.carrier = carrier;
    }

    /**
     * Returns the type of a name such as {@code float32}, in any letter case.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static DataType of(String name) {
        return Arrays.stream(values())
                .filter(type -> type.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + name + "' is no type; the types are " + Arrays.toString(values())));
    }

    /** Returns the size of an element, or 0 for strings and handles. */
    public int bytes() {
        return bytes;
    }

    /** Returns the element type of the Java arrays that hold such values, or {@code void} for handles. */
    public Class<?> carrier() {
        return carrier;
    }

    /** Returns its name in lower case. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
