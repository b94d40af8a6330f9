package io.berth.impl.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.Map;
import java.util.Optional;

/** What a platform's file system tells of who may change a file, and of whether someone has. */
public interface FileAccess {
    /** The attribute that holds the time of a file's last change, as a {@code FileTime}. */
    String CHANGED = "ctime";

    static FileAccess current() {
        return Platform.current() == Platform.WINDOWS ? WindowsAccess.INSTANCE : PosixAccess.INSTANCE;
    }

    /** Returns attributes of which any write or replacement changes one. */
    Map<String, Object> attributes(Path real) throws IOException;

    /** Returns those of a regular file, and nothing for a link or anything else. */
    default Optional<Map<String, Object>> attributesIfRegular(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .isRegularFile()
                ? Optional.of(attributes(path))
                : Optional.empty();
    }

    /** Finds a way in which any user of the machine could decide what a path leads to. */
    Optional<String> flaw(Path path);

    /** Tells how to mend a flaw. */
    String advice();

    boolean isOurs(Path path) throws IOException;

    /** Returns what to create a file with inside the cache, so that it is this user's alone. */
    FileAttribute<?>[] ownerOnly();

    /** Makes a file or directory this user's alone. */
    void restrict(Path path) throws IOException;

    /** Tells whether a directory can be watched for events without getting in anyone's way. */
    boolean watchesFreely();
}
