package io.berth.impl.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.Lease;
import io.berth.api.bind.Pointer;
import java.nio.file.Path;
import java.util.List;

/**
 * What Java asks of one library. A C program among the resources asks the same, and prints each answer on a line. Its
 * file has the name of the class, in lower case, and it runs in the directory that {@link #start} is given.
 */
interface Questions {
    int MAX_TEXT_BYTES = 100;

    /** Does what a process does once, before it uses the library. */
    default void start(Lease lease, Path scratch) {}

    /** Returns the answers. Several threads ask at once. */
    List<?> ask(Lease lease);

    /** Returns an element of an array of strings, or null for the null pointer that ends it. */
    static String text(Pointer strings, int index) {
        Pointer string = strings.withLength((index + 1L) * Pointer.BYTES).getPointer((long) index * Pointer.BYTES);
        return string == null ? null : string.withLength(MAX_TEXT_BYTES).getString(0);
    }

    /** Returns the text that a function has left in an array, which ends at the first zero. */
    static String text(byte[] bytes) {
        String all = new String(bytes, UTF_8);
        return all.substring(0, all.indexOf(0));
    }
}
