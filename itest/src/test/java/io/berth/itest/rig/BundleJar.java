package io.berth.itest.rig;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.EmbeddedResource;
import aQute.bnd.osgi.Jar;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.framework.Constants;

/** A bundle that bnd builds as it would a user's, annotations and all. It exports nothing. */
public final class BundleJar {
    private static final List<String> CLASS_PATH =
            List.of("berth-api", "org.osgi.service.component.annotations", "osgi.annotation");

    private final String name;
    private final Map<String, byte[]> files = new HashMap<>();
    private final Map<String, String> headers = new HashMap<>();
    private byte[] built;

    public BundleJar(String name) {
        this.name = name;
    }

    /** Returns a bundle of one class and those nested in it, named after the class. */
    public static BundleJar of(Class<?> type) throws IOException {
        BundleJar jar = new BundleJar(type.getSimpleName());
        for (Class<?> member : type.getNestMembers()) {
            String path = member.getName().replace('.', '/') + ".class";
            jar.file(path, Path.of(System.getProperty("itest.classes"), path));
        }
        return jar;
    }

    public BundleJar file(String path, Path content) throws IOException {
        files.put(path, Files.readAllBytes(content));
        built = null;
        return this;
    }

    public BundleJar header(String header, String value) {
        headers.put(header, value);
        built = null;
        return this;
    }

    /** Two versions can be installed at once. */
    String location() {
        return name + headers.getOrDefault(Constants.BUNDLE_VERSION, "");
    }

    public InputStream open() throws Exception {
        if (built == null) {
            built = build();
        }
        return new ByteArrayInputStream(built);
    }

    private byte[] build() throws Exception {
        try (Builder builder = new Builder()) {
            Jar content = new Jar(name);
            files.forEach((path, bytes) -> content.putResource(path, new EmbeddedResource(bytes, 0)));
            builder.setJar(content);
            builder.setBundleSymbolicName(name);
            headers.forEach(builder::setProperty);
            for (String artifact : CLASS_PATH) {
                builder.addClasspath(Provisioning.jarOf(artifact).toFile());
            }
            content.setManifest(builder.calcManifest());
            assertThat(builder.getErrors()).as("bnd's errors").isEmpty();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            content.write(out);
            return out.toByteArray();
        }
    }
}
