package io.berth.sources.install;

import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The right to change a prefix: a lock on a file, which the kernel drops however the process ends. */
final class PrefixLock implements AutoCloseable {
    /** Closing any descriptor of a file drops the process's lock on it, so only one thread opens each. */
    private static final Set<Path> TAKEN = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private PrefixLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Returns nothing if another thread or process holds the lock. The path must have no links in it. */
    static Optional<PrefixLock> tryTake(Path file) throws IOException {
        if (!TAKEN.add(file)) {
            return Optional.empty();
        }
        FileChannel channel = null;
        PrefixLock turn = null;
        try {
            channel = FileChannel.open(Trees.withParents(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null && (channel.size() == 0 || isStillNamed(file))) {
                turn = new PrefixLock(file, channel);
            }
        } catch (OverlappingFileLockException | NoSuchFileException e) {
            // Another framework in this JVM has it, or its last holder is just removing the directory.
        } finally {
            if (turn == null) {
                release(file, channel);
            }
        }
        return Optional.ofNullable(turn);
    }

    private static boolean isStillNamed(Path file) throws IOException {
        return Files.size(file) > 0;
    }

    /** Removes the file. The mark tells a process that has it open already that a lock on it no longer counts. */
    void retire() throws IOException {
        Files.deleteIfExists(file);
        channel.write(ByteBuffer.allocate(1));
    }

    @Override
    public void close() throws IOException {
        release(file, channel);
    }

    private static void release(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            TAKEN.remove(file);
        }
    }
}
