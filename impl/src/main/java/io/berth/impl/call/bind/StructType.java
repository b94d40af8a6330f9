package io.berth.impl.call.bind;

import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Scalar;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record as a struct. */
record StructType(
        Constructor<?> constructor,
        List<Method> accessors,
        List<ValueType> fields,
        @Override Layout.Struct layout,
        Site site)
        implements ResultType, ValueType {

    @Override
    public Object read(ByteBuffer memory, int offset, Source source) {
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = fields.get(i).read(memory, offset + offsetOf(i), source);
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw unwrapped(e);
        }
    }

    @Override
    public void write(ByteBuffer memory, int offset, @Nullable Object value, Frame frame) {
        Object record = site.required(value);
        try {
            for (int i = 0; i < fields.size(); i++) {
                fields.get(i)
                        .write(memory, offset + offsetOf(i), accessors.get(i).invoke(record), frame);
            }
        } catch (ReflectiveOperationException e) {
            throw unwrapped(e);
        }
    }

    @Override
    public Object lower(@Nullable Object value, Frame frame) {
        byte[] bytes = new byte[size()];
        write(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), 0, value, frame);
        return bytes;
    }

    @Override
    public Object lift(Object carrier, Source source) {
        return read(ByteBuffer.wrap((byte[]) carrier).order(ByteOrder.nativeOrder()), 0, source);
    }

    @Override
    public boolean needsLease() {
        return fields.stream().anyMatch(ValueType::needsLease);
    }

    private int offsetOf(int field) {
        return layout.offsets().get(field).intValue();
    }

    private static RuntimeException unwrapped(ReflectiveOperationException e) {
        return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException own
                ? own
                : new IllegalStateException(e);
    }

    /** A field such as {@code float m[4]}. */
    record FixedArray(Class<?> component, Elements elements, int length, Site site) implements ValueType {
        @Override
        public Layout layout() {
            return new Layout.Repeated(elements.type().layout(), length);
        }

        @Override
        public Object read(ByteBuffer memory, int offset, Source source) {
            Object array = Array.newInstance(component, length);
            elements.read(memory, offset, array, source);
            return array;
        }

        @Override
        public void write(ByteBuffer memory, int offset, @Nullable Object value, Frame frame) {
            Object array = site.required(value);
            if (Array.getLength(array) != length) {
                throw site.unrepresentable("has " + Array.getLength(array) + " elements, and its @Length is " + length);
            }
            elements.write(memory, offset, array, frame);
        }

        @Override
        public boolean needsLease() {
            return elements.type().needsLease();
        }
    }

    /** A field such as {@code char name[32]}. */
    record FixedText(int length, Site site) implements ValueType {
        @Override
        public Layout layout() {
            return new Layout.Repeated(Scalar.INT8, length);
        }

        @Override
        public Object read(ByteBuffer memory, int offset, Source source) {
            ByteBuffer field = memory.slice(offset, length);
            String text = Utf8.beforeNul(field);
            return text != null ? text : Utf8.whole(field);
        }

        @Override
        public void write(ByteBuffer memory, int offset, @Nullable Object value, Frame frame) {
            byte[] bytes = Utf8.terminated((String) site.required(value), site);
            if (bytes.length > length) {
                throw site.unrepresentable(
                        "takes " + bytes.length + " bytes with its NUL, and its @Length is " + length);
            }
            memory.put(offset, Arrays.copyOf(bytes, length));
        }

        @Override
        public boolean needsLease() {
            return false;
        }
    }
}
