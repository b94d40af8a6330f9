package io.berth.impl.load;

import io.berth.impl.inspect.Tree;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts what the generations in this process use up and do not give back, so that a backend leaves before any of it runs short. */
public final class Leftovers {
    /** A system property, since the loader never reclaims static TLS below that of a library that is still loaded. */
    private static final String STATIC_TLS = "io.berth.tls";

    /** Of the 1,664 bytes that glibc sets aside. The rest is for the JVM's other libraries. */
    private static final long MAX_STATIC_TLS_BYTES = 768;

    private static final int TLS_ALIGNMENT = 16;

    /** Of the 1,024 that a process has. */
    private static final int MAX_KEYS = 768;

    /** The system hands out the lowest free key, so taking some at once looks past the holes. */
    private static final int KEYS_TRIED = 32;

    private static final long MAX_BYTES = 512 << 20;
    private static final int MIN_SAMPLES = 3;
    private static final int MAX_SAMPLES = 7;

    /** One backend's account. Guarded by the whole. */
    private static final class Account {
        int keysAtLastLoad;
        long dataAtLastLoad;
        long[] growths = new long[0];
        long allocatedBytes;
        long keptBytes;
    }

    private final Map<String, Account> accounts = new HashMap<>();

    /** Returns what would run short if one more generation were loaded here. */
    public synchronized Optional<String> shortage(String backend, Tree tree) {
        Account account = accounts.get(backend);
        long tls = staticTlsOf(tree);
        if (tls > 0 && Long.getLong(STATIC_TLS, 0) + tls > MAX_STATIC_TLS_BYTES) {
            return Optional.of("it takes " + tls + " bytes of static TLS, and libraries here have taken "
                    + Long.getLong(STATIC_TLS, 0) + " of the " + MAX_STATIC_TLS_BYTES + " that they may");
        }
        int keys = keysInUse(tree);
        // The active generation may go on taking keys while the next one takes its own.
        if (keys + (account == null ? 0 : 2 * Math.max(0, keys - account.keysAtLastLoad)) > MAX_KEYS) {
            return Optional.of("it takes thread keys, and " + keys + " of this process's 1024 are gone");
        }
        long bytes = account == null ? 0 : account.allocatedBytes + account.keptBytes;
        return bytes > MAX_BYTES
                ? Optional.of("its earlier generations have left about " + (bytes >> 20) + " MB in this process")
                : Optional.empty();
    }

    /**
     * Charges a generation that is about to load. No allocator tells whose memory is whose, so the backend is charged what the
     * process usually grows by from one of its generations to the next. The median leaves out what others do now and then.
     */
    synchronized void noteLoad(String backend, Tree tree) {
        long tls = staticTlsOf(tree);
        if (tls > 0) {
            System.getProperties()
                    .merge(
                            STATIC_TLS,
                            Long.toString(tls),
                            (used, more) -> Long.toString(Long.parseLong(used.toString()) + tls));
        }
        Account account = accounts.computeIfAbsent(backend, unused -> new Account());
        account.keysAtLastLoad = keysInUse(tree);
        long data = nativeDataBytes();
        if (account.dataAtLastLoad != 0) {
            account.growths = LongStream.concat(
                            LongStream.of(data - account.dataAtLastLoad), LongStream.of(account.growths))
                    .limit(MAX_SAMPLES)
                    .toArray();
        }
        account.dataAtLastLoad = data;
        int samples = account.growths.length;
        if (samples >= MIN_SAMPLES) {
            long median = LongStream.of(account.growths)
                    .sorted()
                    .skip((samples - 1) / 2)
                    .findFirst()
                    .orElseThrow();
            account.allocatedBytes =
                    Math.max(0, account.allocatedBytes + median * (samples == MIN_SAMPLES ? samples : 1));
        }
    }

    /** Charges the code of a generation that has retired and stays mapped. */
    synchronized void noteKept(String backend, Mappings kept) {
        accounts.computeIfAbsent(backend, unused -> new Account()).keptBytes += kept.regions().stream()
                .mapToLong(region -> region.end() - region.start())
                .sum();
    }

    private static long staticTlsOf(Tree tree) {
        return tree.privateLibraries().stream()
                .mapToLong(library -> (library.elf().staticTlsBytes() + TLS_ALIGNMENT - 1) & -TLS_ALIGNMENT)
                .sum();
    }

    /** Returns zero for a library that makes none. */
    private static int keysInUse(Tree tree) {
        if (tree.imported(UnloadRisk.MAKES_KEY).isEmpty()) {
            return 0;
        }
        List<Integer> taken = new ArrayList<>();
        int[] key = new int[1];
        while (taken.size() < KEYS_TRIED && (int) Libc.call("pthread_key_create", key, 0L) == 0) {
            taken.add(key[0]);
        }
        taken.forEach(each -> Libc.call("pthread_key_delete", each));
        return taken.size() < KEYS_TRIED ? 1024 - taken.size() : key[0] + 1 - KEYS_TRIED;
    }

    /** Returns the private, writable memory outside the Java heap. */
    private static long nativeDataBytes() {
        try (Stream<String> status = Files.lines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
            long kibibytes = status.filter(line -> line.startsWith("VmData:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
            return kibibytes == 0 ? 0 : (kibibytes << 10) - Runtime.getRuntime().totalMemory();
        } catch (IOException e) {
            throw new UncheckedIOException("Berth needs /proc", e);
        }
    }
}
