package io.berth.impl.call.bind;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Makes C strings. Short ones are encoded in buffers that it keeps, so one thread uses it at a time. */
final class Utf8 {
    private static final int KEPT_CHARS = 256;
    private static final int MAX_BYTES_PER_CHAR = 3;

    private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
    private final CharBuffer keptChars = CharBuffer.allocate(KEPT_CHARS);
    private final ByteBuffer keptBytes = ByteBuffer.allocate(KEPT_CHARS * MAX_BYTES_PER_CHAR + 1);

    /** Returns a buffer with an array, from whose start to its limit lie the text and a NUL. It is valid until the next call. */
    ByteBuffer terminated(String text, Site site) {
        int length = text.length();
        if (length > KEPT_CHARS || text.indexOf(0) >= 0) {
            return ByteBuffer.wrap(toArray(text, site));
        }
        text.getChars(0, length, keptChars.array(), 0);
        return encoder.reset()
                        .encode(keptChars.clear().limit(length), keptBytes.clear(), true)
                        .isUnderflow()
                ? keptBytes.put((byte) 0).flip()
                : ByteBuffer.wrap(toArray(text, site));
    }

    /** Returns the text and a NUL, or says why C cannot be given it. */
    static byte[] toArray(String text, Site site) {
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
}
