package io.berth.impl.find;

import io.berth.impl.declare.BackendKey;
import io.berth.impl.declare.DeclarationFile;
import io.berth.impl.declare.Declared;
import io.berth.impl.declare.DropInPattern;
import io.berth.impl.declare.Settings;
import io.berth.impl.os.LibraryName;
import io.berth.impl.os.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the files in {@code lib/berth} that look meant as a backend or a declaration, and that nothing serves. Data files
 * and dependencies may lie there too, and are left in peace.
 */
final class StrayFiles {
    private static final Pattern DECLARATION = Pattern.compile("(?i)(.+?)\\.(propert[a-z]*(\\.txt)?|props)");
    private static final Pattern ARCHIVE = Pattern.compile("(?i).+\\.(zip|tgz|tar(\\.\\w+)?)");
    private static final Pattern STATIC = Pattern.compile("lib(.+)\\.a");

    private final Set<Path> served = new HashSet<>();

    /** The files whose names suggest a mistake, each with its cure. */
    private final Map<Path, String> suspects = new LinkedHashMap<>();

    StrayFiles(Settings settings, Map<BackendKey, Plan> plans, Directories directories) {
        if (plans.values().stream().anyMatch(plan -> plan.unready() != null)) {
            // A declaration that has yet to be read may name any of them.
            return;
        }
        Set<String> names = new HashSet<>();
        Set<Path> homes = new HashSet<>();
        for (Plan plan : plans.values()) {
            for (Declared declared : plan.declarations()) {
                names.add(declared.name());
                homes.addAll(declared.homes());
                Optional.ofNullable(declared.dropIn()).ifPresent(served::add);
            }
            plan.candidates().forEach(candidate -> served.add(realOf(candidate.path())));
        }
        for (Path prefix : settings.prefixes()) {
            Path directory = prefix.resolve(DropInPattern.DIRECTORY);
            for (String name : directories.names(directory)) {
                Path file = directory.resolve(name);
                if (name.startsWith(".")
                        || served.contains(file)
                        || name.toLowerCase(Locale.ROOT).endsWith(DeclarationFile.EXTENSION)) {
                    continue;
                }
                cure(name, settings.environment().platform(), names, homes.contains(prefix))
                        .ifPresent(cure -> suspects.put(file, cure));
            }
        }
    }

    /** Returns a line for each that has been still for a time. */
    List<String> problems(Duration settle) {
        Instant settled = Instant.now().minus(settle);
        List<String> problems = new ArrayList<>();
        suspects.forEach((file, cure) -> {
            if (!served.contains(realOf(file))
                    && Files.isRegularFile(file)
                    && StampCache.at(file).changed().isBefore(settled)) {
                problems.add(file + ": nothing serves it, because " + cure);
            }
        });
        return problems;
    }

    /** @param inUse whether the prefix has a backend, which may link to the file or read it */
    private static Optional<String> cure(String file, Platform platform, Set<String> declared, boolean inUse) {
        Matcher declaration = DECLARATION.matcher(file);
        Matcher archive = STATIC.matcher(file);
        if (declaration.matches()) {
            return Optional.of("a declaration's name ends in " + DeclarationFile.EXTENSION + "; rename it to "
                    + declaration.group(1) + DeclarationFile.EXTENSION);
        } else if (archive.matches() && !declared.contains(backendOf(archive.group(1)))) {
            return Optional.of("it is a static library; install the shared build, or link one with -shared");
        } else if (ARCHIVE.matcher(file).matches() && !inUse) {
            return Optional.of("it is an archive; unpack it, or name it as a source with src_file://");
        }
        return LibraryName.parse(file)
                .filter(name -> !declared.contains(backendOf(name.base())))
                .filter(name ->
                        !inUse || (name.platform() == platform && name.version().isEmpty()))
                .map(name -> name.platform() == platform
                        ? "it is no drop-in; add a link to it named " + platform.fileName(name.base())
                                + ", or declare it"
                        : "it is named like a library for " + name.platform() + "; install the build for " + platform);
    }

    private static String backendOf(String base) {
        return base.replaceFirst("^berth_", "");
    }

    private static Path realOf(Path file) {
        return Objects.requireNonNullElse(StampCache.at(file).real(), file);
    }
}
