package io.berth.impl.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.fixtures.Fixture;
import io.berth.fixtures.Shell;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Machine;
import io.berth.impl.os.Writers;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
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

    @Test
    void moduleThatIsOpenedLateIsRefusedWhileItIsBeingWritten(@TempDir Path root) throws Exception {
        Path library = Fixture.answering(1, root.resolve("libx.so"));
        Path module = Fixture.answering(2, root.resolve("module.so"));
        Tree tree = Inspection.of(
                        new Candidate(
                                library, Declaration.parse("test", "x", List.of()), "test", null, null, false, null),
                        Machine.current(),
                        Settings.parse(Map.of(), Map.of(), root.resolve("cache")))
                .tree();
        ModuleSearch search = tree.moduleSearch().orElseThrow();
        try (FileChannel writer = FileChannel.open(module, StandardOpenOption.WRITE)) {
            assertThatThrownBy(() -> search.extend(tree, module, tree.root()))
                    .hasMessageEndingWith("is still open for writing");
        }
        assertThat(search.extend(tree, module, tree.root()).tree().modules()).hasSize(1);
    }
}
