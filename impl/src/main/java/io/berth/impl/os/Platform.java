package io.berth.impl.os;

import java.util.List;

/**
 * An operating system's conventions. It is a value, so the search of each is tested on any.
 *
 * <p>What needs the system itself has one interface in the package of its step, and this chooses the implementation.
 */
public enum Platform {
    LINUX("Linux", ".so", "LD_LIBRARY_PATH", ":", "linux", List.of("lib")),
    MACOS("macOS", ".dylib", "DYLD_LIBRARY_PATH", ":", "darwin|macosx?", List.of("lib")),
    WINDOWS("Windows", ".dll", "PATH", ";", "windows|win32", List.of("", "lib"));

    private static final Platform CURRENT = named(System.getProperty("os.name"));

    private final String title;
    private final String extension;
    private final String loaderVariable;
    private final String listSeparator;
    private final String spellings;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> beginnings;

    Platform(
            String title,
            String extension,
            String loaderVariable,
            String listSeparator,
            String spellings,
            List<String> beginnings) {
        this.title = title;
        this.extension = extension;
        this.loaderVariable = loaderVariable;
        this.listSeparator = listSeparator;
        this.spellings = spellings;
        this.beginnings = beginnings;
    }

    public static Platform current() {
        return CURRENT;
    }

    private static Platform named(String system) {
        if (system.startsWith("Windows")) {
            return WINDOWS;
        }
        return system.startsWith("Mac") ? MACOS : LINUX;
    }

    /** Returns how a library's file name ends, with the dot. */
    public String extension() {
        return extension;
    }

    /** Returns what may stand before a base name in a library's file name, the usual one first. */
    public List<String> beginnings() {
        return beginnings;
    }

    /** Returns the usual file name of a library. */
    public String fileName(String base) {
        return beginnings.get(0) + base + extension;
    }

    public boolean isSameName(String file, String other) {
        return this == WINDOWS ? file.equalsIgnoreCase(other) : file.equals(other);
    }

    /** Returns the variable that lists directories for the system's loader. */
    public String loaderVariable() {
        return loaderVariable;
    }

    /** Returns what stands between the entries of a variable. */
    public String listSeparator() {
        return listSeparator;
    }

    /** Returns a regular expression for the names that build tools give this system. */
    public String spellings() {
        return spellings;
    }

    @Override
    public String toString() {
        return title;
    }
}
