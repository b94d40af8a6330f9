package io.berth.backend.itest;

import static io.berth.backend.itest.Site.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.embedded.Berth;
import io.berth.fixtures.CustomOp;
import io.berth.fixtures.Installed;
import io.berth.fixtures.Traffic;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TensorFlow 2.19 as {@code tensorflow} and 2.18 as {@code older}, each in a process of its own. */
@Tag("long")
class IsolatedTensorFlowIT extends TensorFlowOps {
    private static Site site;
    private static Berth berth;
    private static BackendProvider tensorflow;

    @BeforeAll
    static void start(@TempDir Path directory) throws InterruptedException {
        site = new Site(directory);
        berth = site.berth("tensorflow")
                .declare("tensorflow", isolated(Installed.TENSORFLOW_2_19))
                .declare("older", isolated(Installed.TENSORFLOW_2_18))
                .start();
        Site.eventually().until(() -> berth.backend("tensorflow").catalogue().abi(), "tensorflow"::equals);
        tensorflow = berth.backend("tensorflow");
    }

    private static Map<String, String> isolated(Installed version) {
        return Map.of("library", version.library().toString(), "isolation", "process");
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Override
    BackendProvider tensorflow() {
        return tensorflow;
    }

    @Test
    void twoVersionsServeSideBySide() throws InterruptedException {
        BackendProvider older = berth.backend("older");

        assertThat(older.catalogue().version()).isEqualTo("2.18.0");
        assertThat(tensorflow.catalogue().version()).isEqualTo("2.19.1");
        assertThat(Calls.product(older)).containsExactly(19, 22, 43, 50);
        assertThat(Calls.product(tensorflow)).containsExactly(19, 22, 43, 50);
    }

    @Test
    void rebuiltOpIsSwappedUnderLoad() throws InterruptedException {
        CustomOp.scaling("Scale", 2, site.dropIn("scale"));
        BackendProvider scale = berth.runtime().await("scale", PATIENCE);
        assertThat(Calls.applied(scale, "Scale", 10)).isEqualTo(20);

        try (Traffic custom = Traffic.start(
                        2, () -> assertThat(Calls.applied(scale, "Scale", 10)).isIn(20f, 30f));
                Traffic builtIn = Traffic.start(
                        1, () -> assertThat(Calls.product(tensorflow)).containsExactly(19, 22, 43, 50))) {
            CustomOp.scaling("Scale", 3, site.dropIn("scale"));
            Site.eventually().until(() -> Calls.applied(scale, "Scale", 10) == 30);
        }
        assertThat(tensorflow.catalogue().op("Scale")).isEmpty();
    }
}
