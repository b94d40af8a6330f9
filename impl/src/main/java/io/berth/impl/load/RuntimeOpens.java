package io.berth.impl.load;

import io.berth.impl.find.Host;
import io.berth.impl.inspect.Library;
import io.berth.impl.process.Mappings;
import io.berth.impl.stage.Mirror;
import io.berth.impl.stage.Staged;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Notices that a library has opened others of its prefix by itself. Those are no copies, and every generation shares them. */
final class RuntimeOpens {
    private RuntimeOpens() {}

    static Optional<String> of(Staged staged) {
        List<Path> prefixes = staged.tree().privateLibraries().stream()
                .filter(library -> library.elf().imports().contains("dlopen"))
                .map(Library::real)
                // Everything is in the distribution's prefix, whoever opened it.
                .filter(file -> !Host.isDistributions(file))
                .flatMap(file -> Stream.of(
                        file.resolveSibling(""),
                        Mirror.prefixOf(file).resolve("lib"),
                        Mirror.prefixOf(file).resolve("lib64")))
                .toList();
        if (prefixes.isEmpty()) {
            return Optional.empty();
        }
        List<String> linked = staged.tree().libraries().stream()
                .filter(library -> !library.isPrivate())
                .map(library -> library.real().toString())
                .toList();
        Path java = Path.of(System.getProperty("java.home"));
        // runs/<run>/<copy>
        Path copies = staged.directory().resolve("../..").normalize();
        return Mappings.read().regions().stream()
                .filter(region -> region.executable() && prefixes.stream().anyMatch(region::isUnder))
                .filter(region -> !region.isUnder(java)
                        && !region.isUnder(copies)
                        && region.fileName().contains(".so"))
                .map(Mappings.Region::file)
                .filter(file -> !linked.contains(file))
                .findFirst();
    }
}
