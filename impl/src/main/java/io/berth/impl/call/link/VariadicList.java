package io.berth.impl.call.link;

/** The values of one call's {@code ...}, in memory: their count, and for each a word and whether that is a {@code double}. */
public final class VariadicList {
    /** Each takes a slot of the native stack. */
    public static final int MAX_VALUES = 127;

    private static final int VALUE_BYTES = 2 * Long.BYTES;

    private VariadicList() {}

    public static int bytesFor(int count) {
        return Long.BYTES + count * VALUE_BYTES;
    }

    public static void setCount(Memory memory, long list, int count) {
        memory.putWord(list, count);
    }

    public static void set(Memory memory, long list, int index, long word, boolean isDouble) {
        memory.putWord(list + bytesFor(index), word);
        memory.putWord(list + bytesFor(index) + Long.BYTES, isDouble ? 1 : 0);
    }

    public static int count(Memory memory, long list) {
        return (int) memory.wordAt(list);
    }

    static long word(Memory memory, long list, int index) {
        return memory.wordAt(list + bytesFor(index));
    }

    static boolean isDouble(Memory memory, long list, int index) {
        return memory.wordAt(list + bytesFor(index) + Long.BYTES) != 0;
    }
}
