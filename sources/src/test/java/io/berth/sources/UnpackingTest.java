package io.berth.sources;

import static io.berth.sources.Samples.archive;
import static io.berth.sources.Samples.contents;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.source.Source;
import io.berth.api.source.SourceException;
import io.berth.fixtures.Shell;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnpackingTest extends Workbench {
    @ParameterizedTest
    @ValueSource(ints = {1024, 1124})
    void plainTarThatIsCutBetweenEntriesIsRefused(int bytes) throws IOException {
        Shell.sh(
                root,
                "echo 1 | tee liba.so > libb.so; tar cf all.tar liba.so libb.so; head -c " + bytes + " all.tar > cut");

        assertThat(refusal(root.resolve("cut"))).hasMessageContaining("no end marker");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cf packed",
                "czf packed",
                "cJf packed",
                "cjf packed",
                "cf packed --zstd",
                "cf packed --format=zip"
            })
    void keepsLinksAndModes(String flags) throws Exception {
        archive(root, "acme", """
                echo code > lib/libx.so.1; ln -s libx.so.1 lib/libx.so; ln lib/libx.so.1 lib/hard
                mkdir bin; echo tool > bin/tool; chmod 4777 bin/tool; chmod 640 lib/libx.so.1
                """);
        // CMake carries an archiver with every codec.
        Shell.sh(root, "cmake -E tar " + flags + " acme");

        assertThat(install(root.resolve("packed")).files())
                .containsExactly("bin/tool", "lib/hard", "lib/libx.so", "lib/libx.so.1");
        assertThat(prefix.resolve("lib/hard")).hasContent("code");
        assertThat(Files.readSymbolicLink(prefix.resolve("lib/libx.so"))).hasToString("libx.so.1");
        assertThat(Files.isSymbolicLink(prefix.resolve("lib/libx.so.1"))).isFalse();
        assertThat(Files.getPosixFilePermissions(prefix.resolve("lib/libx.so.1")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(Files.getAttribute(prefix.resolve("bin/tool"), "unix:mode")).isEqualTo(0100755);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lib/libx.so                               |                  | lib/libx.so
            ./top/lib/libx.so                         |                  | lib/libx.so
            META-INF/MANIFEST.MF org/a/linux/libx.so  |                  | libx.so
            top/a/libx.so top/b/liby.so               | #dir=top/b/      | liby.so
            top/a/libx.so top/b/liby.so               | #dir=b           | liby.so
            top/libx.so                               | #dir=.           | top/libx.so
            """)
    void choosesTheTopDirectory(String entries, String options, String installed) throws Exception {
        Path file = tar(root, entries.split(" "));

        assertThat(install("src_file://" + file + (options == null ? "" : options))
                        .files())
                .containsExactly(installed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "..", "a/libx.so"})
    void missingDirectoryNamesThoseThatHoldLibraries(String directory) throws IOException {
        assertThat(refusal("src_file://" + tar(root, "a/libx.so", "b/liby.so") + "#dir=" + directory))
                .hasMessageContainingAll("has no directory '" + directory + "'", "are in 'a', 'b'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ../escaped                          | would lie outside
            lib/../../escaped                   | would lie outside
            ROOT/escaped                        | would lie outside
            lib/up->../..                       | outside the archive
            lib/out->ROOT                       | outside the archive
            here->. here/up->..                 | would be written through
            lib/self->. lib/self/escaped        | would be written through
            lib/hard=>../victim                 | would lie outside
            lib/hard=>nothing                   | is no earlier file
            lib->.                              | is a directory too
            """)
    void refusesWhatWouldLeaveItsDirectory(String entries, String cause) throws IOException {
        Files.writeString(root.resolve("victim"), "mine");
        String[] all = ("lib/libx.so " + entries.replace("ROOT", root.toString())).split(" ");

        assertThat(refusal(tar(root, all))).hasMessageContaining(cause);
    }

    @Test
    void refusesALinkOutOfTheDirectoryThatItStepsInto() throws IOException {
        assertThat(refusal(tar(root, "top/lib/libx.so", "top/up->..")))
                .hasMessageContaining("'top/up' is a link that leads out of 'top'");
    }

    @Test
    void refusesAZipThatWouldLeaveItsDirectory() throws IOException {
        assertThat(refusal(zip("../escaped", UnixStat.FILE_FLAG, "x"))).hasMessageContaining("would lie outside");
        assertThat(refusal(zip("link", UnixStat.LINK_FLAG, "../x"))).hasMessageContaining("outside the archive");
    }

    @Property(seed = "7", tries = 150)
    void whateverIsInstalledLeadsNowhereElse(@ForAll("entries") List<String> entries) throws Exception {
        Path directory = Files.createTempDirectory("berth-entries").toRealPath();
        Path target = Files.createDirectories(directory.resolve("deep/down/prefix"));
        Path file = tar(directory, ("libx.so " + String.join(" ", entries)).split(" "));
        try {
            installer.install(Source.parse("src_file://" + file), target, each -> {});
            for (Path leaf : Trees.leaves(target)) {
                if (Files.exists(target.resolve(leaf))) {
                    assertThat(target.resolve(leaf).toRealPath()).startsWithRaw(target);
                }
            }
        } catch (SourceException e) {
            assertThat(e).hasMessageContaining("is refused");
            assertThat(target).isEmptyDirectory();
        } finally {
            List<Path> leaves = Trees.leaves(directory);
            Trees.delete(directory);
            assertThat(leaves)
                    .filteredOn(leaf -> !leaf.startsWith("deep/down/prefix"))
                    .hasSize(1);
        }
    }

    @Provide
    Arbitrary<List<String>> entries() {
        Arbitrary<String> paths = Arbitraries.of("a", "a", "b", "b", "c", "..", ".")
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(names -> String.join("/", names));
        return Combinators.combine(paths, Arbitraries.of("", "->", "->", "=>"), paths)
                .as((name, kind, target) -> kind.isEmpty() ? name : name + kind + target)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Test
    void refusesTooManyEntries() throws Exception {
        limitTo(1 << 20, 10);
        Path eleven = tar(root, IntStream.range(0, 11).mapToObj(i -> i + ".so").toArray(String[]::new));
        assertThat(refusal(eleven)).hasMessageContaining("limit of 10 files");
        assertThat(refusal(tar(root, "d/".repeat(10) + "libx.so"))).hasMessageContaining("limit of 10 files");

        Path ten = tar(root, IntStream.range(0, 10).mapToObj(i -> i + ".so").toArray(String[]::new));
        assertThat(install(ten).files()).hasSize(10);
    }

    @Test
    void refusesTooManyBytes() throws IOException {
        limitTo(1 << 20, 10);

        assertThat(refusal(archive(root, "two", "head -c 600000 /dev/zero | tee a.so > b.so")))
                .hasMessageContaining("limit of 1 MiB");
        assertThat(refusal(zip("libx.so", UnixStat.FILE_FLAG, "0".repeat(2 << 20))))
                .hasMessageContaining("limit of 1 MiB");
        assertThat(refusal(tar(root, "x".repeat(5000)))).hasMessageContaining("more than 4096 characters");
    }

    @Test
    void refusesAHugeFileOrHeaderBeforeUnpackingIt() throws IOException {
        Shell.sh(root, "truncate -s 17G libx.so; tar cf - libx.so | head -c 1024 > huge.tar; rm libx.so");

        assertThat(refusal(root.resolve("huge.tar"))).hasMessageContaining("limit of 16384 MiB");

        Path file = root.resolve("wordy.tar");
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(Files.newOutputStream(file))) {
            TarArchiveEntry entry = new TarArchiveEntry("libx.so");
            entry.addPaxHeader("comment", "x".repeat(2 << 20));
            out.putArchiveEntry(entry);
            out.closeArchiveEntry();
        }
        assertThat(refusal(file)).hasMessageContaining("has a header");
    }

    @Test
    void refusesDamage() throws IOException {
        Path gzip = archive(root, "acme", "seq 50000 > lib/libx.so");
        byte[] whole = Files.readAllBytes(gzip);
        assertThat(refusal(Files.write(gzip, Arrays.copyOf(whole, whole.length / 2))))
                .hasMessageContaining("is damaged or cut short");
        whole[whole.length - 6] ^= 1;
        assertThat(refusal(Files.write(gzip, whole))).hasMessageContaining("is damaged or cut short");

        Shell.sh(root, "jar --create --no-compress --file stored.jar acme; sed -i s/^12345$/54321/ stored.jar");
        assertThat(refusal(root.resolve("stored.jar"))).hasMessageContaining("checksum of acme/lib/libx.so");
    }

    @Test
    void saysWhatAFileIsInPlaceOfAnArchive() throws IOException {
        assertThat(refusal(Files.writeString(root.resolve("a.tgz"), ""))).hasMessageContaining("is empty");
        assertThat(refusal(Files.writeString(root.resolve("a.tgz"), "text\n".repeat(200))))
                .hasMessageContaining("is no archive");
        assertThat(refusal(root.resolve("absent.tgz"))).hasMessageContaining("no such file");
        assertThat(refusal(root)).hasMessageContaining("is a directory");
        assertThat(refusal(archive(root, "autotools", "touch configure")))
                .hasMessageContaining("holds no shared library");
        assertThat(refusal(archive(root, "pipe", "mkfifo lib/libx.so"))).hasMessageContaining("a device or a pipe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v7", "ustar", "gnu", "pax"})
    void readsEveryDialectOfTar(String format) throws Exception {
        Shell.sh(root, "mkdir lib; echo code > lib/libx.so; tar cf packed --format=" + format + " lib");

        assertThat(install(root.resolve("packed")).files()).containsExactly("lib/libx.so");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar -Szcf packed top",
                "tar -Sjcf packed --format=pax top",
                "tar -g snapshot -cf packed top",
                "tar -g snapshot -cf packed --format=pax top",
                "tar -V label -cf packed top",
                "tar -V label -czf packed --format=pax top",
                "tar czf packed top; head -c 10000 /dev/zero >> packed",
                "tar cjf packed top; head -c 10000 /dev/zero >> packed",
                "tar cf - top | split -b 300000 --filter=gzip > packed",
                "tar cf - top | split -b 300000 --filter=bzip2 > packed",
                "tar cf - top | zstd --long=31 > packed",
                "tar cf - top | xz --lzma2=preset=0,dict=256MiB > packed"
            })
    void readsWhatTarReads(String packing) throws Exception {
        Shell.sh(root, """
                mkdir -p top/lib; cd top/lib
                seq 50000 > libx.so; truncate -s 1M libx.so; seq 30000 >> libx.so; echo last > liby.so
                cd ../..
                """ + packing);

        assertThat(install(root.resolve("packed")).files()).containsExactly("lib/libx.so", "lib/liby.so");
        assertThat(Files.mismatch(prefix.resolve("lib/libx.so"), root.resolve("top/lib/libx.so")))
                .isEqualTo(-1);
    }

    @Test
    void dictionaryThatDoesNotFitTheHeapIsCalledThat() throws Exception {
        Shell.sh(root, "touch libx.so; tar cf - libx.so | xz --lzma2=preset=0,dict=256MiB > packed");

        assertThat(Shell.run(
                        root,
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx64m",
                                "-cp",
                                System.getProperty("java.class.path"),
                                SmallHeap.class.getName())))
                .contains("needs 257 MiB of Java's heap", "-Xmx514m");
    }

    /** Prints why the archive in its directory is refused. */
    static final class SmallHeap {
        public static void main(String[] arguments) throws InterruptedException {
            try (Installer small = new Installer()) {
                small.install(Source.parse("src_file://packed"), Path.of("prefix"), each -> {});
            } catch (SourceException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @Test
    void condaPackageInstallsItsFilesWithoutItsMetadata() throws Exception {
        Shell.sh(root, """
                mkdir lib info; echo code > lib/libx.so.1; ln -s libx.so.1 lib/libx.so; touch info/index.json
                tar --zstd -cf pkg-x-1.2-h0_0.tar.zst lib; tar --zstd -cf info-x-1.2-h0_0.tar.zst info
                echo '{"conda_pkg_format_version": 2}' > metadata.json
                jar --create --no-compress --no-manifest --file x-1.2-h0_0.conda metadata.json *.zst
                """);

        assertThat(install(root.resolve("x-1.2-h0_0.conda")).name()).isEqualTo("x");
        assertThat(contents(prefix)).isEqualTo(Map.of("lib/libx.so", "code", "lib/libx.so.1", "code"));
    }

    @Test
    void laterEntryOfANameCounts() throws Exception {
        install(tar(root, "libx.so->liby.so", "liby.so", "libx.so"));

        assertThat(contents(prefix)).isEqualTo(Map.of("libx.so", "libx.so", "liby.so", "liby.so"));
    }

    /** Writes what tar itself would not: {@code a} is a file, {@code a->b} a symbolic link, {@code a=>b} a hard one. */
    private static Path tar(Path directory, String... entries) throws IOException {
        Path file = directory.resolve("made.tar");
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(Files.newOutputStream(file))) {
            out.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (String each : entries) {
                String[] parts = each.split("[-=]>", -1);
                byte kind = parts.length == 1
                        ? TarConstants.LF_NORMAL
                        : each.contains("->") ? TarConstants.LF_SYMLINK : TarConstants.LF_LINK;
                TarArchiveEntry entry = new TarArchiveEntry(parts[0], kind, true);
                byte[] content = parts.length == 1 ? each.getBytes(StandardCharsets.UTF_8) : new byte[0];
                entry.setLinkName(parts.length == 1 ? "" : parts[1]);
                entry.setSize(content.length);
                out.putArchiveEntry(entry);
                out.write(content);
                out.closeArchiveEntry();
            }
        }
        return file;
    }

    private Path zip(String name, int kind, String content) throws IOException {
        Path file = root.resolve("made.zip");
        try (OutputStream bytes = Files.newOutputStream(file);
                ZipArchiveOutputStream out = new ZipArchiveOutputStream(bytes)) {
            ZipArchiveEntry entry = new ZipArchiveEntry(name);
            entry.setUnixMode(kind | UnixStat.DEFAULT_FILE_PERM);
            out.putArchiveEntry(entry);
            out.write(content.getBytes(StandardCharsets.UTF_8));
            out.closeArchiveEntry();
        }
        return file;
    }
}
