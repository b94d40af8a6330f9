package io.berth.clients.bundle;

import io.berth.api.BackendException;
import io.berth.api.MissingSymbolException;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.ClientRuntime;
import io.berth.api.client.PrivateCopy;
import io.berth.clients.jni.Stub;
import io.berth.clients.probe.OnLoadProbe;
import io.berth.clients.probe.Verdict;
import io.berth.clients.weave.ClassSummary;
import io.berth.clients.weave.NativeMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Tells whether a build suits a client.
 *
 * <p>It must have each function that the client declares, if a build that is known to go with the client has it: the active
 * one, or the client's own. A client may declare more, for another library or for none; zstd-jni has three such methods.
 */
public final class Vetting {
    private static final int MAX_NAMED = 3;

    /**
     * What a build has.
     *
     * @param onLoad it registers nothing if the build has no {@code JNI_OnLoad}
     */
    private record Offer(Predicate<String> exports, Verdict onLoad) {
        static Offer of(LibraryFile file, Verdict onLoad) {
            Set<String> functions = file.functions();
            return new Offer(functions.isEmpty() ? file::exports : functions::contains, onLoad);
        }

        boolean has(NativeMethod method) {
            return method.symbols().stream().anyMatch(exports)
                    || (onLoad instanceof Verdict.Passed passed
                            && passed.registered().contains(method));
        }

        boolean lacks(NativeMethod method) {
            return !has(method) && onLoad instanceof Verdict.Passed;
        }
    }

    private final Workspace workspace;

    /** By content. Only passes are kept: the runtime remembers a refusal, and forgets it on a reload. */
    private final Map<ClientBundle, Map<String, Verdict>> passes = Collections.synchronizedMap(new WeakHashMap<>());

    public Vetting(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Throws {@link BackendException} with the cause if it does not suit. */
    public void require(
            ClientBundle client,
            String backend,
            PrivateCopy candidate,
            Optional<PrivateCopy> active,
            ClientRuntime runtime)
            throws InterruptedException {
        String name = client.bundle().getSymbolicName();
        Offer offer = Offer.of(candidate.file(), onLoadOf(candidate, client));
        if (offer.onLoad() instanceof Verdict.Failed failed) {
            throw new BackendException(failed.cause() + ", with the classes of " + name);
        }
        List<Offer> references = new ArrayList<>();
        if (active.isPresent()) {
            references.add(Offer.of(active.get().file(), onLoadOf(active.get(), client)));
        }
        for (Path own : client.carried()) {
            LibraryRequest request = new LibraryRequest(own.toString(), runtime.inspect(own));
            request.file()
                    .filter(file -> request.means(candidate.file())
                            || LibraryRequest.baseOf(own.toString()).equals(backend))
                    .ifPresent(file -> references.add(Offer.of(file, new Verdict.Unknown())));
        }
        references.add(new Offer(client.expectedOf(backend)::contains, new Verdict.Unknown()));

        Set<String> missing = new TreeSet<>();
        client.nativeMethods().stream()
                .filter(method -> offer.lacks(method) && references.stream().anyMatch(each -> each.has(method)))
                .forEach(method -> missing.add(method.toString()));
        // JNA maps a method, native or of an interface, to the function of the same name.
        boolean usesJna = client.classes().stream().anyMatch(ClassSummary::usesJna);
        Stream.of(
                        client.nativeMethods().stream()
                                .filter(method -> usesJna)
                                .map(NativeMethod::name),
                        client.classes().stream().flatMap(each -> each.jnaFunctions().stream()),
                        client.expectedOf(backend).stream().filter(symbol -> !symbol.startsWith("Java_")))
                .flatMap(names -> names)
                .filter(function -> !offer.exports().test(function)
                        && references.stream().anyMatch(each -> each.exports().test(function)))
                .forEach(missing::add);
        if (!missing.isEmpty()) {
            throw new MissingSymbolException("lacks "
                    + String.join(", ", missing.stream().limit(MAX_NAMED).toList())
                    + (missing.size() > MAX_NAMED ? " and " + (missing.size() - MAX_NAMED) + " more" : "")
                    + ", which " + name + " declares");
        }
    }

    private Verdict onLoadOf(PrivateCopy copy, ClientBundle client) throws InterruptedException {
        if (!copy.file().exports("JNI_OnLoad")) {
            return new Verdict.Passed(Set.of());
        }
        Map<String, Verdict> known = passes.computeIfAbsent(client, unused -> new ConcurrentHashMap<>());
        Verdict verdict = known.get(copy.content());
        if (verdict == null) {
            verdict = probe(copy, client);
            if (verdict instanceof Verdict.Passed) {
                known.put(copy.content(), verdict);
            }
        }
        return verdict;
    }

    /** JNA never runs {@code JNI_OnLoad}, so that need not work with the classes of a client that uses only JNA. */
    private Verdict probe(PrivateCopy copy, ClientBundle client) throws InterruptedException {
        BundleWiring wiring = client.wiring().orElse(null);
        ClassLoader loader = wiring == null ? null : wiring.getClassLoader();
        if (wiring == null
                || loader == null
                || client.classes().stream().noneMatch(ClassSummary::usesJni)
                || !Stub.isLoaded()) {
            return new Verdict.Unknown();
        }
        try {
            Path directory = workspace.newDirectory("probe-");
            try {
                Verdict verdict = new OnLoadProbe(loader, ClientBundle.classFilesOf(wiring), directory).run(copy);
                return wiring.isCurrent() ? verdict : new Verdict.Unknown();
            } finally {
                Workspace.delete(directory);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException notTheLibrarysFault) {
            return new Verdict.Unknown();
        }
    }
}
