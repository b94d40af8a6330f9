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

    @Override
    public Class<?> carrier() {
        return carrier;
    }

    public Object get(ByteBuffer memory, int offset) {
        return switch (this) {
            case INT8 -> memory.get(offset);
            case INT16 -> memory.getShort(offset);
            case INT32 -> memory.getInt(offset);
            case INT64, POINTER -> memory.getLong(offset);
            case FLOAT -> memory.getFloat(offset);
            case DOUBLE -> memory.getDouble(offset);
        };
    }

    public void put(ByteBuffer memory, int offset, Object value) {
        switch (this) {
            case INT8 -> memory.put(offset, (Byte) value);
            case INT16 -> memory.putShort(offset, (Short) value);
            case INT32 -> memory.putInt(offset, (Integer) value);
            case INT64, POINTER -> memory.putLong(offset, (Long) value);
            case FLOAT -> memory.putFloat(offset, (Float) value);
            case DOUBLE -> memory.putDouble(offset, (Double) value);
        }
    }

    public Object zero() {
        return get(ByteBuffer.allocate(size), 0);
    }
}
