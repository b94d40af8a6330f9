package io.berth.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.berth.api.source.Installation;
import io.berth.api.source.Progress;
import io.berth.api.source.Source;
import io.berth.api.source.SourceException;
import io.berth.sources.support.Limits;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An installer, a directory to work in, and a prefix there with a space in its name. */
abstract class Workbench {
    final List<Progress> progress = new CopyOnWriteArrayList<>();
    Installer installer = new Installer();
    Path root;
    Path prefix;

    @BeforeEach
    void choosePrefix(@TempDir Path directory) throws IOException {
        root = directory.toRealPath();
        prefix = root.resolve("my prefix");
    }

    @AfterEach
    void closeInstaller() {
        installer.close();
    }

    void limitTo(long bytes, int entries) {
        installer = new Installer(new Limits(bytes, entries, Limits.STANDARD.silence(), Limits.STANDARD.step()));
    }

    Installation install(String source) throws InterruptedException {
        return installer.install(Source.parse(source), prefix, progress::add);
    }

    Installation install(Path archive) throws InterruptedException {
        return install("src_file://" + archive);
    }

    /** Returns the failure, having checked that no file came or went. */
    SourceException refusal(String source) throws IOException {
        List<Path> before = Trees.leaves(root);
        SourceException failure = catchThrowableOfType(SourceException.class, () -> install(source));
        assertThat(failure).as("the failure of %s", source).isNotNull();
        assertThat(failure.getMessage()).startsWith(Source.parse(source) + ": ").hasLineCount(1);
        assertThat(Trees.leaves(root)).isEqualTo(before);
        return failure;
    }

    SourceException refusal(Path archive) throws IOException {
        return refusal("src_file://" + archive);
    }
}
