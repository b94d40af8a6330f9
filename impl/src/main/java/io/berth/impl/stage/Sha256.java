package io.berth.impl.stage;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Hashes in hexadecimal. */
public final class Sha256 {
    private Sha256() {}

    public static String of(List<String> parts) {
        return HexFormat.of()
                .formatHex(newDigest().digest(String.join("\0", parts).getBytes(StandardCharsets.UTF_8)));
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
