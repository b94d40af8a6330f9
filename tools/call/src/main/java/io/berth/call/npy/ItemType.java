package io.berth.call.npy;

import io.berth.api.op.DataType;
import io.berth.call.tensor.Elements;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What NumPy calls a dtype.
 *
 * @param bytes of one item in the file
 * @param unicode whether a string is UTF-32, and not bytes
 */
record ItemType(DataType type, int bytes, ByteOrder order, boolean unicode) {
    static final int MAX_BYTES = 1 << 24;

    private static final Pattern DESCR = Pattern.compile("([<>|=]?)(([a-zA-Z])(\\d{1,9}))");
    private static final Map<String, DataType> NUMBERS = Map.ofEntries(
            Map.entry("b1", DataType.BOOL),
            Map.entry("i1", DataType.INT8),
            Map.entry("i2", DataType.INT16),
            Map.entry("i4", DataType.INT32),
            Map.entry("i8", DataType.INT64),
            Map.entry("u1", DataType.UINT8),
            Map.entry("u2", DataType.UINT16),
            Map.entry("u4", DataType.UINT32),
            Map.entry("u8", DataType.UINT64),
            Map.entry("f2", DataType.FLOAT16),
            Map.entry("f4", DataType.FLOAT32),
            Map.entry("f8", DataType.FLOAT64),
            Map.entry("c8", DataType.COMPLEX64),
            Map.entry("c16", DataType.COMPLEX128));

    static ItemType parse(String descr) throws IOException {
        Matcher parts = DESCR.matcher(descr);
        if (parts.matches()) {
            ByteOrder order = switch (parts.group(1)) {
                case "<" -> ByteOrder.LITTLE_ENDIAN;
                case ">" -> ByteOrder.BIG_ENDIAN;
                default -> ByteOrder.nativeOrder();
            };
            DataType number = NUMBERS.get(parts.group(2));
            if (number != null) {
                return new ItemType(number, number.bytes(), order, false);
            }
            boolean unicode = parts.group(3).equals("U");
            if (unicode || parts.group(3).equals("S")) {
                return string(Long.parseLong(parts.group(4)) * (unicode ? Integer.BYTES : 1), order, unicode);
            }
        }
        throw new IOException(
                descr.equals("|O")
                        ? "holds pickled Python objects; convert it with astype() to numbers or str"
                        : "has the dtype " + descr + ", which no tensor has; convert it with astype()");
    }

    static ItemType string(long bytes, ByteOrder order, boolean unicode) throws IOException {
        if (bytes > MAX_BYTES) {
            throw new IOException("has strings of " + bytes + " bytes; the limit is " + MAX_BYTES);
        }
        return new ItemType(DataType.STRING, (int) bytes, order, unicode);
    }

    String descr() throws IOException {
        String mark = order == ByteOrder.BIG_ENDIAN ? ">" : "<";
        if (type == DataType.STRING) {
            return unicode ? mark + "U" + bytes / Integer.BYTES : "|S" + bytes;
        }
        return NUMBERS.entrySet().stream()
                .filter(number -> number.getValue() == type)
                .map(number -> (bytes == 1 ? "|" : mark) + number.getKey())
                .findFirst()
                .orElseThrow(() -> new IOException("cannot hold " + type + ", which NumPy lacks; leave out --out"));
    }

    /** Returns the size of the runs of bytes that have to be reversed to get this machine's order. */
    int reversedBytes() {
        return type == DataType.STRING || order == ByteOrder.nativeOrder() ? 1 : new Elements(type).width();
    }
}
