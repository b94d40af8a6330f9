package io.berth.impl.find;

import io.berth.impl.os.LibraryName;
import io.berth.impl.os.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The names that a declared library may have on a platform.
 *
 * @param stems the names to try with the platform's extension and any version
 * @param major the only major version that counts, or empty
 * @param literal the one name to try in a directory where no stem matches, or empty
 */
record FileNames(Platform platform, List<String> stems, String major, String literal) {
    private static final Pattern FILE_NAME = Pattern.compile(".*\\.(so(\\..*)?|(?i:dll)|dylib)");

    /** Takes a base name, or a file name. Another platform's file name stands for the same library here. */
    static FileNames of(String library, Platform platform) {
        if (!FILE_NAME.matcher(library).matches()) {
            return new FileNames(platform, stems(library, platform), "", "");
        }
        return LibraryName.parse(library)
                .filter(name -> name.platform() != platform)
                .map(name -> new FileNames(platform, stems(name.base(), platform), name.major(), library))
                .orElse(new FileNames(platform, List.of(), "", library));
    }

    /** Takes the last part of a path. A file of just that name counts too, and inspecting it tells what it is. */
    static FileNames endOfPath(String name, Platform platform) {
        FileNames usual = of(name, platform);
        return new FileNames(platform, usual.stems(), usual.major(), name);
    }

    private static List<String> stems(String base, Platform platform) {
        List<String> stems = new ArrayList<>();
        platform.beginnings().forEach(beginning -> stems.add(beginning + base));
        if (base.startsWith("lib") && base.length() > "lib".length()) {
            platform.beginnings().forEach(beginning -> stems.add(beginning + base.substring("lib".length())));
        }
        return stems.stream().distinct().toList();
    }

    /** Returns the matches in one directory, best first. */
    List<String> in(Path directory, Directories directories) {
        List<String> matches = new ArrayList<>();
        for (String stem : stems) {
            List<String> files =
                    directories.files(directory, stem, file -> as(stem, file).isPresent());
            if (!files.isEmpty()) {
                files.stream()
                        .sorted(Comparator.comparing(file -> as(stem, file).orElseThrow(), LibraryName.PREFERENCE))
                        .forEach(matches::add);
            }
        }
        return matches.isEmpty() && !literal.isEmpty()
                ? directories.files(
                        directory,
                        literal,
                        file -> platform.isSameName(file, literal)
                                && (stems.isEmpty() || !Files.isDirectory(directory.resolve(file))))
                : matches;
    }

    /** A stem may itself end in what looks like a version, as in {@code libpython3.11.dylib}. */
    private Optional<LibraryName> as(String stem, String file) {
        if (platform.isSameName(file, stem + platform.extension())) {
            return Optional.of(new LibraryName(platform, stem, ""));
        }
        return LibraryName.parse(file)
                .filter(name -> name.platform() == platform && platform.isSameName(name.stem(), stem))
                .filter(name -> major.isEmpty() || name.major().equals(major));
    }
}
