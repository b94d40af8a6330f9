package io.berth.call.op;

import io.berth.api.BackendException;
import io.berth.api.op.Tensor;
import io.berth.call.npy.NpyWriter;
import io.berth.call.text.TypedPaths;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The files of {@code --out}. None is touched until all are written, and each is then replaced by a rename. */
final class OutputFiles {
    private final String op;
    private final List<Path> targets = new ArrayList<>();

    /** Checks what can be checked before the op runs. */
    OutputFiles(String op, List<String> names, Path directory) {
        this.op = op;
        for (String name : names) {
            Path target = directory.resolve(TypedPaths.parse(name)).toAbsolutePath();
            try {
                target = writable(target);
            } catch (IOException e) {
                throw failure(target, e);
            }
            if (targets.contains(target)) {
                throw new IllegalArgumentException(op + ": --out names " + name + " twice");
            }
            targets.add(target);
        }
    }

    /** Writes one tensor to each file. */
    void write(List<Tensor> tensors) {
        if (tensors.size() != targets.size()) {
            throw mismatch(tensors.size());
        }
        List<Path> drafts = targets.stream()
                .map(target -> target.resolveSibling(".berth-" + UUID.randomUUID() + ".part"))
                .toList();
        int at = 0;
        try {
            for (; at < targets.size(); at++) {
                draft(tensors.get(at), drafts.get(at), targets.get(at));
            }
            for (at = 0; at < targets.size(); at++) {
                Files.move(drafts.get(at), targets.get(at), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw failure(targets.get(at), e);
        } finally {
            drafts.forEach(draft -> draft.toFile().delete());
        }
    }

    IllegalArgumentException mismatch(int tensors) {
        return new IllegalArgumentException("%s gives %d tensor%s, but --out names %d; name a file for each, or none"
                .formatted(op, tensors, tensors == 1 ? "" : "s", targets.size()));
    }

    private static Path writable(Path target) throws IOException {
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new IOException("is no regular file");
        }
        Path real = Files.exists(target) ? target.toRealPath() : target;
        Path parent = Objects.requireNonNull(real.getParent());
        if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
            throw new IOException("cannot be written: " + parent + " is no directory that this user can write to");
        }
        return parent.toRealPath().resolve(real.getFileName());
    }

    private static void draft(Tensor tensor, Path draft, Path target) throws IOException {
        try (FileChannel file = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
            NpyWriter.write(tensor, out);
            out.flush();
            file.force(false);
        }
    }

    private BackendException failure(Path target, IOException e) {
        return new BackendException(
                op + ": --out " + target + ": " + (e instanceof FileSystemException ? e : e.getMessage()), e);
    }
}
