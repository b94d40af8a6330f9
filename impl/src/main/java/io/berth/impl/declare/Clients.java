package io.berth.impl.declare;

import io.berth.api.client.ClientLinker;
import io.berth.impl.os.LibraryName;
import io.berth.impl.support.Log;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The bundles that declarations list in the key {@code clients}, and the linker that serves them. */
public final class Clients {
    /** What all the declarations of one name say together. */
    public record Listed(List<String> bundles, boolean stateless) {
        static final Listed NONE = new Listed(List.of(), false);
    }

    private final CopyOnWriteArrayList<ClientLinker> linkers = new CopyOnWriteArrayList<>();
    private final AtomicLong changes = new AtomicLong();
    private final Runnable changed;
    private final Log log;

    /** The linker's latest answers, which stand while it is away. Only the scanner's thread uses this. */
    private final Map<String, List<Path>> carried = new HashMap<>();

    /** As of the latest scan. It has only the backends that have clients. */
    private volatile Map<String, Listed> byBackend = Map.of();

    public Clients(Runnable changed, Log log) {
        this.changed = changed;
        this.log = log;
    }

    /** Adds a linker, or notes that its answers may have changed. */
    public void put(ClientLinker linker) {
        linkers.addIfAbsent(linker);
        changes.incrementAndGet();
        changed.run();
    }

    public void remove(ClientLinker linker) {
        linkers.remove(linker);
        changed.run();
    }

    public Optional<ClientLinker> linker() {
        return linkers.stream().findFirst();
    }

    /** Returns a test of whether the linker may judge a declaration's candidates differently than it does now. */
    public BooleanSupplier changedSinceNow(Declaration declaration) {
        long now = changes.get();
        return declaration.get(Declaration.CLIENTS).isEmpty() ? () -> false : () -> changes.get() != now;
    }

    public Listed of(String backend) {
        return byBackend.getOrDefault(backend, Listed.NONE);
    }

    public List<String> backendsOf(String client) {
        return byBackend.entrySet().stream()
                .filter(each -> each.getValue().bundles().contains(client))
                .map(Map.Entry::getKey)
                .toList();
    }

    /**
     * Gives each declaration all the clients of its name, since they get whichever candidate serves. What the clients carry
     * goes after all other declarations.
     */
    void addTo(Declarations all) {
        Map<String, Listed> found = new TreeMap<>();
        all.byName().replaceAll((name, declarations) -> {
            List<Declaration> listing = declarations.stream()
                    .flatMap(each -> Stream.ofNullable(each.declaration()))
                    .filter(each -> !each.get(Declaration.CLIENTS).isEmpty())
                    .toList();
            if (listing.isEmpty()) {
                return declarations;
            }
            Listed listed = new Listed(
                    listing.stream()
                            .flatMap(each -> each.get(Declaration.CLIENTS).stream())
                            .distinct()
                            .toList(),
                    listing.stream().allMatch(each -> each.get(Declaration.STATELESS)));
            found.put(name, listed);
            List<Declared> extended = new ArrayList<>();
            declarations.forEach(each -> extended.add(each.listing(listed)));
            Declaration first = listing.get(0).withClients(listed.bundles(), listed.stateless());
            listed.bundles().forEach(client -> extended.addAll(carriedBy(client, first)));
            return extended;
        });
        byBackend = found;
    }

    private List<Declared> carriedBy(String client, Declaration declaration) {
        List<Path> files;
        try {
            linker().ifPresent(linker -> carried.put(client, linker.carriedBy(client)));
            files = carried.getOrDefault(client, List.of());
        } catch (RuntimeException | LinkageError e) {
            log.failed("asking what " + client + " carries", e);
            return List.of();
        }
        return files.stream()
                .filter(file -> isNamedBy(declaration, file))
                .map(file -> {
                    List<Path> home = List.of(file.resolveSibling(""));
                    Declaration own = declaration.withLibraries(List.of("./" + file.getFileName()));
                    return new Declared(declaration.name(), "bundle " + client, own, null, home, null, home, null);
                })
                .toList();
    }

    /** A bundle may have its release in the file's name, as in {@code libzstd-jni-1.5.7-6.so}. */
    private static boolean isNamedBy(Declaration declaration, Path file) {
        String base = baseOf(String.valueOf(file.getFileName()));
        return Stream.concat(Stream.of(declaration.name()), declaration.libraries().stream())
                .map(library -> baseOf(library.substring(library.lastIndexOf('/') + 1)))
                .anyMatch(wanted -> base.startsWith(wanted)
                        && base.substring(wanted.length()).matches("|[-_.]v?\\d.*"));
    }

    private static String baseOf(String library) {
        return LibraryName.parse(library).map(LibraryName::base).orElse(library);
    }
}
