package io.berth.impl.call.link;

import java.nio.ByteBuffer;

/** A C value that fits a register. Each is aligned to its size. */
public enum Scalar implements Layout {
    INT8(byte.class, Byte.BYTES),
    INT16(short.class, Short.BYTES),
    INT32(int.class, Integer.BYTES),
    INT64(long.class, Long.BYTES),
    FLOAT(float.class, Float.BYTES),
    DOUBLE(double.class, Double.BYTES),
    POINTER(long.class, Long.BYTES);

    private final Class<?> carrier;
    private final int size;

    Scalar(Class<?> carrier, int size) {
        this.carrier = carrier;
        this.size = size;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int alignment() {
        return size;
    }

    /** Returns the Java primitive that holds it. */
    public Class<?> carrier() {
        return carrier;
    }

    /** Returns the word of a value of some size that lies in memory. */
    public static long wordAt(int bytes, ByteBuffer memory, int offset) {
        return switch (bytes) {
            case Byte.BYTES -> memory.get(offset);
            case Short.BYTES -> memory.getShort(offset);
            case Integer.BYTES -> memory.getInt(offset);
            default -> memory.getLong(offset);
        };
    }

    public static void putWord(int bytes, ByteBuffer memory, int offset, long word) {
        switch (bytes) {
            case Byte.BYTES -> memory.put(offset, (byte) word);
            case Short.BYTES -> memory.putShort(offset, (short) word);
            case Integer.BYTES -> memory.putInt(offset, (int) word);
            default -> memory.putLong(offset, word);
        }
    }

    public Object box(long word) {
        return switch (this) {
            case INT8 -> (byte) word;
            case INT16 -> (short) word;
            case INT32 -> (int) word;
            case INT64, POINTER -> word;
            case FLOAT -> Float.intBitsToFloat((int) word);
            case DOUBLE -> Double.longBitsToDouble(word);
        };
    }

    public static long unbox(Object number) {
        if (number instanceof Float value) {
            return Float.floatToRawIntBits(value);
        }
        return number instanceof Double value ? Double.doubleToRawLongBits(value) : ((Number) number).longValue();
    }
}
