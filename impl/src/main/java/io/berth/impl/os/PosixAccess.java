package io.berth.impl.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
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

    private static final int TYPE = 0xf000;
    private static final int REGULAR = 0x8000;
    private static final int LINK = 0xa000;
    private static final int STATVFS_WORDS = 32;
    private static final int STATVFS_FLAGS = 9;
    private static final int ST_RDONLY = 1;

    /** No system follows more, so a path that has more leads nowhere. */
    private static final int MAX_LINKS = 64;

    private PosixAccess() {}

    @Override
    public Map<String, Object> attributes(Path real) throws IOException {
        return Files.readAttributes(
                real, "unix:dev,ino,size,mode,lastModifiedTime," + CHANGED, LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public Optional<Map<String, Object>> attributesIfRegular(Path path) throws IOException {
        return Optional.of(attributes(path))
                .filter(all -> all.get("mode") instanceof Integer mode && (mode & TYPE) == REGULAR);
    }

    /** Checks the file, each directory above it, and each link on the way. */
    @Override
    public Optional<String> flaw(Path path) {
        try {
            Deque<Path> names = new ArrayDeque<>();
            path.toAbsolutePath().forEach(names::add);
            return flaw(path.getFileSystem().getPath("/"), names);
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

    /** Takes one step at a time from the root, as the kernel does, with the names still to come. */
    private Optional<String> flaw(Path root, Deque<Path> names) throws IOException {
        Path directory = root;
        int mode = attribute(root, "mode");
        for (int links = 0; !names.isEmpty() && links <= MAX_LINKS; ) {
            Path entry = directory.resolve(names.pop());
            if ((mode & WRITABLE_BY_OTHERS) != 0) {
                if ((mode & STICKY) == 0 && !isOnReadOnlyMount(directory)) {
                    return Optional.of("anyone may replace what is in " + directory);
                }
                if (owner(entry) != 0 && !isOurs(entry) && !isOnReadOnlyMount(directory)) {
                    return Optional.of(
                            "anyone may add to " + directory + ", and " + entry + " belongs to another user");
                }
            }
            int entryMode = attribute(entry, "mode");
            if ((entryMode & TYPE) == LINK) {
                links++;
                Path target = Files.readSymbolicLink(entry);
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    // A link's text is not tidied, and with a slash after a name even lstat follows it.
                    Path name = target.getName(i);
                    names.push(name.toString().endsWith("/") ? Path.of(name.toString()) : name);
                }
                directory = target.isAbsolute() ? root : directory;
                mode = attribute(directory, "mode");
            } else if ((entryMode & TYPE) == REGULAR
                    && (entryMode & WRITABLE_BY_OTHERS) != 0
                    && !isOnReadOnlyMount(entry)) {
                return Optional.of("anyone may overwrite " + entry);
            } else {
                directory = entry.normalize();
                mode = entryMode;
            }
        }
        return Optional.empty();
    }

    /** Nobody can write there, whatever the mode says. A {@code FileStore} would miss a read-only bind mount. */
    private static boolean isOnReadOnlyMount(Path path) {
        long[] statistics = new long[STATVFS_WORDS];
        return Platform.current() == Platform.LINUX
                && (int) Libc.call("statvfs", Libc.terminated(path.toString()), statistics) == 0
                && (statistics[STATVFS_FLAGS] & ST_RDONLY) != 0;
    }

    private static int owner(Path path) throws IOException {
        return attribute(path, "uid");
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
    }
}
