package io.berth.impl.inspect;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** Makes a copy import other copies. Windows gives a DLL any loaded module that has the name that it imports. */
public final class PePatch {
    private static final Pattern RENAMEABLE = Pattern.compile("[ -~&&[^/\\\\:]]+\\.\\w{3}");

    private PePatch() {}

    /** Returns a name whose extension is the tag. The loader takes any, and the rest stays readable in a debugger. */
    public static String renamed(String name, String tag) {
        return (name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : name) + "." + tag;
    }

    /** Tells whether an imported name has room for its new one. */
    public static boolean canRename(String name) {
        return RENAMEABLE.matcher(name).matches();
    }

    /** No new name may be longer than its old one. */
    public static void apply(Path copy, PeFile pe, Map<String, String> newNames) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw")) {
            for (Map.Entry<Long, String> name : pe.nameOffsets().entrySet()) {
                String replacement = newNames.get(name.getValue());
                if (replacement != null) {
                    file.seek(name.getKey());
                    file.write((replacement + '\0').getBytes(StandardCharsets.US_ASCII));
                }
            }
        }
    }
}
