package io.berth.impl.call.link;

import java.lang.reflect.Array;

/**
 * The copy of an array of numbers that C gets for one call.
 *
 * <p>Only the elements that C has changed are written back, since other threads may be writing to the rest. To tell which
 * those are, the block holds a second copy after C's. Nothing here allocates on the Java heap.
 */
public final class ArrayCopies {
    /** This much stays in the processor's cache between the two copies. */
    private static final int STEP_BYTES = 16 << 10;

    private ArrayCopies() {}

    /** Returns the size of the block for an array. */
    public static long bytesFor(Object array) {
        return 2 * inWholeWords(PrimitiveArrays.sizeOf(array, elementBytes(array)));
    }

    /** Fills a block. C's copy is at its start. */
    public static void lend(Memory memory, long copy, Object array) {
        int size = elementBytes(array);
        int length = Array.getLength(array);
        long bytes = inWholeWords((long) length * size);
        int shift = Integer.numberOfTrailingZeros(size);
        for (long done = 0; done < bytes; done += STEP_BYTES) {
            int step = (int) Math.min(bytes - done, STEP_BYTES);
            int first = (int) (done >> shift);
            long at = copy + done;
            Window lent = memory.window(at, step);
            lent.put(at, array, first, Math.min(step >> shift, length - first));
            // The array may have changed already, so the second copy is made from the first.
            memory.window(at + bytes, step).copy(at + bytes, lent, at, step);
        }
    }

    /** The same for a block of {@link #bytesFor} bytes that lies in scratch memory. */
    public static void lend(Scratch scratch, long copy, int blockBytes, Object array) {
        scratch.put(copy, array, 0, Array.getLength(array));
        scratch.copy(copy + blockBytes / 2, scratch, copy, blockBytes / 2);
    }

    /** Tells quickly whether there is nothing to write back from such a block. */
    public static boolean isUnchanged(Scratch scratch, long copy, int blockBytes) {
        int half = blockBytes / 2;
        return scratch.firstDifference(copy, scratch, copy + half, half) == half;
    }

    /** Stores in the array what C has changed in a copy from {@link #lend}. */
    public static void writeBack(Memory memory, long copy, Object array) {
        int size = elementBytes(array);
        int shift = Integer.numberOfTrailingZeros(size);
        long bytes = inWholeWords(PrimitiveArrays.sizeOf(array, size));
        for (long done = 0; done < bytes; done += STEP_BYTES) {
            int step = (int) Math.min(bytes - done, STEP_BYTES);
            long at = copy + done;
            Window after = memory.window(at, step);
            Window before = memory.window(at + bytes, step);
            for (int offset = after.firstDifference(at, before, at + bytes, step);
                    offset < step;
                    offset += Long.BYTES) {
                long word = after.wordAt(at + offset);
                long changed = word ^ before.wordAt(at + bytes + offset);
                if (changed != 0) {
                    store(array, (int) ((done + offset) >> shift), word, changed);
                }
            }
        }
    }

    /** Stores the elements of a word that have a changed bit. Every supported processor has the first in the low end. */
    private static void store(Object array, int first, long word, long changed) {
        if (array instanceof double[] values) {
            values[first] = Double.longBitsToDouble(word);
        } else if (array instanceof long[] values) {
            values[first] = word;
        } else if (array instanceof float[] values) {
            for (int i = 0; i < 2 && i < values.length - first; i++) {
                if ((int) (changed >> (i * Float.SIZE)) != 0) {
                    values[first + i] = Float.intBitsToFloat((int) (word >> (i * Float.SIZE)));
                }
            }
        } else if (array instanceof int[] values) {
            for (int i = 0; i < 2 && i < values.length - first; i++) {
                if ((int) (changed >> (i * Integer.SIZE)) != 0) {
                    values[first + i] = (int) (word >> (i * Integer.SIZE));
                }
            }
        } else if (array instanceof short[] values) {
            for (int i = 0; i < 4 && i < values.length - first; i++) {
                if ((short) (changed >> (i * Short.SIZE)) != 0) {
                    values[first + i] = (short) (word >> (i * Short.SIZE));
                }
            }
        } else {
            byte[] values = (byte[]) array;
            for (int i = 0; i < 8 && i < values.length - first; i++) {
                if ((byte) (changed >> (i * Byte.SIZE)) != 0) {
                    values[first + i] = (byte) (word >> (i * Byte.SIZE));
                }
            }
        }
    }

    private static long inWholeWords(long bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }

    private static int elementBytes(Object array) {
        if (array instanceof double[] || array instanceof long[]) {
            return Long.BYTES;
        }
        if (array instanceof float[] || array instanceof int[]) {
            return Integer.BYTES;
        }
        return array instanceof short[] ? Short.BYTES : Byte.BYTES;
    }
}
