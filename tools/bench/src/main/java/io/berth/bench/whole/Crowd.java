package io.berth.bench.whole;

import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.embedded.Berth;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Swaps a drop-in that reads a file beside itself, with so many other files in its directory. */
public final class Crowd implements Scenario {
    /** What {@code beside.c} exports. */
    public interface Beside {
        int version();
    }

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = Site.empty();
        Path library = site.dropIn("beside");
        Files.writeString(library.resolveSibling("version1.txt"), "1");
        Files.writeString(library.resolveSibling("version2.txt"), "2");
        for (int i = Integer.parseInt(arguments.get(0)); i > 0; i--) {
            Files.createFile(library.resolveSibling("other" + i + ".dat"));
        }
        site.install(Site.library("beside1"), library);
        try (Berth berth = site.builder().start()) {
            Beside beside = berth.backend("beside").bind(Beside.class);
            figures.put("swap", Start.swap(site, library, Site.library("beside2"), beside::version));
        }
    }
}
