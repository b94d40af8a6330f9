package io.berth.impl.inspect;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Settings;
import io.berth.impl.elf.ElfReader;
import io.berth.impl.elf.Malformed;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Host;
import io.berth.impl.find.Trust;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import io.berth.impl.watch.Stamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What reading a candidate's files showed.
 *
 * @param stamps each taken before its file was read, so the result stands for as long as they all hold
 */
public record Inspection(
        Tree tree, Map<Path, Stamp> stamps, @Nullable Refusal refusal) {
    public static Inspection of(Candidate candidate, Host host, Settings settings) {
        List<Path> siblings = Stream.concat(
                        Stream.ofNullable(candidate.prefix()),
                        settings
                                .environment()
                                .directories(candidate.declaration().variables())
                                .stream())
                .flatMap(prefix -> host.libraryDirectories(prefix).stream())
                .toList();
        TreeBuilder builder = new TreeBuilder(
                new LoaderPath(host, settings.libraryPath(), siblings, true),
                candidate.declaration().shared());
        try {
            builder.build(candidate.path());
            if (candidate.blockedBy() != null) {
                throw Step.INSPECT.unloadable(
                        "waits for its declaration: " + candidate.blockedBy(), "mend or remove that file");
            }
            if (!settings.trustAnyone()) {
                requireTrusted(candidate.path());
                for (Library library : builder.tree().libraries()) {
                    requireTrusted(library.path());
                }
            }
            requireVersions(builder.tree());
            requireSymbols(builder.tree(), candidate.declaration());
            return new Inspection(builder.tree(), builder.stamps(), null);
        } catch (Refusal refusal) {
            return new Inspection(builder.tree(), builder.stamps(), refusal);
        }
    }

    private static void requireTrusted(Path file) throws Refusal {
        Optional<String> flaw = Trust.flaw(file);
        if (flaw.isPresent()) {
            throw Step.INSPECT
                    .unloadable("is not trusted: " + flaw.get(), Trust.ADVICE)
                    .until(() -> !Trust.flaw(file).equals(flaw));
        }
    }

    private static void requireVersions(Tree tree) throws Refusal {
        for (Library needer : tree.privateLibraries()) {
            for (Map.Entry<String, List<String>> need :
                    needer.elf().versionsNeeded().entrySet()) {
                Library definer = tree.byName().get(need.getKey());
                if (definer == null) {
                    continue;
                }
                List<String> lacking = need.getValue().stream()
                        .filter(version -> !definer.elf().versionsDefined().contains(version))
                        .toList();
                if (!lacking.isEmpty()) {
                    throw Step.INSPECT.unloadable(
                            "needs symbol version " + Text.join(lacking) + " of " + need.getKey()
                                    + TreeBuilder.through(needer) + ", which " + definer.path() + " does not define",
                            "install a newer " + need.getKey() + ", or rebuild against this one");
                }
            }
        }
    }

    private static void requireSymbols(Tree tree, Declaration declaration) throws Refusal {
        Set<String> lacking = new LinkedHashSet<>(declaration.symbols());
        Stream.concat(Stream.ofNullable(declaration.init()), Stream.ofNullable(declaration.fini()))
                .forEach(lacking::add);
        for (Library library : tree.libraries()) {
            if (!lacking.isEmpty() && (library.neededBy() == null || library.sharing() != Sharing.RUNTIME)) {
                try {
                    lacking.removeAll(ElfReader.exported(library.real(), lacking));
                } catch (IOException | Malformed e) {
                    throw TreeBuilder.unreadable(
                            library.neededBy() == null ? "" : "needs " + library.path() + ", which ", e);
                }
            }
        }
        if (!lacking.isEmpty()) {
            throw Step.INSPECT.unsuitable(
                    "does not export " + Text.join(lacking) + ", which its declaration asks for",
                    "install a build that does (C++ needs extern \"C\"), or correct the declaration");
        }
    }
}
