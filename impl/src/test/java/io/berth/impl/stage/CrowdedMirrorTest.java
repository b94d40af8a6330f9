package io.berth.impl.stage;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.impl.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The library lies in a crowded directory inside another, and reads {@code ../share/answer}. */
class CrowdedMirrorTest {
    @AutoClose
    private final Rig rig = new Rig("grace", "0");

    private int releases;
    private Rig.Answer demo;

    @BeforeEach
    void serveAmongManyFiles() throws IOException {
        for (int i = 0; i < LinkFarm.CROWDED + 10; i++) {
            Files.createFile(rig.prefix.resolve("lib/data" + i));
            Files.createFile(rig.prefix.resolve("lib/berth/data" + i));
        }
        swap();
        demo = rig.provider("demo").bind(Rig.Answer.class);
    }

    @Test
    void everySwapTakesOverTheLinksAndBringsThemUpToDate() throws IOException, InterruptedException {
        Object link = inodeOf(mirror().resolve("data0"));
        assertThat(demo.answer()).isEqualTo(-1);

        rig.sh(
                "cd prefix/lib; mkdir share; echo 7 > share/answer; rm berth/data1 berth/data2; touch berth/libdemo.so.1");
        swap();
        assertThat(demo.answer()).isEqualTo(7);
        assertThat(Files.isSymbolicLink(mirror().resolve("data1"))).isFalse();

        rig.sh("cd prefix/lib/berth; echo back > data2; ln -sf libdemo.so libdemo.so.1");
        for (int i = 0; i < 4; i++) {
            swap();
            assertThat(demo.answer()).isEqualTo(7);
            assertThat(inodeOf(mirror().resolve("data0"))).isEqualTo(link);
            assertThat(mirror().resolve("data2")).hasContent("back");
            assertThat(mirror().resolve("libdemo.so.1").toRealPath()).isEqualTo(mirror().resolve("libdemo.so"));
        }
        rig.runtime.rollback("demo");
        assertThat(demo.answer()).isEqualTo(7);
    }

    @Test
    void whatALibraryWritesBesideItselfIsNotPassedOn() throws IOException {
        Files.writeString(mirror().resolve("scratch"), "mine");
        Files.delete(mirror().resolve("data0"));
        Files.writeString(mirror().resolve("data0"), "mine");
        for (int i = 0; i < 4; i++) {
            swap();
            assertThat(mirror().resolve("scratch")).doesNotExist();
            assertThat(mirror().resolve("data0")).isEmptyFile();
        }
    }

    @Test
    void sparesGoWithTheLastCopyAndTheOriginalsStay() throws IOException {
        Files.delete(rig.dropIn("demo"));
        Rig.await("the cache to empty")
                .until(() ->
                        inTheRun("demo-*").isEmpty() && inTheRun(".spare-*").isEmpty());
        assertThat(rig.prefix.resolve("lib/berth/data0")).exists();
    }

    /** Installs other content, and waits until the next swap can find its spares. */
    private void swap() {
        Fixture.build("self_locating.c", rig.dropIn("demo"), "-Wl,--defsym,release=" + ++releases);
        assertThat(rig.settled("demo").reason).isNull();
        rig.awaitAllRetired("demo");
        Rig.await("the spares").until(() -> inTheRun(".spare-*").size() == 2);
    }

    /** Returns the directory of the newest copy. */
    private Path mirror() {
        Path copy = Path.of(rig.sh("ls -dv $PWD/cache/runs/*/demo-* | tail -1").strip());
        return Mirror.place(copy, rig.prefix.resolve("lib/berth"));
    }

    private List<String> inTheRun(String pattern) {
        return rig.sh("ls -d cache/runs/*/" + pattern + "/ 2>/dev/null || true")
                .lines()
                .toList();
    }

    private static Object inodeOf(Path link) throws IOException {
        return Files.getAttribute(link, "unix:ino", LinkOption.NOFOLLOW_LINKS);
    }
}
