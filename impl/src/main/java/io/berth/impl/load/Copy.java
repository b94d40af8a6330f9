package io.berth.impl.load;

import io.berth.impl.inspect.Tree;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A private copy, and its right to be loaded in one process.
 *
 * <p>Some libraries can be loaded only once: a second TensorFlow aborts, and a second definition of an op poisons the
 * first. A process has a register of those, made of plain strings so that the container's outlives this bundle. The same
 * content is then opened by its earlier path, which the loader knows by name even after the file has gone.
 */
public record Copy(String backend, Staged staged, List<Claim> claims, Map<Object, Object> register) {
    public static final String LOADS_ONCE = "a process can load it only once";

    private static final String KEY = "io.berth.once.";

    /** Returns the family of a library that is known to load only once, whether or not an adapter says so. */
    public static Optional<String> knownFamily(Tree tree) {
        return tree.privateLibraries().stream()
                .filter(library -> library.name().startsWith("libtensorflow_framework."))
                .map(library -> "tensorflow")
                .findAny();
    }

    /** Something that only one content can have in a process: a family of libraries, or one of that family's ops. */
    public record Claim(String family, Optional<String> op) {
        @Override
        public String toString() {
            return family + op.map(name -> "/" + name).orElse("");
        }
    }

    /** A claim that the process has granted to other content. */
    public record Conflict(Claim claim, String backend) {
        public Refusal refusal() {
            return Step.SWAP
                    .held(
                            "waits for a restart or for isolation=process: "
                                    + claim.op()
                                            .map(
                                                    op -> "the op " + op
                                                            + " can be registered only once, and this one has it from the op library")
                                            .orElse("a process can load " + claim
                                                    + " only once, and this one has it from the library")
                                    + " loaded as " + backend,
                            "restart the JVM, or declare " + (claim.op().isEmpty() ? "it" : "its parent")
                                    + " with isolation = process")
                    .curableByAProcess(LOADS_ONCE);
        }
    }

    public boolean loadsOnce() {
        return !claims.isEmpty();
    }

    public Optional<Conflict> conflict() {
        for (Claim claim : claims) {
            String[] holder = holderOf(claim);
            if (holder != null && !holder[0].equals(staged.content())) {
                return Optional.of(new Conflict(claim, holder[1]));
            }
        }
        return Optional.empty();
    }

    /** Returns the copy to open, which is an earlier one if the process has this content already. */
    public Staged claim() throws Refusal {
        if (claims.isEmpty()) {
            return staged;
        }
        synchronized (register) {
            Optional<Conflict> conflict = conflict();
            if (conflict.isPresent()) {
                throw conflict.get().refusal();
            }
            String[] holder = holderOf(claims.get(0));
            if (holder != null) {
                return staged.at(Path.of(holder[2]));
            }
            claims.forEach(claim -> register.put(KEY + claim, entry()));
            return staged;
        }
    }

    /** Takes back the claims of a copy that could not be mapped. */
    void disclaim() {
        claims.forEach(claim -> register.remove(KEY + claim, entry()));
    }

    /** Tells whether these very files are what the process has mapped for good. */
    boolean isTheOneLoaded() {
        return loadsOnce() && entry().equals(register.get(KEY + claims.get(0)));
    }

    private String entry() {
        return staged.content() + " " + backend + " " + staged.directory();
    }

    /** Returns the content, the backend and the directory. */
    private String @Nullable [] holderOf(Claim claim) {
        return register.get(KEY + claim) instanceof String holder ? holder.split(" ", 3) : null;
    }
}
