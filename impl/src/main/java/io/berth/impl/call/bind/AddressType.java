package io.berth.impl.call.bind;

import io.berth.impl.call.link.Layout;
import io.berth.impl.call.link.Memory;
import io.berth.impl.call.link.Scalar;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A Java reference that is a pointer in C. Null is {@code NULL}, where the site allows it. */
interface AddressType extends ParameterType {
    Site site();

    long addressOf(Object value, Frame frame);

    @Override
    default Scalar layout() {
        return Scalar.POINTER;
    }

    @Override
    default Object lower(@Nullable Object value, Frame frame) {
        return value == null ? site().nullAddress() : addressOf(value, frame);
    }

    /** Returns a shortcut that lets the linker take the address of an array or a buffer. */
    default Shortcut contents(Class<?> carrier, UnaryOperator<Object> conversion) {
        return new Shortcut(new Layout.Contents(carrier), value -> {
            if (value == null) {
                site().nullAddress();
                return null;
            }
            return conversion.apply(value);
        });
    }

    /** One that can come from C as well. */
    interface Returnable extends AddressType, ScalarType {
        @Nullable
        Object at(long address, Source source);

        @Override
        default Scalar layout() {
            return Scalar.POINTER;
        }

        @Override
        default @Nullable Object lift(Object carrier, Source source) {
            long address = (Long) carrier;
            return address == 0 ? null : at(address, source);
        }
    }

    record Text(@Override Site site) implements Returnable {
        @Override
        public long addressOf(Object value, Frame frame) {
            return frame.copyOf(Utf8.terminated((String) value, site));
        }

        @Override
        public @Nullable Object at(long address, Source source) {
            return Utf8.beforeNul(source.memory().readText(address, Integer.MAX_VALUE));
        }

        @Override
        public Shortcut shortcut() {
            return contents(byte[].class, value -> Utf8.terminated((String) value, site));
        }
    }

    record Opaque(@Override Site site) implements Returnable {
        @Override
        public long addressOf(Object value, Frame frame) {
            if (value instanceof GuardedPointer pointer) {
                return pointer.lendTo(frame, site);
            }
            throw site.unrepresentable("is a " + value.getClass().getName() + ", which did not come from this runtime");
        }

        @Override
        public Object at(long address, Source source) {
            return source.pointerAt(address);
        }

        @Override
        public boolean needsLease() {
            return true;
        }
    }

    record StructReference(StructType struct, @Override Site site) implements Returnable {
        @Override
        public long addressOf(Object value, Frame frame) {
            return frame.copyOf(struct, value);
        }

        @Override
        public Object at(long address, Source source) {
            return struct.read(source.memory().read(address, struct.size()), 0, source);
        }

        @Override
        public boolean needsLease() {
            return struct.needsLease();
        }
    }

    record ArrayCopy(
            Class<?> type, Elements elements, @Override Site site) implements AddressType {
        @Override
        public long addressOf(Object value, Frame frame) {
            return frame.copyOf(elements, value);
        }

        @Override
        public @Nullable Shortcut shortcut() {
            return elements.type() instanceof ScalarType.Plain ? contents(type, UnaryOperator.identity()) : null;
        }

        @Override
        public boolean needsLease() {
            return elements.type().needsLease();
        }
    }

    record TextList(@Override Site site) implements AddressType {
        @Override
        public long addressOf(Object value, Frame frame) {
            String[] texts = (String[]) value;
            int bytes = Math.multiplyExact(texts.length + 1, Long.BYTES);
            long address = frame.allocate(bytes);
            ByteBuffer pointers = frame.memory().view(address, bytes);
            for (int i = 0; i < texts.length; i++) {
                Site element = new Site(site.name() + ", element " + i, null);
                pointers.putLong(frame.copyOf(Utf8.terminated(element.required(texts[i]), element)));
            }
            return address;
        }
    }

    record DirectBuffer(Class<?> type, @Override Site site) implements AddressType {
        @Override
        public long addressOf(Object value, Frame frame) {
            Buffer buffer = (Buffer) value;
            frame.keepReachable(buffer);
            return frame.inBuffer(rangeOf(buffer, frame.memory()).start());
        }

        BufferCopies.Range rangeOf(Buffer buffer, Memory memory) {
            long bytes = elementBytes(buffer);
            long first = memory.addressOf(buffer);
            return new BufferCopies.Range(
                    first + buffer.position() * bytes, first + buffer.capacity() * bytes, !buffer.isReadOnly());
        }

        @Override
        public Shortcut shortcut() {
            return contents(type, value -> {
                elementBytes((Buffer) value);
                return value;
            });
        }

        /** Returns the size of an element, once it is clear that C can use the buffer as it lies. */
        private int elementBytes(Buffer buffer) {
            if (!buffer.isDirect()) {
                throw site.unrepresentable("is a heap buffer: use ByteBuffer.allocateDirect, or pass an array");
            }
            if (buffer instanceof ByteBuffer) {
                return Byte.BYTES;
            } else if (buffer instanceof ShortBuffer shorts) {
                return inNativeOrder(shorts.order(), Short.BYTES);
            } else if (buffer instanceof IntBuffer ints) {
                return inNativeOrder(ints.order(), Integer.BYTES);
            } else if (buffer instanceof LongBuffer longs) {
                return inNativeOrder(longs.order(), Long.BYTES);
            } else if (buffer instanceof FloatBuffer floats) {
                return inNativeOrder(floats.order(), Float.BYTES);
            } else if (buffer instanceof DoubleBuffer doubles) {
                return inNativeOrder(doubles.order(), Double.BYTES);
            }
            throw site.unrepresentable("is a CharBuffer, which has no C type: use a ByteBuffer or a String");
        }

        private int inNativeOrder(ByteOrder order, int bytes) {
            if (!order.equals(ByteOrder.nativeOrder())) {
                throw site.unrepresentable(
                        "is " + order + ", which C would misread: set ByteOrder.nativeOrder() first");
            }
            return bytes;
        }
    }
}
