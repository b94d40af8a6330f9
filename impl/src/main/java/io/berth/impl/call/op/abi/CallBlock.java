package io.berth.impl.call.op.abi;

import io.berth.api.OpException;
import io.berth.api.adapter.Request;
import io.berth.api.op.Attribute;
import io.berth.api.op.DataType;
import io.berth.impl.call.op.abi.Header.BerthCall;
import io.berth.impl.call.op.abi.Header.BerthError;
import io.berth.impl.call.op.abi.Header.BerthTensor;
import io.berth.impl.call.op.abi.Header.BerthValue;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A {@code BerthCall} with all that it points to, in one block: the call, the tensors (inputs first), the values, the
 * error, and then shapes, lists and texts. From one call to the next only the tensors' data changes.
 */
final class CallBlock {
    private final long context;
    private final int inputCount;
    private final DataType[] types;
    private final long[][] shapes;
    private final List<Object> values = new ArrayList<>();
    private final int size;

    CallBlock(Request request, List<Attribute> passed, List<Request.Form> outputs, long context) {
        this.context = context;
        inputCount = request.inputs().size();
        List<Request.Form> tensors = Stream.concat(request.inputs().stream().map(each -> each.get(0)), outputs.stream())
                .toList();
        types = tensors.stream().map(Request.Form::type).toArray(DataType[]::new);
        shapes = tensors.stream()
                .map(each -> longs(Objects.requireNonNull(each.shape())))
                .toArray(long[][]::new);
        long extra = 0;
        for (int i = 0; i < shapes.length; i++) {
            if (shapes[i].length > Header.MAX_RANK) {
                String name = i < inputCount
                        ? "input " + request.op().inputs().get(i).name()
                        : "output " + request.op().outputs().get(i - inputCount).name();
                throw new OpException(
                        request.op().name(),
                        OpException.INVALID_ARGUMENT,
                        name + " has " + shapes[i].length + " dimensions, and the limit is " + Header.MAX_RANK);
            }
            extra += (long) shapes[i].length * Long.BYTES;
        }
        for (Attribute attribute : passed) {
            Object value = lowered(request, attribute.name());
            values.add(value);
            extra += value instanceof long[] list ? (long) list.length * Long.BYTES : 0;
            extra += value instanceof byte[] text ? paddedLength(text) : 0;
        }
        size = Math.toIntExact(errorOffset() + BerthError.SIZE + extra);
    }

    private static long[] longs(List<?> numbers) {
        return numbers.stream().mapToLong(Long.class::cast).toArray();
    }

    /** Returns the bits of a scalar, or the elements of a list or a text. */
    private static Object lowered(Request request, String attribute) {
        Object value = Objects.requireNonNull(request.attributes().get(attribute));
        if (value instanceof Boolean flag) {
            return flag ? 1L : 0L;
        } else if (value instanceof Double real) {
            return Double.doubleToRawLongBits(real);
        } else if (value instanceof List<?> list) {
            return longs(list);
        }
        return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
    }

    /** With room for a NUL, and keeping what follows aligned. */
    private static int paddedLength(byte[] text) {
        return (text.length + Long.BYTES) & -Long.BYTES;
    }

    int size() {
        return size;
    }

    int inputCount() {
        return inputCount;
    }

    int tensorCount() {
        return types.length;
    }

    DataType type(int tensor) {
        return types[tensor];
    }

    /** The caller must not change it. */
    long[] shape(int tensor) {
        return shapes[tensor];
    }

    boolean hasOnlyEmptyOutputs() {
        return types.length > inputCount
                && Arrays.stream(shapes, inputCount, shapes.length)
                        .allMatch(shape -> Arrays.stream(shape).anyMatch(n -> n == 0));
    }

    static int tensorOffset(int tensor) {
        return BerthCall.SIZE + tensor * BerthTensor.SIZE;
    }

    int errorOffset() {
        return tensorOffset(types.length) + values.size() * BerthValue.SIZE;
    }

    /** Writes all but the device and the data, for a block that will lie at an address. */
    void write(ByteBuffer block, long address) {
        int valuesOffset = tensorOffset(types.length);
        block.putLong(0, BerthCall.SIZE)
                .putLong(BerthCall.CONTEXT, context)
                .putLong(BerthCall.INPUTS, address + tensorOffset(0))
                .putLong(BerthCall.OUTPUTS, types.length > inputCount ? address + tensorOffset(inputCount) : 0)
                .putLong(BerthCall.ATTRIBUTES, address + valuesOffset)
                .putLong(errorOffset(), BerthError.SIZE)
                .position(errorOffset() + BerthError.SIZE);
        for (int i = 0; i < types.length; i++) {
            int at = tensorOffset(i);
            block.putLong(at + BerthTensor.DATA, 0)
                    .putInt(at + BerthTensor.NDIM, shapes[i].length)
                    .put(at + BerthTensor.DTYPE, Header.codeOf(types[i]))
                    .put(at + BerthTensor.DTYPE + 1, (byte) (types[i].bytes() * Byte.SIZE))
                    .putShort(at + BerthTensor.DTYPE + 2, (short) 1)
                    .putLong(at + BerthTensor.SHAPE, address + block.position())
                    .putLong(at + BerthTensor.STRIDES, 0)
                    .putLong(at + BerthTensor.BYTE_OFFSET, 0);
            Arrays.stream(shapes[i]).forEach(block::putLong);
        }
        for (int i = 0; i < values.size(); i++) {
            writeValue(block, address, valuesOffset + i * BerthValue.SIZE, values.get(i));
        }
    }

    private static void writeValue(ByteBuffer block, long address, int at, Object value) {
        block.putLong(at + BerthValue.AS, value instanceof Long bits ? bits : address + block.position())
                .putLong(at + BerthValue.COUNT, value instanceof Long ? 0 : Array.getLength(value));
        if (value instanceof long[] list) {
            Arrays.stream(list).forEach(block::putLong);
        } else if (value instanceof byte[] text) {
            block.put(Arrays.copyOf(text, paddedLength(text)));
        }
    }

    void place(ByteBuffer block, DeviceEntry device) {
        block.putLong(BerthCall.DEVICE, device.index());
        for (int i = 0; i < types.length; i++) {
            int at = tensorOffset(i) + BerthTensor.DEVICE;
            block.putInt(at, device.type())
                    .putInt(at + Integer.BYTES, device.device().id());
        }
    }
}
