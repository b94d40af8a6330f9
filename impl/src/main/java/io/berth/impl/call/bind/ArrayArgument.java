package io.berth.impl.call.bind;

import io.berth.impl.call.link.ArrayCopies;
import io.berth.impl.call.link.Window;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The copy that C gets of one array in one call. Its frame uses it again for the next.
 *
 * <p>Only the elements that C has changed are written back, since other threads may be writing to the rest. {@link ArrayCopies}
 * does that for numbers. Other elements, such as records and pointers, are converted, and a second copy after C's tells which
 * have changed. A change to a string that an element points to is a change of that element.
 */
final class ArrayArgument {
    /** A string that an element points to, and what that held before the call. */
    private record Text(int element, ByteBuffer now, ByteBuffer before) {}

    private final Frame frame;
    private final List<Text> texts = new ArrayList<>();
    private final Consumer<ByteBuffer> textListener = this::noteText;

    /** The elements with a changed string. */
    private final BitSet due = new BitSet();

    private final BitSet nulls = new BitSet();
    private @Nullable Object array;

    /** Null for numbers. */
    private @Nullable Elements converted;

    private long address;
    private long before;
    private int bytes;
    private int writing;

    ArrayArgument(Frame frame) {
        this.frame = frame;
    }

    boolean isOf(Object other) {
        return array == other;
    }

    long address() {
        return address;
    }

    long copy(Elements elements, Object original) {
        array = original;
        if (elements.areNumbers()) {
            address = frame.allocateUninitialised(ArrayCopies.bytesFor(original));
            ArrayCopies.lend(frame.memory(), address, original);
        } else {
            convert(elements, original);
        }
        return address;
    }

    private void convert(Elements elements, Object original) {
        converted = elements;
        ValueType type = elements.type();
        bytes = elements.sizeOf(original);
        address = frame.allocate(Math.max(bytes, type.size()));
        before = frame.allocateUninitialised(bytes);
        Window copy = frame.memory().window(address, bytes);
        frame.onText(textListener);
        try {
            for (writing = 0; writing < Array.getLength(original); writing++) {
                Object element = Elements.get(original, writing);
                if (element == null) {
                    nulls.set(writing);
                } else {
                    type.write(frame, copy.bytes(), copy.offsetOf(address) + writing * type.size(), element);
                }
            }
        } finally {
            frame.onText(null);
        }
        frame.memory().window(before, bytes).copy(before, copy, address, bytes);
    }

    private void noteText(ByteBuffer text) {
        texts.add(new Text(writing, text, ByteBuffer.allocate(text.limit()).put(0, text, 0, text.limit())));
    }

    void writeBack() {
        Object original = Objects.requireNonNull(array);
        if (converted == null) {
            ArrayCopies.writeBack(frame.memory(), address, original);
        } else {
            convertBack(converted.type(), original);
        }
    }

    private void convertBack(ValueType type, Object original) {
        for (int i = 0; i < texts.size(); i++) {
            if (!texts.get(i).now().equals(texts.get(i).before())) {
                due.set(texts.get(i).element());
            }
        }
        Window now = frame.memory().window(address, bytes);
        Window earlier = frame.memory().window(before, bytes);
        int size = type.size();
        for (int i = 0, length = Array.getLength(original); i < length; i++) {
            int offset = i * size;
            // C may fill a null element with zeros.
            if (due.get(i)
                    || (nulls.get(i) && Elements.get(original, i) == null)
                    || now.differs(address + offset, earlier, before + offset, size)) {
                Elements.set(original, i, type.read(frame, now.bytes(), now.offsetOf(address) + offset));
            }
        }
    }

    void forget() {
        array = null;
        if (converted != null) {
            converted = null;
            texts.clear();
            due.clear();
            nulls.clear();
        }
    }
}
