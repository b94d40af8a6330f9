package io.berth.impl.find;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.DeclarationFile;
import io.berth.impl.declare.Declarations;
import io.berth.impl.declare.Declared;
import io.berth.impl.declare.DropInPattern;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.declare.Settings;
import io.berth.impl.os.FileAccess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Collects the declaration files and drop-ins of the prefixes. A file is read once it has been still, and its last valid
 * content stays in force while it is broken. One thread uses this.
 */
final class PrefixScan {
    private record Reading(
            Observation seen,
            boolean read,
            @Nullable Declaration lastValid,
            @Nullable InvalidInput problem) {}

    private record DropIn(Path file, Path prefix, DropInPattern pattern) {}

    private final Machine machine;
    private final Directories directories;
    private Map<Path, Reading> readings = Map.of();
    private Map<DropIn, Declared> dropIns = Map.of();

    PrefixScan(Machine machine, Directories directories) {
        this.machine = machine;
        this.directories = directories;
    }

    void scan(Settings settings, Declarations result) {
        Map<Path, Reading> latest = new HashMap<>();
        Map<DropIn, Declared> latestDropIns = new HashMap<>();
        for (Path prefix : settings.prefixes()) {
            if (Files.isRegularFile(prefix)) {
                result.problems().add(prefix + ": is a file, and a prefix is the directory that holds lib/");
                continue;
            }
            Path directory = prefix.resolve(DropInPattern.DIRECTORY);
            for (String file : directories.files(directory, "", PrefixScan::isDeclarationFile)) {
                Path path = directory.resolve(file);
                String name = file.substring(0, file.length() - DeclarationFile.EXTENSION.length());
                Reading reading = read(path, name, settings);
                latest.put(path, reading);
                if (!reading.read()) {
                    result.unready().put(name, reading.seen().stillFor(settings.get(Settings.SETTLE)));
                }
                result.add(new Declared(
                        name, path.toString(), reading.lastValid(), reading.problem(), List.of(prefix), null));
            }
            for (DropIn found : dropInsOf(prefix, settings)) {
                Declared declared = Objects.requireNonNullElseGet(dropIns.get(found), () -> declare(found));
                latestDropIns.put(found, declared);
                result.add(declared);
            }
        }
        readings = latest;
        dropIns = latestDropIns;
    }

    /** Editors and rsync keep their work in hidden files. */
    private static boolean isDeclarationFile(String file) {
        return !file.startsWith(".") && file.toLowerCase(Locale.ROOT).endsWith(DeclarationFile.EXTENSION);
    }

    private Reading read(Path file, String name, Settings settings) {
        Reading before = Objects.requireNonNullElseGet(
                readings.get(file), () -> new Reading(Observation.of(file), false, null, null));
        Observation seen = before.seen().again();
        // A problem can lie outside the file, in the settings or a directory's mode, so such a file is read every time.
        if (seen.equals(before.seen()) && before.read() && before.problem() == null) {
            return before;
        }
        boolean vanished = !Stamp.of(file).exists();
        if (vanished || !seen.stillFor(settings.get(Settings.SETTLE)).hasPassed()) {
            return new Reading(seen, vanished, before.lastValid(), before.problem());
        }
        try {
            Optional<String> flaw = settings.trustAnyone()
                    ? Optional.empty()
                    : FileAccess.current().flaw(file);
            if (flaw.isPresent()) {
                throw new InvalidInput(
                        file.toString(),
                        "is not trusted: " + flaw.get() + "; "
                                + FileAccess.current().advice());
            }
            Declaration declaration = DeclarationFile.read(file, name);
            boolean whole = seen.holds();
            return new Reading(seen, whole, whole ? declaration : before.lastValid(), null);
        } catch (InvalidInput e) {
            return new Reading(seen, true, before.lastValid(), e);
        }
    }

    private List<DropIn> dropInsOf(Path prefix, Settings settings) {
        Map<Path, DropInPattern> claims = new LinkedHashMap<>();
        for (DropInPattern pattern : settings.patterns()) {
            for (Path directory : machine.withLevels(prefix.resolve(pattern.directory()))) {
                for (String file : directories.files(
                        directory,
                        pattern.before(),
                        each -> !each.startsWith(".") && pattern.nameOf(each).isPresent())) {
                    claims.merge(
                            directory.resolve(file), pattern, (first, next) -> next.isCloserThan(first) ? next : first);
                }
            }
        }
        return claims.entrySet().stream()
                .map(claim -> new DropIn(claim.getKey(), prefix, claim.getValue()))
                .toList();
    }

    private static Declared declare(DropIn dropIn) {
        Path file = dropIn.file();
        Path prefix = dropIn.prefix();
        String name =
                dropIn.pattern().nameOf(String.valueOf(file.getFileName())).orElseThrow();
        String origin = file.toString();
        try {
            return new Declared(name, origin, Declaration.parse(origin, name, List.of()), null, List.of(prefix), file);
        } catch (InvalidInput e) {
            return new Declared(name, origin, null, e, List.of(prefix), file);
        }
    }
}
