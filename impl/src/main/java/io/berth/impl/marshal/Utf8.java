package io.berth.impl.marshal;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** C strings. */
final class Utf8 {
    private Utf8() {}

    static byte[] terminated(String text, Site site) {
        int nul = text.indexOf('\0');
        if (nul >= 0) {
            throw site.unrepresentable("has a NUL at index " + nul + ", where C would cut it short");
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    /** Returns the text before the first NUL, or null if there is none. Bytes after the NUL may not be mapped. */
    static @Nullable String beforeNul(ByteBuffer memory) {
        for (int i = 0; i < memory.limit(); i++) {
            if (memory.get(i) == 0) {
                return whole(memory.slice(0, i));
            }
        }
        return null;
    }

    static String whole(ByteBuffer memory) {
        return StandardCharsets.UTF_8.decode(memory).toString();
    }
}
