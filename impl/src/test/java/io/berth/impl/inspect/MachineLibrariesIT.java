package io.berth.impl.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Rounds;
import io.berth.fixtures.Shell;
import io.berth.impl.find.Machine;
import io.berth.impl.find.Stamp;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Holds the reader against binutils, and the tree against the loader, on the machine's libraries: in the long check, all. */
class MachineLibrariesIT {
    private static final Path ROOT = Path.of("/");
    private static final Machine MACHINE = Machine.current();
    private static final Pattern SYMBOL = Pattern.compile(
            "(?m)^ *\\d+: \\p{XDigit}+ +\\S+ (?:<[^>]*>: \\d+|\\S+) +(<[^>]*>: \\d+|\\S+) +\\S+ +(?:\\[.*] +)?(\\S+) ([^@\\s]+)");

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void readerAgreesWithReadelfAndTheTreeWithLdd() throws IOException {
        List<Path> files = Shell.sh(
                        ROOT,
                        "find /usr /opt -type f \\( -name '*.so' -o -name '*.so.[0-9]*' \\) -readable 2>/dev/null || true")
                .lines()
                .map(Path::of)
                .toList();
        String ours = matches("Machine: +(.*)", Shell.sh(ROOT, "LC_ALL=C readelf -h /bin/sh"))
                .get(0);
        int libraries = 0;
        int stride = Math.max(1, files.size() / Rounds.of(120, files.size()));
        for (int i = 0; i < files.size(); i += stride) {
            Path file = files.get(i);
            String readelf = run("readelf -hdVW --dyn-syms", file);
            boolean loadable = readelf.contains("DYN (Shared object file)")
                    && readelf.contains("ELF64")
                    && readelf.contains(ours)
                    && readelf.contains("(STRTAB)");
            try {
                ElfFile elf = ElfReader.read(file);
                softly.assertThat(loadable).as("%s is accepted", file).isTrue();
                compareWithReadelf(file, elf, readelf);
                compareWithLdd(file);
                libraries++;
            } catch (Malformed e) {
                softly.assertThat(loadable).as("%s %s", file, e.getMessage()).isFalse();
            }
        }
        softly.assertAll();
        System.out.println(libraries + " libraries compared, of " + files.size() + " files");
        assertThat(libraries).isGreaterThan(50);
    }

    private void compareWithReadelf(Path file, ElfFile elf, String readelf) throws IOException, Malformed {
        softly.assertThat(elf.needed()).as("%s needs", file).isEqualTo(matches("\\(NEEDED\\).*\\[(.*)]", readelf));
        softly.assertThat(elf.soname()).as("%s soname", file).isEqualTo(only("\\(SONAME\\).*\\[(.*)]", readelf));
        softly.assertThat(elf.rpath()).as("%s rpath", file).isEqualTo(only("\\(RPATH\\).*\\[(.*)]", readelf));
        softly.assertThat(elf.runpath()).as("%s runpath", file).isEqualTo(only("\\(RUNPATH\\).*\\[(.*)]", readelf));
        softly.assertThat(elf.versionsDefined())
                .as("%s defines", file)
                .isEqualTo(Set.copyOf(matches("Cnt: \\d+ +Name: (\\S+)", readelf)));
        softly.assertThat(elf.versionsNeeded().values().stream()
                        .flatMap(List::stream)
                        .toList())
                .as("%s versions", file)
                .isEqualTo(matches("Name: (\\S+) +Flags: none", readelf));

        Set<String> imports = new HashSet<>();
        Set<String> exports = new HashSet<>();
        List<String> unique = new ArrayList<>();
        SYMBOL.matcher(readelf)
                .results()
                .filter(symbol -> !symbol.group(1).equals("LOCAL"))
                .forEach(symbol -> {
                    (symbol.group(2).equals("UND") ? imports : exports).add(symbol.group(3));
                    if (symbol.group(1).equals("UNIQUE") || symbol.group(1).endsWith(": 10")) {
                        unique.add(symbol.group(3));
                    }
                });
        softly.assertThat(elf.imports()).as("%s imports", file).isEqualTo(imports);
        softly.assertThat(elf.uniqueSymbols().size()).as("%s unique", file).isEqualTo(unique.size());
        Set<String> all = new HashSet<>(imports);
        all.addAll(exports);
        softly.assertThat(ElfReader.exported(file, all).equals(exports))
                .as("%s exports", file)
                .isTrue();
    }

    /** The loader knows nothing of siblings, so they are left out here. */
    private void compareWithLdd(Path file) {
        TreeBuilder builder =
                new TreeBuilder(new LoaderPath(MACHINE, List.of(), List.of(), false, false), List.of(), Tree.EMPTY);
        try {
            builder.build(file);
        } catch (Refusal refusal) {
            softly.assertThat(builder.tree().missing())
                    .as("%s %s", file, refusal.getMessage())
                    .isNotEmpty();
        }
        String ldd = run("env -u LD_LIBRARY_PATH ldd", file);
        Set<Path> theirs = new HashSet<>();
        matches("(?m)^\\t(?:\\S+ => )?(/.*) \\(0x", ldd)
                .forEach(path -> theirs.add(Stamp.of(Path.of(path)).real()));
        Set<String> notFound = new HashSet<>(matches("(?m)^\\t(\\S+) => not found", ldd));
        Set<Path> ours = new HashSet<>();
        for (Library library : builder.tree().libraries()) {
            // This process has the JVM's libraries loaded, and ldd's does not.
            if (library.neededBy() != null && !isBehindUnfound(library, notFound)) {
                ours.add(library.real());
            }
        }
        notFound.removeAll(builder.tree().byName().keySet().stream()
                .filter(name -> Sharing.isAlwaysCommon(name, List.of()))
                .toList());
        softly.assertThat(theirs).as("%s links to", file).containsAll(ours);
        softly.assertThat(builder.tree().libraries().stream().map(Library::real).toList())
                .as("%s links to", file)
                .containsAll(theirs);
        softly.assertThat(builder.tree().missing().keySet())
                .as("%s lacks", file)
                .isEqualTo(notFound);
    }

    private static boolean isBehindUnfound(Library library, Set<String> notFound) {
        return library != null && (notFound.contains(library.name()) || isBehindUnfound(library.neededBy(), notFound));
    }

    private static String run(String tool, Path file) {
        return Shell.run(ROOT, List.of("sh", "-c", "LC_ALL=C " + tool + " \"$0\" || true", file.toString()));
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String only(String pattern, String text) {
        return matches(pattern, text).stream().findFirst().orElse(null);
    }
}
