package io.berth.impl.osgi;

import io.berth.impl.declare.CarriedFiles;
import io.berth.impl.declare.Declarer;
import io.berth.impl.declare.Registry;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.osgi.framework.Bundle;

/** What Berth asks of other bundles. */
final class Bundles {
    private Bundles() {}

    /** Leaves the version out, so that the name is the same after an update. */
    static String nameOf(Bundle bundle) {
        return "bundle " + Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getBundleId());
    }

    static Registry.Source sourceOf(Bundle bundle, String origin, int ranking) {
        return new Registry.Source(
                origin, ranking, new Declarer(bundle.getBundleId(), bundle.getVersion()), carriedBy(bundle));
    }

    /** Includes what its fragments carry. */
    private static CarriedFiles carriedBy(Bundle bundle) {
        Map<String, URL> files = new HashMap<>();
        Enumeration<URL> entries = bundle.findEntries("/", "*", true);
        for (URL entry : Collections.list(entries != null ? entries : Collections.<URL>emptyEnumeration())) {
            // A '#' or '?' in a name is taken for a part of the URL.
            String path = entry.getFile() + (entry.getRef() == null ? "" : "#" + entry.getRef());
            if (!path.endsWith("/")) {
                files.putIfAbsent(path.replaceFirst("^/+", ""), entry);
            }
        }
        return new CarriedFiles(files);
    }
}
