package io.berth.call.npy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Gives the items of a file in Fortran order row by row. It maps the file, so that no second copy is needed. */
final class ColumnMajorItems {
    private static final int MAX_WINDOW_BYTES = 1 << 30;

    private final int itemBytes;
    private final int windowShift;
    private final ByteBuffer[] windows;
    private final long[] shape;
    private final long[] strides;
    private final long[] index;
    private long item;

    /** Takes a channel that stands at the first item. */
    ColumnMajorItems(FileChannel file, Header header) throws IOException {
        itemBytes = header.item().bytes();
        shape = header.shape().stream().mapToLong(Long::longValue).toArray();
        index = new long[shape.length];
        strides = new long[shape.length];
        for (int i = 0; i < shape.length; i++) {
            strides[i] = i == 0 ? 1 : strides[i - 1] * shape[i - 1];
        }
        int windowItems = Integer.highestOneBit(MAX_WINDOW_BYTES / Math.max(itemBytes, 1));
        windowShift = Integer.numberOfTrailingZeros(windowItems);
        windows = new ByteBuffer[Math.toIntExact((header.count() + windowItems - 1) / windowItems)];
        for (int i = 0; i < windows.length; i++) {
            long first = (long) i * windowItems;
            long items = Math.min(windowItems, header.count() - first);
            windows[i] =
                    file.map(FileChannel.MapMode.READ_ONLY, file.position() + first * itemBytes, items * itemBytes);
        }
    }

    /** Fills an array with the next items. */
    void read(byte[] chunk) {
        for (int at = 0; at < chunk.length; at += itemBytes) {
            int inWindow = (int) (item & ((1L << windowShift) - 1));
            windows[(int) (item >> windowShift)].get(inWindow * itemBytes, chunk, at, itemBytes);
            advance();
        }
    }

    private void advance() {
        for (int i = shape.length - 1; i >= 0; i--) {
            item += strides[i];
            if (++index[i] < shape[i]) {
                return;
            }
            item -= strides[i] * shape[i];
            index[i] = 0;
        }
    }
}
