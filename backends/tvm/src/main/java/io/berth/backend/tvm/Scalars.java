package io.berth.backend.tvm;

import io.berth.api.op.DataType;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;

/** Widens the element of a tensor without dimensions to the 64 bits of a {@code TVMValue}. */
final class Scalars {
    private static final Set<DataType> PASSED = EnumSet.of(
            DataType.BOOL,
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT32,
            DataType.FLOAT64,
            DataType.STRING,
            DataType.VARIANT);

    private Scalars() {}

    static boolean passes(DataType type) {
        return PASSED.contains(type);
    }

    /** A bool goes as an integer, which every version of TVM takes for one. */
    static int code(DataType type) {
        return type == DataType.FLOAT32 || type == DataType.FLOAT64 ? CApi.FLOAT : CApi.INT;
    }

    static long value(DataType type, ByteBuffer element) {
        return switch (type) {
            case INT8 -> element.get(0);
            case INT16 -> element.getShort(0);
            case INT32 -> element.getInt(0);
            case BOOL, UINT8 -> Byte.toUnsignedLong(element.get(0));
            case UINT16 -> Short.toUnsignedLong(element.getShort(0));
            case UINT32 -> Integer.toUnsignedLong(element.getInt(0));
            case FLOAT32 -> Double.doubleToRawLongBits(element.getFloat(0));
            default -> element.getLong(0);
        };
    }
}
