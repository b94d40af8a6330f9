package io.berth.impl.inspect;

import io.berth.impl.find.Machine;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Windows' rules: beside the library, in its prefix, beside the JVM, in the system's directories, then on {@code PATH}.
 * The working directory is left out.
 *
 * @param siblings the library directories of the candidate's prefix, and of its declaration's variables
 */
record DllSearch(Machine machine, List<Path> path, List<Path> siblings) implements LoaderRules {
    private static final Path JVM = Path.of(System.getProperty("java.home"), "bin");

    /** Windows takes its own, wherever else a copy lies. */
    private static final Pattern KNOWN = Pattern.compile("(ntdll|kernel32|kernelbase|msvcrt|ucrtbase)\\.dll");

    private static final Pattern VISUAL_CXX = Pattern.compile("(vcruntime|msvcp|msvcr)\\d+(_\\w+)?\\.dll");

    @Override
    public Binary read(Path real) throws IOException, Malformed {
        PeFile pe = PeReader.read(real);
        return isSystems(real) ? PeFile.OPAQUE : pe;
    }

    @Override
    public boolean isForeign(Path file) {
        return PeReader.isForeign(file);
    }

    @Override
    public List<String> scriptTargets(Path file) {
        return List.of();
    }

    @Override
    public String nameOf(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }

    @Override
    public Stream<Path> spelledOut(String name, Library needer) {
        return KNOWN.matcher(name).matches()
                ? machine.systemDirectories().stream().map(directory -> directory.resolve(name))
                : Stream.empty();
    }

    @Override
    public Map<Path, String> places(String name, Library needer, boolean common) {
        Map<Path, String> places = new LinkedHashMap<>();
        Stream.of(needer.origins().toList(), siblings, List.of(JVM, JVM.resolve("server")), machine.systemDirectories())
                .flatMap(List::stream)
                .forEach(directory -> places.putIfAbsent(directory, ""));
        path.forEach(directory -> places.putIfAbsent(directory, " (PATH)"));
        return places;
    }

    @Override
    public boolean isSystems(Path real) {
        return real.startsWith(JVM) || machine.systemDirectories().contains(real.getParent());
    }

    @Override
    public Sharing sharing(String name, Path real, List<String> declaredShared) {
        if (isSystems(real)) {
            return KNOWN.matcher(name).matches() || VISUAL_CXX.matcher(name).matches()
                    ? Sharing.RUNTIME
                    : Sharing.COMMON;
        }
        List<String> declared = declaredShared.stream()
                .map(each -> each.toLowerCase(Locale.ROOT))
                .toList();
        return Sharing.isAlwaysCommon(name, declared) ? Sharing.COMMON : Sharing.PRIVATE;
    }

    /** The loader would not say which symbol it lacks. */
    @Override
    public void requireSatisfied(Library needer, Tree tree) throws Refusal {
        for (Map.Entry<String, Set<String>> need : needer.pe().importsFrom().entrySet()) {
            Library definer = tree.byName().get(need.getKey());
            if (definer == null) {
                continue;
            }
            Set<String> lacking = new TreeSet<>(need.getValue());
            try {
                lacking.removeAll(definer.exported(lacking));
            } catch (IOException | Malformed e) {
                throw TreeBuilder.unreadable("needs " + definer.path() + ", which ", e);
            }
            if (!lacking.isEmpty()) {
                throw Step.INSPECT.unloadable(
                        "needs " + Text.join(lacking.stream().limit(5).toList()) + " of " + need.getKey()
                                + TreeBuilder.through(needer) + ", which " + definer.path() + " does not export",
                        "install a newer " + need.getKey() + ", or rebuild against this one");
            }
        }
    }
}
