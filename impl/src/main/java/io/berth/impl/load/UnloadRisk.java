package io.berth.impl.load;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.probe.Verdict;
import io.berth.impl.process.Hooks;
import io.berth.impl.process.Mappings;
import io.berth.impl.stage.Staged;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Decides {@code unload=auto}.
 *
 * <p>A generation is unmapped if every hook that the process now has into it is one that the probe saw its destructors
 * remove. OpenBLAS passes, because it joins the threads that it starts. Where a hook could exist that cannot be seen, it
 * stays mapped.
 */
final class UnloadRisk {
    /** Functions that keep a pointer somewhere that is not read here. */
    private static final Set<String> UNTRACEABLE = Set.of(
            "timer_create",
            "mq_notify",
            "aio_read",
            "aio_write",
            "lio_listio",
            "getaddrinfo_a",
            "clone",
            "on_exit",
            "fopencookie",
            "putenv",
            "_ZSt13set_terminatePFvvE",
            "_ZSt15set_new_handlerPFvvE");

    private static final Predicate<String> STARTS_CXX_THREAD =
            Pattern.compile("^_ZNSt6thread15_M_start_thread").asPredicate();
    private static final Predicate<String> OPENMP =
            Pattern.compile("^(GOMP_|__kmpc_)").asPredicate();

    /** What a library must import to have a hook of each kind, for where the process cannot be asked. */
    private static final Map<Hooks.Kind, Predicate<String>> MAKERS = Map.of(
            Hooks.Kind.THREAD, STARTS_CXX_THREAD.or(Set.of("pthread_create", "thrd_create")::contains),
            Hooks.Kind.KEY, Set.of("pthread_key_create", "__pthread_key_create", "tss_create")::contains,
            Hooks.Kind.SIGNAL, Set.of("sigaction", "signal", "__sysv_signal")::contains);

    private UnloadRisk() {}

    /** Returns why the copy must stay mapped. No call may be running in it. */
    static Optional<String> of(Staged staged, Verdict verdict) {
        Tree tree = staged.tree();
        if (tree.usesOpenMp() || tree.imported(OPENMP).isPresent()) {
            return Optional.of("it uses OpenMP, whose threads outlive its calls");
        }
        return liveHook(staged, verdict)
                .or(() -> verdict.unloads() ? Optional.empty() : Optional.of("its probe did not survive unloading it"))
                .or(() -> tree.libraries().stream()
                        .filter(library -> library.sharing() == Sharing.COMMON)
                        .map(Library::name)
                        .findFirst()
                        .map(name -> "it links to the shared " + name + ", which may still call it"))
                .or(() -> tree.imported(UNTRACEABLE::contains)
                        .map(name -> "it uses " + name + ", which may still refer to it"))
                .or(() -> printfHook(tree))
                .or(() -> RuntimeOpens.of(staged).map(file -> "it has opened " + file + ", which may still call it"));
    }

    /** libquadmath, which every Fortran library links to, is known to take its own back. */
    private static Optional<String> printfHook(Tree tree) {
        return tree.privateLibraries().stream()
                .filter(library -> library.elf().imports().contains("register_printf_specifier"))
                .filter(library -> !library.name().startsWith("libquadmath"))
                .findFirst()
                .map(library -> library.name() + " extends printf, which may still call it");
    }

    private static Optional<String> liveHook(Staged staged, Verdict verdict) {
        Mappings mappings = Mappings.read();
        for (Hooks.Kind kind : Hooks.Kind.values()) {
            Optional<Set<Hooks.Hook>> hooks = Hooks.read(kind);
            Optional<String> risk = hooks.isEmpty()
                    ? staged.tree()
                            .imported(MAKERS.getOrDefault(kind, symbol -> true))
                            .map(name -> "it uses " + name + ", and this system does not tell what came of that")
                    : unreleased(hooks.get(), staged, verdict, mappings);
            if (risk.isPresent()) {
                return risk;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> unreleased(
            Set<Hooks.Hook> hooks, Staged staged, Verdict verdict, Mappings mappings) {
        // A std::thread starts in the C++ runtime, whoever it belongs to.
        boolean cxxThread = hooks.stream()
                .filter(hook -> hook.kind() == Hooks.Kind.THREAD)
                .flatMap(hook -> mappings.at(hook.address()).stream())
                .anyMatch(region -> region.fileName().startsWith("libstdc++"));
        if (cxxThread && staged.tree().imported(STARTS_CXX_THREAD).isPresent()) {
            return Optional.of("it may have a thread: a std::thread is running");
        }
        return hooks.stream()
                .flatMap(hook -> hook.nameUnder(staged.directory(), mappings).stream())
                .filter(name -> !verdict.released().contains(name))
                .sorted()
                .findFirst()
                .map(name -> "it still has " + name);
    }
}
