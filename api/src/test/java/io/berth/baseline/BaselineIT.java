package io.berth.baseline;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Type;
import io.berth.fixtures.Released;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Compares the API with the last release's by bnd's rules of semantic versioning.
 *
 * <p>bnd's Maven plugin cannot do this: it takes the release from a repository, and it also demands a new version of the
 * bundle, which all snapshots share.
 */
class BaselineIT {
    @Test
    void packageVersionsAdmitEveryChangeSinceTheRelease() throws Exception {
        Path release = Released.tree(Path.of(System.getProperty("berth.root")));
        StringBuilder problems = new StringBuilder();
        try (Processor reporter = new Processor();
                Jar released = new Jar(Released.api(release).toFile());
                Jar current = new Jar(Path.of(System.getProperty("berth.api")).toFile())) {
            Set<Baseline.Info> packages =
                    new Baseline(reporter, new DiffPluginImpl()).baseline(current, released, null);
            assertThat(packages).extracting(each -> each.packageName).contains("io.berth.api");
            for (Baseline.Info each : packages) {
                // bnd counts a removed package against the bundle's version alone.
                if (each.packageDiff.getDelta() == Delta.REMOVED) {
                    problems.append("%s was released, and is no longer exported\n".formatted(each.packageName));
                } else if (each.mismatch) {
                    problems.append("%s has version %s, but its changes since %s need %s:\n"
                            .formatted(each.packageName, each.newerVersion, each.olderVersion, each.suggestedVersion));
                    describe(each.packageDiff, "  ", problems);
                }
            }
        }

        assertThat(problems.isEmpty())
                .withFailMessage(
                        "The API has changed more than its package versions admit.\n%s"
                                + "Undo the change, or raise @Version in that package's package-info.java.",
                        problems)
                .isTrue();
    }

    private static void describe(Diff parent, String indent, StringBuilder into) {
        for (Diff change : parent.getChildren()) {
            Delta delta = change.getDelta();
            if (delta != Delta.UNCHANGED && delta != Delta.IGNORED && change.getType() != Type.VERSION) {
                into.append("%s%s %s %s\n".formatted(indent, delta, change.getType(), change.getName()));
                if (delta != Delta.ADDED && delta != Delta.REMOVED) {
                    describe(change, indent + "  ", into);
                }
            }
        }
    }
}
