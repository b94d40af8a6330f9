package io.berth.impl.call.link;

import java.util.List;

/** The shape of a C value on a 64-bit platform. */
public sealed interface Layout permits Scalar, Layout.Struct, Layout.Repeated, Layout.InPlace {
    long size();

    int alignment();

    default boolean isFloatingPoint() {
        return this == Scalar.FLOAT || this == Scalar.DOUBLE;
    }

    /** A struct. */
    record Struct(
            List<Layout> members,
            List<Long> offsets,
            @Override long size,
            @Override int alignment) implements Layout {
        public static Struct of(List<Layout> members) {
            Long[] offsets = new Long[members.size()];
            long end = 0;
            int alignment = 1;
            for (int i = 0; i < offsets.length; i++) {
                Layout member = members.get(i);
                offsets[i] = alignUp(end, member.alignment());
                end = offsets[i] + member.size();
                alignment = Math.max(alignment, member.alignment());
            }
            return new Struct(List.copyOf(members), List.of(offsets), alignUp(end, alignment), alignment);
        }

        private static long alignUp(long offset, int alignment) {
            return (offset + alignment - 1) / alignment * alignment;
        }
    }

    /** A fixed array inside a struct. */
    record Repeated(Layout element, int count) implements Layout {
        @Override
        public long size() {
            return element.size() * count;
        }

        @Override
        public int alignment() {
            return element.alignment();
        }
    }

    /** An argument of a critical function that points into a Java array of numbers. Null is {@code NULL}. */
    record InPlace() implements Layout {
        @Override
        public long size() {
            return Scalar.POINTER.size();
        }

        @Override
        public int alignment() {
            return Scalar.POINTER.alignment();
        }
    }
}
