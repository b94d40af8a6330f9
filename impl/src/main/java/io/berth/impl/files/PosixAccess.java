package io.berth.impl.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Modes, owners and {@code stat}. */
final class PosixAccess implements FileAccess {
    static final PosixAccess INSTANCE = new PosixAccess();

    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");
    private static final Path THIS_PROCESS = Path.of("/proc/self");
    private static final int WRITABLE_BY_OTHERS = 0b10;
    private static final int STICKY = 0b10_0000_0000;

    private PosixAccess() {}

    @Override
    public Map<String, Object> attributes(Path real) throws IOException {
        return Files.readAttributes(real, "unix:dev,ino,size,mode,lastModifiedTime," + CHANGED);
    }

    /** Checks the file, each directory above it, and each link on the way. */
    @Override
    public Optional<String> flaw(Path path) {
        try {
            return flaw(path.toAbsolutePath(), new HashSet<>());
        } catch (IOException e) {
            // What cannot be reached cannot be read either, and reading says why.
            return Optional.empty();
        }
    }

    @Override
    public String advice() {
        return "remove that permission (chmod o-w), or set trust = any in configuration io.berth";
    }

    /** A container's user may have no name, and macOS has no {@code /proc}. */
    @Override
    public boolean isOurs(Path path) throws IOException {
        return Files.exists(THIS_PROCESS)
                ? owner(path) == attribute(THIS_PROCESS.toRealPath(), "uid")
                : Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).getName().equals(System.getProperty("user.name"));
    }

    @Override
    public FileAttribute<?>[] ownerOnly() {
        return new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(OWNER_ONLY)};
    }

    @Override
    public void restrict(Path path) throws IOException {
        Files.setPosixFilePermissions(path, OWNER_ONLY);
    }

    @Override
    public boolean watchesFreely() {
        return true;
    }

    private Optional<String> flaw(Path path, Set<Path> links) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return Optional.empty();
        }
        Optional<String> above = flaw(parent, links);
        if (above.isPresent()) {
            return above;
        }
        Path directory = parent.toRealPath();
        Path entry = directory.resolve(path.getFileName());
        int mode = attribute(directory, "mode");
        if ((mode & WRITABLE_BY_OTHERS) != 0) {
            if ((mode & STICKY) == 0) {
                return Optional.of("anyone may replace what is in " + directory);
            }
            if (owner(entry) != 0 && !isOurs(entry)) {
                return Optional.of("anyone may add to " + directory + ", and " + entry + " belongs to another user");
            }
        }
        if (Files.isSymbolicLink(entry)) {
            return links.add(entry) ? flaw(directory.resolve(Files.readSymbolicLink(entry)), links) : Optional.empty();
        }
        boolean overwritable = Files.isRegularFile(entry) && (attribute(entry, "mode") & WRITABLE_BY_OTHERS) != 0;
        return overwritable ? Optional.of("anyone may overwrite " + entry) : Optional.empty();
    }

    private static int owner(Path path) throws IOException {
        return attribute(path, "uid");
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    }
}
