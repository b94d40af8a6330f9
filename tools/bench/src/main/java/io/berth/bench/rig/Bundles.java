package io.berth.bench.rig;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes bundles of this program's own classes. */
public final class Bundles {
    private Bundles() {}

    public static byte[] of(String name, Map<String, String> headers, List<Class<?>> classes, Map<String, byte[]> files)
            throws IOException {
        Manifest manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.putValue("Bundle-ManifestVersion", "2");
        main.putValue("Bundle-SymbolicName", name);
        headers.forEach(main::putValue);
        Map<String, byte[]> entries = new HashMap<>(files);
        for (Class<?> type : classes) {
            String path = type.getName().replace('.', '/') + ".class";
            entries.put(path, resource(path));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }

    public static byte[] resource(String path) throws IOException {
        try (InputStream in = Objects.requireNonNull(Bundles.class.getResourceAsStream("/" + path), path)) {
            return in.readAllBytes();
        }
    }
}
