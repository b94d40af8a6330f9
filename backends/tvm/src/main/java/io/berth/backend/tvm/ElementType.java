package io.berth.backend.tvm;

import io.berth.api.op.DataType;
import java.util.Map;
import java.util.Optional;

/** A {@code DLDataType} of one lane. */
record ElementType(int code, int bits) {
    private static final int INT = 0;
    private static final int UINT = 1;
    private static final int FLOAT = 2;
    private static final int BFLOAT = 4;

    private static final Map<DataType, ElementType> ALL = Map.ofEntries(
            // TVM's bool is one bit wide, in a byte of its own.
            Map.entry(DataType.BOOL, new ElementType(UINT, 1)),
            Map.entry(DataType.INT8, new ElementType(INT, 8)),
            Map.entry(DataType.INT16, new ElementType(INT, 16)),
            Map.entry(DataType.INT32, new ElementType(INT, 32)),
            Map.entry(DataType.INT64, new ElementType(INT, 64)),
            Map.entry(DataType.UINT8, new ElementType(UINT, 8)),
            Map.entry(DataType.UINT16, new ElementType(UINT, 16)),
            Map.entry(DataType.UINT32, new ElementType(UINT, 32)),
            Map.entry(DataType.UINT64, new ElementType(UINT, 64)),
            Map.entry(DataType.FLOAT16, new ElementType(FLOAT, 16)),
            Map.entry(DataType.FLOAT32, new ElementType(FLOAT, 32)),
            Map.entry(DataType.FLOAT64, new ElementType(FLOAT, 64)),
            Map.entry(DataType.BFLOAT16, new ElementType(BFLOAT, 16)));

    static Optional<ElementType> of(DataType type) {
        return Optional.ofNullable(ALL.get(type));
    }

    Optional<DataType> toDataType() {
        return ALL.entrySet().stream()
                .filter(each -> each.getValue().equals(this))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
