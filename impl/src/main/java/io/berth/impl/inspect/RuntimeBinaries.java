package io.berth.impl.inspect;

import io.berth.impl.find.Stamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What was read of the C and C++ runtimes. Every tree has them, and they are larger than most backends. */
final class RuntimeBinaries {
    /** Prefixes may bring runtimes of their own, and come and go. */
    private static final int MAX_KNOWN = 64;

    private static final Map<Stamp, Binary> KNOWN = new ConcurrentHashMap<>();

    private RuntimeBinaries() {}

    static boolean has(Stamp file) {
        return KNOWN.containsKey(file);
    }

    /** Takes a stamp from before the call. */
    static Binary read(Path real, Stamp stamp, LoaderRules rules) throws IOException, Malformed {
        Binary known = KNOWN.get(stamp);
        if (known != null) {
            return known;
        }
        boolean lasting = stamp.isConclusive();
        Binary binary = rules.read(real);
        if (KNOWN.size() >= MAX_KNOWN) {
            KNOWN.clear();
        }
        if (lasting) {
            KNOWN.put(stamp, binary);
        }
        return binary;
    }
}
