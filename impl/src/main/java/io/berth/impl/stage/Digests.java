package io.berth.impl.stage;

import io.berth.impl.find.Stamp;
import io.berth.impl.os.Cache;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Copies files and tells their SHA-256, which is remembered for as long as a file's stamp stays the same.
 *
 * @param afresh whether to hash in any case: a write through a shared mapping can leave a stamp as it was
 */
record Digests(Cache cache, boolean afresh) {
    private static final int BUFFER_BYTES = 256 << 10;

    String copy(Path original, OutputStream to) throws IOException {
        Stamp stamp = Stamp.of(original);
        boolean memorable = !afresh && stamp.isConclusive() && !cache.isOfThisRun(original);
        // One note for each path, however often its file is replaced.
        String key = Sha256.of(List.of(original.toString()));
        String seen = new TreeMap<>(stamp.attributes()).toString();
        Optional<List<String>> known = memorable
                ? Notes.DIGESTS
                        .find(cache, key)
                        .filter(note -> note.size() == 2 && note.get(1).equals(seen))
                : Optional.empty();
        if (known.isPresent()) {
            transfer(original, to);
            return known.get().get(0);
        }
        DigestOutputStream hashing = new DigestOutputStream(to, Sha256.newDigest());
        transfer(original, hashing);
        String hash = HexFormat.of().formatHex(hashing.getMessageDigest().digest());
        if (memorable && Stamp.of(original).equals(stamp)) {
            Notes.DIGESTS.store(cache, key, List.of(hash, seen));
        }
        return hash;
    }

    /** Reads, and never maps: the original may shrink meanwhile. */
    static void transfer(Path original, OutputStream to) throws IOException {
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, Files.size(original) + 1)];
        try (InputStream in = Files.newInputStream(original)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                to.write(buffer, 0, count);
            }
        }
    }
}
