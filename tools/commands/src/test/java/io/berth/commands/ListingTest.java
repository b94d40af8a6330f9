package io.berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.api.dto.VersionDTO;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListingTest {
    private static final String DEEP = "/opt" + "/a-long-directory".repeat(20) + "/lib/";
    private static final String CACHED = "/home/ada/.cache/berth/runs/81f2/.bundle-7/native/linux-x86-64/libcpu.so";

    @Test
    void tableFitsAHundredColumnsWhateverTheCellsHold() {
        for (int length : List.of(1, 10, 24, 25, 100)) {
            List<String> table = new Listing(List.of(
                            backend("n".repeat(length), DEEP + "libplain.so", null),
                            backend("both", DEEP + "libold.so", "is broken, ".repeat(40)),
                            backend("neither", null, "\033".repeat(200))))
                    .table();

            assertThat(table).hasSize(4).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
            assertThat(table.get(1)).contains("/opt/", "...").endsWith("/lib/libplain.so");
            assertThat(table.get(2)).contains("libold.so").endsWith("...");
            assertThat(table.get(2).indexOf("is broken")).isEqualTo(table.get(0).indexOf("Reason"));
        }
    }

    @Test
    void everyVersionIsShownWithItsBundle() {
        BackendDTO backend = backend("solver", "/lib/libsolver.so", null);
        backend.version = "2.0.0";
        for (String declared : List.of("2.0.0", "1.4.0")) {
            VersionDTO version = new VersionDTO();
            version.version = declared;
            version.declaration = "bundle acme";
            version.bundleVersion = "7" + declared;
            backend.versions.add(version);
        }
        backend.versions.get(0).serves.add("solver");
        Listing listing = new Listing(List.of(backend));

        assertThat(listing.table().get(1)).matches("solver +active +1 +2.0.0 +/lib/libsolver.so");
        assertThat(listing.table().get(2)).matches("solver@1.4.0 +unused +- +1.4.0 +bundle acme 71.4.0");
        assertThat(listing.json()).contains("\"bundleVersion\": \"71.4.0\"");
        assertThat(Explanation.of(backend, List.of()))
                .contains(
                        "  declared by bundle acme 72.0.0 at version 2.0.0, which serves solver",
                        "  declared by bundle acme 71.4.0 at version 1.4.0");
    }

    @Test
    void wideCharactersCountAsTwoColumns() {
        String wide = "\u5e93";
        String line = new Listing(List.of(backend("x", "/" + wide.repeat(80), null)))
                .table()
                .get(1);

        assertThat(line.replace(wide, "xx")).hasSizeBetween(98, 100);
    }

    @Test
    void reasonKeepsItsCauseAndLosesItsDirectory() {
        BackendDTO backend = backend("bad", null, DEEP + "libbad.so is cut short");
        backend.candidates.add(candidate(DEEP + "libbad.so"));

        assertThat(new Listing(List.of(backend)).table().get(1)).endsWith("  libbad.so is cut short");
    }

    @Test
    void mistakeInADeclarationKeepsItsCauseToo() {
        BackendDTO backend = backend("bad", null, DEEP + "bad.properties:1: unknown key 'colour'");
        backend.declarations.add(DEEP + "bad.properties");

        assertThat(new Listing(List.of(backend)).table().get(1)).endsWith("  bad.properties:1: unknown key 'colour'");
    }

    @Test
    void carriedLibraryIsNamedByItsBundleEverywhere() {
        BackendDTO cpu = backend("cpu", CACHED, null);
        cpu.candidates.add(candidate(CACHED));
        List<BackendDTO> backends = List.of(
                cpu,
                backend("alias", null, CACHED + " lacks an op"),
                backend("updated", CACHED.replace("bundle-7", "bundle-6"), null));

        assertThat(String.join("\n", new Listing(backends).table()))
                .contains("libcpu.so in bundle acme\n", "libcpu.so in bundle acme lacks an op", "libcpu.so in a bundle")
                .doesNotContain(".cache");
    }

    @Test
    void jsonRowsAndExplanationKeepEverything() {
        String reason = "is broken, ".repeat(40) + "the end";
        BackendDTO backend = backend("both", DEEP + "libold.so", reason);
        Listing listing = new Listing(List.of(backend));

        assertThat(listing.json()).contains(DEEP + "libold.so", reason);
        assertThat(listing.tabSeparated()).containsExactly("both\tactive\t1\t" + DEEP + "libold.so\t" + reason + "\t-");
        assertThat(String.join("\n", Explanation.of(backend, List.of()))).contains(DEEP + "libold.so", reason);
    }

    private static BackendDTO backend(String name, String library, String reason) {
        BackendDTO backend = new BackendDTO();
        backend.name = name;
        backend.state = library == null ? BackendDTO.State.UNAVAILABLE : BackendDTO.State.ACTIVE;
        backend.generation = library == null ? 0 : 1;
        backend.library = library;
        backend.reason = reason;
        return backend;
    }

    private static CandidateDTO candidate(String path) {
        CandidateDTO candidate = new CandidateDTO();
        candidate.path = path;
        candidate.declaration = "bundle acme";
        return candidate;
    }
}
