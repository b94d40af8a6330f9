package io.berth.impl.osgi;

import io.berth.impl.declare.CarriedFiles;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.osgi.framework.Bundle;
import org.osgi.framework.startlevel.BundleStartLevel;

/** What Berth asks of other bundles. */
final class Bundles {
    private Bundles() {}

    /** Leaves the version out, so that the name is the same after an update. */
    static String nameOf(Bundle bundle) {
        return "bundle " + Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getBundleId());
    }

    /** Tells whether it is stopping for an update or a refresh. A deliberate stop clears the setting first. */
    static boolean isExpectedBack(Bundle bundle) {
        BundleStartLevel level = bundle.getState() == Bundle.STOPPING ? bundle.adapt(BundleStartLevel.class) : null;
        return level != null && level.isPersistentlyStarted();
    }

    /** Includes what its fragments carry. */
    static CarriedFiles carriedBy(Bundle bundle) {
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
