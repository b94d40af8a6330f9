package io.berth.impl.load;

import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.Hooks;
import io.berth.impl.os.Mappings;
import io.berth.impl.probe.Verdict;
import io.berth.impl.stage.Modules;
import io.berth.impl.stage.Staged;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Decides {@code unload=auto}.
 *
 * <p>A generation is unmapped if every hook that the process now has into it is one that the probe saw its destructors
 * remove. OpenBLAS passes, because it joins the threads that it starts. Where a hook could exist that cannot be seen, it
 * stays mapped.
 *
 * @param own where the generation's copies were mapped
 * @param openedNothing whether it is known never to have called {@code dlopen}
 */
record UnloadRisk(Staged staged, Mappings own, Verdict verdict, boolean openedNothing) {
    /**
     * Functions that keep a pointer where it cannot be read. A signal handler is such a one: whoever replaces it may keep
     * it to chain to, and a destructor may put back one that is older still.
     */
    private static final Set<String> UNTRACEABLE = Set.of(
            "sigaction",
            "signal",
            "__sysv_signal",
            "bsd_signal",
            "sigset",
            "sigaltstack",
            "timer_create",
            "mq_notify",
            "aio_read",
            "aio_write",
            "lio_listio",
            "getaddrinfo_a",
            "clone",
            "on_exit",
            "fopencookie",
            "setbuf",
            "setbuffer",
            "setvbuf",
            "openlog",
            "putenv",
            "initstate",
            "setstate",
            "register_printf_specifier",
            "_ZSt13set_terminatePFvvE",
            "_ZSt15set_new_handlerPFvvE",
            // Windows
            "AddVectoredExceptionHandler",
            "AddVectoredContinueHandler",
            "SetConsoleCtrlHandler",
            "CreateTimerQueueTimer",
            "CreateThreadpoolTimer",
            "CreateThreadpoolWait",
            "CreateThreadpoolIo",
            "RegisterWaitForSingleObject",
            "QueueUserAPC",
            "CreateFiber",
            "?set_terminate@@YAP6AXXZP6AXXZ@Z");

    private static final Set<String> REACHES_ANY_FUNCTION = Set.of("dlsym", "dlvsym", "GetProcAddress");

    /** Every Fortran library links to these. One sets handlers only in a main program; the other takes its hooks back. */
    private static final Pattern FORTRAN_RUNTIME = Pattern.compile("lib(gfortran|quadmath)[.-].*");

    private static final Predicate<String> STARTS_CXX_THREAD =
            Pattern.compile("^_ZNSt6thread15_M_start_thread").asPredicate();
    private static final Predicate<String> OPENMP =
            Pattern.compile("^(GOMP_|__kmpc_|_vcomp_)").asPredicate();

    static final Predicate<String> MAKES_KEY =
            Set.of("pthread_key_create", "__pthread_key_create", "tss_create", "FlsAlloc")::contains;

    /** What a library must import to have a hook of each kind, for where the process cannot be asked. */
    private static final Map<Hooks.Kind, Predicate<String>> MAKERS = Map.of(
            Hooks.Kind.THREAD,
            STARTS_CXX_THREAD.or(Set.of(
                    "pthread_create",
                    "thrd_create",
                    "CreateThread",
                    "_beginthread",
                    "_beginthreadex",
                    "CreateThreadpoolWork",
                    "TrySubmitThreadpoolCallback",
                    "QueueUserWorkItem")::contains),
            Hooks.Kind.KEY,
            MAKES_KEY);

    /** Returns why the copy must stay mapped. No call may be running in it. */
    Optional<String> reason() {
        Tree tree = staged.tree();
        if (tree.openMpRuntimes().findAny().isPresent() || tree.imported(OPENMP).isPresent()) {
            return Optional.of("it uses OpenMP, whose threads outlive its calls");
        }
        return liveHook(Hooks.Kind.THREAD)
                .or(() -> liveHook(Hooks.Kind.KEY))
                .or(() -> verdict.unloads() ? Optional.empty() : Optional.of("its probe did not survive unloading it"))
                .or(this::sharedLibrary)
                .or(this::untraceable)
                .or(() -> staged.modules()
                        .flatMap(Modules::firstOpened)
                        .map(module -> "it has opened " + module + ", which may still call it"))
                .or(() -> RuntimeOpens.anywhere(staged).stream()
                        .filter(file -> !openedNothing)
                        .findFirst()
                        .map(file -> "it may have opened " + file + ", which may still call it"));
    }

    /**
     * Tells which callbacks the copy may have handed to code that outlives it. Such a hook leads to Java and not into the
     * copy, so it does not keep the copy mapped. A callback that is kept holds Berth's class loader, so hooks that can be
     * read are not guessed at.
     */
    LongPredicate callbacksPassedOn() {
        Tree tree = staged.tree();
        if (!tree.root().isPrivate()
                || sharedLibrary().or(this::untraceable).isPresent()
                || tree.imported(REACHES_ANY_FUNCTION::contains).isPresent()) {
            return address -> true;
        }
        Set<Long> hooked = new HashSet<>();
        for (Map.Entry<Hooks.Kind, Predicate<String>> makers : MAKERS.entrySet()) {
            if (tree.imported(makers.getValue()).isPresent()) {
                Optional<Set<Hooks.Hook>> hooks = Hooks.read(makers.getKey());
                if (hooks.isEmpty()) {
                    return address -> true;
                }
                hooks.get().forEach(hook -> hooked.add(hook.address()));
            }
        }
        return hooked::contains;
    }

    boolean hasThread() {
        return liveHook(Hooks.Kind.THREAD).isPresent();
    }

    private Optional<String> sharedLibrary() {
        return staged.tree().libraries().stream()
                .filter(library -> library.sharing() == Sharing.COMMON || library.sharing() == Sharing.PARENT)
                .map(Library::name)
                .findFirst()
                .map(name -> "it links to the shared " + name + ", which may still call it");
    }

    private Optional<String> untraceable() {
        return staged.tree().privateLibraries().stream()
                .filter(library -> !FORTRAN_RUNTIME.matcher(library.name()).matches())
                .flatMap(library -> library.binary().imports().stream())
                .filter(UNTRACEABLE::contains)
                .sorted()
                .findFirst()
                .map(name -> "it uses " + name + ", which may have left a pointer to it");
    }

    private Optional<String> liveHook(Hooks.Kind kind) {
        Optional<Set<Hooks.Hook>> hooks = Hooks.read(kind);
        if (hooks.isEmpty()) {
            return staged.tree()
                    .imported(MAKERS.getOrDefault(kind, symbol -> true))
                    .map(name -> "it uses " + name + ", and this system does not tell what came of that");
        }
        if (kind == Hooks.Kind.THREAD
                && staged.tree().imported(STARTS_CXX_THREAD).isPresent()
                && hasCxxThread(hooks.get())) {
            return Optional.of("it may have a thread: a std::thread is running");
        }
        return hooks.get().stream()
                .flatMap(hook -> hook.nameIn(own).stream())
                .filter(name -> !verdict.released().contains(name))
                .sorted()
                .findFirst()
                .map(name -> "it still has " + name);
    }

    /** A std::thread starts in the C++ runtime, whoever it belongs to. */
    private static boolean hasCxxThread(Set<Hooks.Hook> threads) {
        Mappings all = Mappings.read();
        return threads.stream()
                .flatMap(hook -> all.at(hook.address()).stream())
                .anyMatch(region -> region.fileName().startsWith("libstdc++"));
    }
}
