package io.berth.impl.call.bind;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** C strings. */
final class Utf8 {
    private Utf8() {}

    static byte[] terminated(String text, Site site) {
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            if (point == 0) {
                throw site.unrepresentable("has a NUL at index " + i + ", where C would cut it short");
            } else if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw site.unrepresentable("has half a surrogate pair at index " + i + ", which UTF-8 cannot hold");
            }
            i += Character.charCount(point);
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
