package io.berth.impl.call.bind;

import io.berth.api.BackendException;
import io.berth.api.bind.CEnum;
import io.berth.impl.call.link.Scalar;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value that is one scalar in C, and so lies in memory as it is passed. */
interface ScalarType extends ResultType, ValueType {
    @Override
    Scalar layout();

    @Override
    default boolean needsLease() {
        return false;
    }

    @Override
    default @Nullable Object read(ByteBuffer memory, int offset, Source source) {
        return lift(layout().get(memory, offset), source);
    }

    @Override
    default void write(ByteBuffer memory, int offset, @Nullable Object value, Frame frame) {
        layout().put(memory, offset, lower(value, frame));
    }

    /** A number that Java and C hold alike. */
    record Plain(@Override Scalar layout, Site site) implements ScalarType {
        @Override
        public Object lower(@Nullable Object value, Frame frame) {
            return site.required(value);
        }

        @Override
        public Object lift(Object carrier, Source source) {
            return carrier;
        }

        @Override
        public Shortcut shortcut() {
            return new Shortcut(layout, null);
        }

        @Override
        public boolean isPlain() {
            return true;
        }
    }

    /** A value whose conversion borrows nothing. */
    interface Converted extends ScalarType {
        Object convert(@Nullable Object value);

        @Override
        default Object lower(@Nullable Object value, Frame frame) {
            return convert(value);
        }

        @Override
        default Shortcut shortcut() {
            return new Shortcut(layout(), this::convert);
        }
    }

    record Bool(Site site) implements Converted {
        @Override
        public Scalar layout() {
            return Scalar.INT8;
        }

        @Override
        public Object convert(@Nullable Object value) {
            return (byte) ((Boolean) site.required(value) ? 1 : 0);
        }

        @Override
        public Object lift(Object carrier, Source source) {
            return (Byte) carrier != 0;
        }
    }

    /** C's {@code long} where it has 32 bits. */
    record NarrowLong(Site site) implements Converted {
        @Override
        public Scalar layout() {
            return Scalar.INT32;
        }

        @Override
        public Object convert(@Nullable Object value) {
            long wide = (Long) site.required(value);
            if ((int) wide != wide) {
                throw site.unrepresentable("is " + wide + ", which does not fit this platform's long");
            }
            return (int) wide;
        }

        @Override
        public Object lift(Object carrier, Source source) {
            return (long) (Integer) carrier;
        }
    }

    record Enumeration(Class<?> type, Map<Integer, Object> constants, Site site) implements Converted {
        static Enumeration of(Class<?> type, Site site) {
            Map<Integer, Object> constants = new HashMap<>();
            for (Object constant : type.getEnumConstants()) {
                constants.putIfAbsent(valueOf(constant), constant);
            }
            return new Enumeration(type, constants, site);
        }

        @SuppressWarnings("EnumOrdinal") // C numbers its constants the same way.
        private static int valueOf(Object constant) {
            return constant instanceof CEnum explicit ? explicit.value() : ((Enum<?>) constant).ordinal();
        }

        @Override
        public Scalar layout() {
            return Scalar.INT32;
        }

        @Override
        public Object convert(@Nullable Object value) {
            return valueOf(site.required(value));
        }

        @Override
        public Object lift(Object carrier, Source source) {
            Object constant = constants.get((Integer) carrier);
            if (constant == null) {
                throw new BackendException(
                        site.name() + " is " + carrier + ", which no constant of " + type.getSimpleName() + " has");
            }
            return constant;
        }
    }
}
