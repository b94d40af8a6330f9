package io.berth.impl.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.fixtures.Fixture;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElfReaderTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "sysv"})
    void symbolsAreFoundThroughEitherHashTableWithoutSections(String style) throws IOException, Malformed {
        Path library =
                Fixture.build("dependent.c", directory.resolve("lib.so"), "-DANSWER=1", "-Wl,--hash-style=" + style);
        byte[] bytes = Files.readAllBytes(library);
        ByteBuffer.wrap(bytes).putLong(40, 0).putInt(60, 0);
        Files.write(library, bytes);
        assertThat(ElfReader.exported(library, List.of("answer", "dependency", "answe", "")))
                .containsExactly("answer");
        assertThat(ElfReader.read(library).imports()).contains("dependency").doesNotContain("answer");
    }

    @Test
    void everyProperPrefixOfALibraryIsRefusedAndSoIsEveryZeroTailThatCouldMatter() throws IOException {
        byte[] whole = Files.readAllBytes(Fixture.answering(1, directory.resolve("lib.so")));
        Path cut = directory.resolve("cut.so");
        for (int length = 0; length < whole.length; length += length < 256 ? 1 : 61) {
            Files.write(cut, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> ElfReader.read(cut), "cut at %d", length).isInstanceOf(Malformed.class);
            if (length <= whole.length - Elf.SECTION_BYTES) {
                Files.write(cut, Arrays.copyOf(Arrays.copyOf(whole, length), whole.length));
                assertThatThrownBy(() -> ElfReader.read(cut), "zeros from %d", length)
                        .isInstanceOf(Malformed.class);
            }
        }
    }

    @Test
    void onlyTheTablesOfAHugeFileAreRead() throws IOException, Malformed {
        Path library = Fixture.answering(1, directory.resolve("lib.so"));
        byte[] bytes = Files.readAllBytes(library);
        long sections = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(40);
        long far = 600L << 20;
        try (RandomAccessFile file = new RandomAccessFile(library.toFile(), "rw")) {
            file.seek(far);
            file.write(bytes, (int) sections, bytes.length - (int) sections);
            file.seek(40);
            file.writeLong(Long.reverseBytes(far));
        }
        ElfReader.read(library);
        long before = bytesReadByThisThread();
        assertThat(ElfReader.read(library).imports()).contains("__cxa_finalize");
        assertThat(bytesReadByThisThread() - before).isLessThan(64 << 10);
    }

    private static long bytesReadByThisThread() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/thread-self/io")).get(0).replace("rchar: ", ""));
    }
}
