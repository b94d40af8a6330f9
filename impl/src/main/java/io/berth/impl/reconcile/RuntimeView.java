package io.berth.impl.reconcile;

import io.berth.api.BackendException;
import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.RuntimeDTO;
import io.berth.api.dto.SearchDTO;
import io.berth.api.op.Tensors;
import io.berth.impl.declare.Sources;
import io.berth.impl.find.Directories;
import io.berth.impl.find.Finder;
import io.berth.impl.serve.Backend;
import io.berth.impl.serve.Client;
import io.berth.impl.support.Deadline;
import io.berth.impl.support.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The runtime as one bundle sees it. */
public final class RuntimeView implements BackendRuntime {
    private static final Duration SWAP_LIMIT = Duration.ofMinutes(5);

    private record Obtained(Backend backend, Client client) {}

    private final Reconciler reconciler;
    private final String holder;

    /** Guarded by this. */
    private final Map<String, Obtained> obtained = new HashMap<>();

    /** Guarded by this. */
    private boolean ended;

    public RuntimeView(Reconciler reconciler, String holder) {
        this.reconciler = reconciler;
        this.holder = holder;
    }

    /** Ends the providers that were obtained here. */
    public void end() {
        List<Obtained> ending;
        synchronized (this) {
            ended = true;
            ending = List.copyOf(obtained.values());
            obtained.clear();
        }
        ending.forEach(each -> each.client().end());
    }

    @Override
    public Optional<BackendProvider> lookup(String name) {
        Optional<BackendProvider> provider =
                reconciler.slot(name).map(slot -> slot.succession().backend()).map(this::clientOf);
        // Maps a lazy one.
        provider.ifPresent(found -> found.acquire().close());
        return provider;
    }

    private synchronized Client clientOf(Backend backend) {
        if (ended) {
            throw new BackendUnavailableException(holder + " has released the BackendRuntime service: get it again");
        }
        Obtained known = obtained.get(backend.name());
        if (known == null || !known.backend().equals(backend)) {
            known = new Obtained(backend, backend.newClient(holder));
            obtained.put(backend.name(), known);
        }
        return known.client();
    }

    @Override
    public BackendProvider await(String name, Duration timeout) throws InterruptedException {
        Deadline deadline = Deadline.in(timeout);
        while (true) {
            long passes = reconciler.pulse().passes();
            boolean last = deadline.hasPassed() || reconciler.pulse().isStopped();
            try {
                Optional<BackendProvider> provider = lookup(name);
                if (provider.isPresent()) {
                    return provider.get();
                }
            } catch (BackendUnavailableException e) {
                // Another candidate may yet serve.
                if (last) {
                    throw e;
                }
            }
            if (last) {
                throw unavailable(name, " is not active after " + Text.of(timeout) + ": ");
            }
            reconciler.pulse().awaitPassAfter(passes, deadline);
        }
    }

    @Override
    public boolean awaitSettled(Duration timeout) throws InterruptedException {
        reconciler.sources().look();
        return reconciler.pulse().awaitFreshPass(Set::isEmpty, timeout);
    }

    @Override
    public boolean awaitSettled(String name, Duration timeout) throws InterruptedException {
        reconciler.sources().look();
        return reconciler
                .pulse()
                .awaitFreshPass(
                        unsettled -> !unsettled.contains(name) && !unsettled.contains(Sources.ANY_NAME), timeout);
    }

    @Override
    public void reload(String name) {
        reconciler.sources().retry(name);
        declared(name).requestReload();
        reconciler.pulse().wake();
    }

    @Override
    public void rollback(String name) throws InterruptedException {
        await(declared(name).requestRollback(), name);
    }

    @Override
    public void renew(String name) throws InterruptedException {
        Served active = declared(name).succession().active();
        if (active == null) {
            throw unavailable(name, ": ");
        }
        await(declared(active.origin().name()).requestRenewal(), name);
        awaitSettled(name, SWAP_LIMIT);
    }

    private static void await(Future<?> done, String name) throws InterruptedException {
        try {
            done.get(SWAP_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new BackendException(
                    String.valueOf(e.getCause() instanceof BackendException known ? known.getMessage() : e.getCause()),
                    e.getCause());
        } catch (TimeoutException e) {
            throw new BackendException(name + " has not swapped after " + Text.of(SWAP_LIMIT), e);
        }
    }

    private Slot declared(String name) {
        return reconciler.slot(name).orElseThrow(() -> unavailable(name, ": "));
    }

    private BackendUnavailableException unavailable(String name, String link) {
        BackendDTO status = status(name);
        String hint = status.suggestions.isEmpty() ? "" : "; " + status.suggestions.get(0);
        return new BackendUnavailableException(Text.oneLine("backend " + name + link + status.reason + hint));
    }

    @Override
    public SearchDTO find(List<String> libraries, List<Path> directories) {
        for (String library : libraries) {
            if (library.isBlank() || library.indexOf('\0') >= 0) {
                throw new IllegalArgumentException("'" + Text.oneLine(library) + "' is no library name");
            }
        }
        Set<Path> searched = new LinkedHashSet<>();
        // As homes, the prefixes have their drop-in directories searched too.
        List<Path> homes = Stream.concat(directories.stream(), reconciler.settings().prefixes().stream())
                .map(directory -> directory.toAbsolutePath().normalize())
                .toList();
        SearchDTO dto = new SearchDTO();
        new Finder(reconciler.host(), reconciler.settings(), new Directories())
                .find(libraries.stream().map(String::strip).toList(), homes, searched::add)
                .forEach(match -> dto.matches.add(match.toString()));
        searched.forEach(directory -> dto.searched.add(directory.toString()));
        return dto;
    }

    @Override
    public List<Path> require(List<String> libraries, List<Path> directories) {
        SearchDTO search = find(libraries, directories);
        if (search.matches.isEmpty()) {
            throw new BackendUnavailableException(Text.oneLine(
                    "no library " + String.join(" or ", libraries) + " is in any of: " + Text.join(search.searched)));
        }
        return search.matches.stream().map(Path::of).toList();
    }

    @Override
    public Tensors tensors() {
        return reconciler.tensors();
    }

    @Override
    public RuntimeDTO status() {
        Report report = new Report(reconciler.settings());
        RuntimeDTO dto = summary();
        reconciler.slots().forEach(slot -> dto.backends.add(report.of(slot)));
        return dto;
    }

    @Override
    public RuntimeDTO summary() {
        RuntimeDTO dto = new RuntimeDTO();
        reconciler.settings().prefixes().forEach(prefix -> dto.prefixes.add(prefix.toString()));
        dto.sources.addAll(reconciler.sources().describe());
        dto.rejectedSettings = reconciler.rejectedSettings().map(Text::oneLine).orElse(null);
        reconciler.problems().forEach(problem -> dto.problems.add(Text.oneLine(problem)));
        return dto;
    }

    @Override
    public BackendDTO status(String name) {
        Report report = new Report(reconciler.settings());
        return reconciler
                .slot(name)
                .map(report::of)
                .orElseGet(() -> report.ofUndeclared(
                        name,
                        reconciler.slots().stream().map(Slot::name).toList(),
                        reconciler.sources().prefixesOfSettings()));
    }
}
