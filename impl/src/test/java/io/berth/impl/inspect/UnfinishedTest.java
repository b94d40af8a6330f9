package io.berth.impl.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.impl.os.Writers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnfinishedTest {
    @Test
    void freshHoleCountsOnlyWhereTheKernelDoesNotTellOfWriters(@TempDir Path root) throws Exception {
        Path file = Fixture.compile("table.c", "const int table[1 << 16] = {1};", root.resolve("libtable.so"));
        Shell.sh(root, "cp --sparse=never libtable.so dense; cp --sparse=always libtable.so sparse");
        Binary binary = ElfReader.read(file);
        Library dense = new Library("dense", file, root.resolve("dense"), binary, Sharing.PRIVATE, null);
        Library sparse = new Library("sparse", file, root.resolve("sparse"), binary, Sharing.PRIVATE, null);

        assertThat(Unfinished.sign(dense, Writers.Answer.UNKNOWN)).isEmpty();
        assertThat(Unfinished.sign(sparse, Writers.Answer.UNKNOWN).orElseThrow())
                .startsWith("has a hole");
        assertThat(Unfinished.sign(sparse, Writers.Answer.CLOSED)).isEmpty();
    }
}
