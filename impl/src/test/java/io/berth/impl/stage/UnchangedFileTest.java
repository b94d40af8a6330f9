package io.berth.impl.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.impl.Rig;
import io.berth.impl.find.Directories;
import io.berth.impl.find.Stamp;
import io.berth.impl.os.Cache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnchangedFileTest {
    private static String copy(Digests digests, Path file) throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        String hash = digests.copy(file, copy);
        assertThat(file).hasBinaryContent(copy.toByteArray());
        return hash;
    }

    @Test
    void hashIsRememberedUntilTheFileChangesAndNeverForPinnedContent(@TempDir Path root) throws IOException {
        Path file = Files.writeString(root.resolve("libx.so"), "one");
        Path notes = root.resolve("cache/digests");
        try (Cache cache = new Cache(root.resolve("cache"), false)) {
            Digests remembering = new Digests(cache, false);
            Rig.await("the file to age").until(() -> Stamp.of(file).isConclusive());
            assertThat(copy(remembering, file)).isEqualTo(Sha256.of(List.of("one")));

            String key = new Directories().names(notes).get(0);
            String stamp = Notes.DIGESTS.find(cache, key).orElseThrow().get(1);
            Notes.DIGESTS.store(cache, key, List.of("from the note", stamp));
            assertThat(copy(remembering, file)).isEqualTo("from the note");
            assertThat(copy(new Digests(cache, true), file)).isEqualTo(Sha256.of(List.of("one")));

            FileTime written = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.writeString(file, "two"), written);
            assertThat(copy(remembering, file)).isEqualTo(Sha256.of(List.of("two")));
            Rig.await("the file to age").until(() -> Stamp.of(file).isConclusive());
            copy(remembering, file);
            assertThat(new Directories().names(notes)).containsExactly(key);
        }
    }
}
