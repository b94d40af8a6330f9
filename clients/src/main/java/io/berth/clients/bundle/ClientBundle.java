package io.berth.clients.bundle;

import io.berth.clients.weave.ClassSummary;
import io.berth.clients.weave.NativeMethod;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.namespace.HostNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/** One release of a client, with its fragments. It holds no class loader, and so lasts through refreshes. */
public final class ClientBundle {
    private final Bundle bundle;
    private final List<Bundle> parts;
    private final List<Long> stamp;
    private final Workspace workspace;
    private final Map<String, Object> machine;
    private final Map<String, Set<String>> expected = new ConcurrentHashMap<>();

    private volatile @Nullable List<ClassSummary> classes;

    /** Guarded by this. */
    private @Nullable List<Path> carried;

    ClientBundle(BundleWiring wiring, Workspace workspace, Map<String, Object> machine) {
        bundle = wiring.getBundle();
        parts = partsOf(wiring);
        stamp = stampOf(wiring);
        this.workspace = workspace;
        this.machine = machine;
    }

    private static List<Bundle> partsOf(BundleWiring wiring) {
        List<BundleWire> fragments =
                Objects.requireNonNullElse(wiring.getProvidedWires(HostNamespace.HOST_NAMESPACE), List.of());
        return Stream.concat(
                        Stream.of(wiring.getBundle()),
                        fragments.stream().map(wire -> wire.getRequirer().getBundle()))
                .toList();
    }

    /** Returns what changes when the bundle or a fragment of it is updated. */
    static List<Long> stampOf(BundleWiring wiring) {
        return partsOf(wiring).stream()
                .flatMap(part -> Stream.of(part.getBundleId(), part.getLastModified()))
                .toList();
    }

    List<Long> stamp() {
        return stamp;
    }

    public Bundle bundle() {
        return bundle;
    }

    /** Returns nothing while it is being refreshed or updated. */
    Optional<BundleWiring> wiring() {
        return Optional.ofNullable(bundle.adapt(BundleWiring.class))
                .filter(wiring -> stampOf(wiring).equals(stamp));
    }

    static List<String> classFilesOf(BundleWiring wiring) {
        int options = BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE;
        return Stream.ofNullable(wiring.listResources("/", "*.class", options))
                .flatMap(resources -> resources.stream())
                .filter(resource -> !resource.startsWith("META-INF/") && !resource.equals("module-info.class"))
                .toList();
    }

    /** Returns its classes that have to do with native code. There are none while it cannot be read. */
    public List<ClassSummary> classes() {
        List<ClassSummary> known = classes;
        if (known != null) {
            return known;
        }
        BundleWiring wiring = wiring().orElse(null);
        ClassLoader loader = wiring == null ? null : wiring.getClassLoader();
        if (wiring == null || loader == null) {
            return List.of();
        }
        List<ClassSummary> found = classFilesOf(wiring).stream()
                .flatMap(resource -> read(loader, resource).stream())
                .filter(ClassSummary::isOfInterest)
                .toList();
        if (wiring.isCurrent()) {
            classes = found;
        }
        return found;
    }

    private static Optional<ClassSummary> read(ClassLoader loader, String resource) {
        try (InputStream in = loader.getResourceAsStream(resource)) {
            return in == null ? Optional.empty() : Optional.of(ClassSummary.of(in.readAllBytes()));
        } catch (IOException | RuntimeException unreadable) {
            // The JVM could not define it either.
            return Optional.empty();
        }
    }

    public List<NativeMethod> nativeMethods() {
        return classes().stream().flatMap(each -> each.nativeMethods().stream()).toList();
    }

    /** Returns the symbols of a backend that it has been seen to need, beyond what its class files tell. Callers add to them. */
    public Set<String> expectedOf(String backend) {
        return expected.computeIfAbsent(backend, unused -> ConcurrentHashMap.newKeySet());
    }

    /** Returns the files of its {@code Bundle-NativeCode} for this machine, unpacked side by side. */
    public synchronized List<Path> carried() {
        if (carried == null || !carried.stream().allMatch(Files::exists)) {
            try {
                carried = unpack();
            } catch (IOException | IllegalStateException e) {
                carried = List.of();
                System.getLogger("io.berth")
                        .log(
                                Level.WARNING,
                                "the Bundle-NativeCode of " + bundle.getSymbolicName() + " cannot be unpacked into "
                                        + workspace.root() + ", so it is no fallback: " + e
                                        + "; make room there, and restart io.berth.clients");
            }
        }
        return carried;
    }

    private List<Path> unpack() throws IOException {
        List<Path> files = new ArrayList<>();
        Path directory = null;
        for (Bundle part : parts) {
            String header = Objects.requireNonNullElse(part.getHeaders("").get(Constants.BUNDLE_NATIVECODE), "");
            for (String path : NativeCodeHeader.paths(header, machine)) {
                URL entry = parts.stream()
                        .map(each -> each.getEntry(path))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
                if (entry != null) {
                    directory = directory == null ? workspace.newDirectory(bundle.getSymbolicName() + "-") : directory;
                    files.add(copy(entry, directory.resolve(path.replaceFirst(".*[/\\\\]", ""))));
                }
            }
        }
        return List.copyOf(files);
    }

    /** Berth trusts no file that others may write to, whatever the umask is. */
    private static Path copy(URL entry, Path file) throws IOException {
        Path draft = Files.createTempFile(file.resolveSibling(""), "draft", "");
        try (InputStream in = entry.openStream();
                var out = Files.newOutputStream(draft)) {
            in.transferTo(out);
        }
        return Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
    }

    synchronized void discard() {
        Stream.ofNullable(carried)
                .flatMap(files -> files.stream().limit(1))
                .forEach(file -> Workspace.delete(file.resolveSibling("")));
        carried = List.of();
    }
}
