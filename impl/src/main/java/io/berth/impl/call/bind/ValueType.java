package io.berth.impl.call.bind;

import io.berth.impl.call.link.Layout;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** How a Java value lies in memory: as a field, an element, or what a pointer points to. */
interface ValueType {
    Layout layout();

    @Nullable
    Object read(ByteBuffer memory, int offset, Source source);

    void write(ByteBuffer memory, int offset, @Nullable Object value, Frame frame);

    /** Tells whether values of this type belong to one generation. */
    boolean needsLease();

    default int size() {
        return (int) layout().size();
    }
}
