package io.berth.impl.inspect;

import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Optional;

/** Recognises a library that was built for another C library. Installing what it needs would not help. */
final class OtherCLibraries {
    private OtherCLibraries() {}

    /** Takes a tree that could not be completed. */
    static Optional<Refusal> explain(Tree tree) {
        for (Library needer : tree.privateLibraries()) {
            for (String name : needer.binary().needed()) {
                Optional<String> other = tree.missing().containsKey(name) ? titleOf(name) : Optional.empty();
                if (other.isPresent()) {
                    return Optional.of(
                            Step.INSPECT.unloadable(
                                    "is built for another C library, " + other.get() + ": it needs " + name
                                            + TreeBuilder.through(needer),
                                    name.equals(LoaderPath.C_LIBRARY)
                                            ? "run Berth on a system that has glibc"
                                            : "install its build for glibc, which is often marked gnu or manylinux, or build it here"));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> titleOf(String name) {
        if (name.startsWith("libc.musl-") || name.startsWith("ld-musl-")) {
            return Optional.of("musl");
        }
        return switch (name) {
            case "libc.so" -> Optional.of("musl or Android's");
            case "libc.so.0" -> Optional.of("uClibc");
            case "libc.so.7" -> Optional.of("FreeBSD's");
            case LoaderPath.C_LIBRARY -> Optional.of("glibc");
            default -> Optional.empty();
        };
    }
}
