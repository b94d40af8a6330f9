package io.berth.impl.os;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Where this user's files go. The JVM takes its home from the password file, and says {@code ?} for a user who is not in
 * it, as a container's often is not.
 *
 * @param jvmHome the system property {@code user.home}
 */
public record UserDirectories(String jvmHome, Map<String, String> environment, String temporary) {
    public static UserDirectories current() {
        return new UserDirectories(
                System.getProperty("user.home"), System.getenv(), System.getProperty("java.io.tmpdir"));
    }

    /** Returns text, since the locale may be unable to make a path of it. */
    public Optional<String> home() {
        return absolute(jvmHome).or(() -> absolute(environment.getOrDefault("HOME", "")));
    }

    /** Chooses as the launcher does, so that a command and a program of one user share their cache. */
    public Path cache() {
        return absolute(environment.getOrDefault("XDG_CACHE_HOME", ""))
                .or(() -> home().map(home -> home + "/.cache"))
                .filter(directory -> Locales.adviceFor(directory).isEmpty())
                .map(directory -> Path.of(directory, "berth"))
                .filter(UserDirectories::canBeWritten)
                .orElseGet(() -> Path.of(temporary, "berth-" + user()));
    }

    private static Optional<String> absolute(String path) {
        return Optional.of(path).filter(text -> new File(text).isAbsolute());
    }

    private static boolean canBeWritten(Path directory) {
        Path existing = directory;
        while (existing != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        return existing != null && Files.isDirectory(existing) && Files.isWritable(existing);
    }

    private static String user() {
        return Platform.current() == Platform.LINUX
                ? Integer.toUnsignedString((int) Libc.call("geteuid"))
                : System.getProperty("user.name");
    }

    /** The environment may hold secrets. */
    @Override
    public String toString() {
        return "the directories of the user at " + jvmHome;
    }
}
