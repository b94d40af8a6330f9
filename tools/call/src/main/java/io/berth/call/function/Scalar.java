package io.berth.call.function;

import java.math.BigInteger;

/** C's arithmetic types, each with the Java type of the same width. */
enum Scalar implements CType {
    BOOL(boolean.class, 1, false),
    INT8(byte.class, 8, true),
    UINT8(byte.class, 8, false),
    INT16(short.class, 16, true),
    UINT16(short.class, 16, false),
    INT32(int.class, 32, true),
    UINT32(int.class, 32, false),
    INT64(long.class, 64, true),
    UINT64(long.class, 64, false),
    LONG(long.class, 64, true),
    UNSIGNED_LONG(long.class, 64, false),
    FLOAT(float.class, 32, true),
    DOUBLE(double.class, 64, true);

    private final Class<?> carrier;
    private final int bits;
    private final boolean signed;

    Scalar(Class<?> carrier, int bits, boolean signed) {
        this.carrier = carrier;
        this.bits = bits;
        this.signed = signed;
    }

    Class<?> carrier() {
        return carrier;
    }

    /** Tells whether the width is that of the platform's {@code long}. */
    boolean isCLong() {
        return this == LONG || this == UNSIGNED_LONG;
    }

    BigInteger min() {
        return signed ? BigInteger.ONE.shiftLeft(bits - 1).negate() : BigInteger.ZERO;
    }

    BigInteger max() {
        return BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits).subtract(BigInteger.ONE);
    }

    /** Returns the integer that C means by the bits in a Java carrier. */
    BigInteger valueOf(long carried) {
        BigInteger value = BigInteger.valueOf(carried);
        return signed ? value : value.and(max());
    }
}
