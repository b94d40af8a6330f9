package io.berth.impl.load;

import io.berth.impl.call.link.Memory;
import io.berth.impl.os.Libc;
import io.berth.impl.stage.Modules;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Answers {@code find_module} of {@code modules.h}, for a host or for the guard. */
public final class ModuleRequests {
    private static final int PATH_BYTES = 4096;

    private final Memory memory;
    private final boolean inContainer;
    private final Consumer<String> warnings;

    /** The copies in the process. The first answers for a library that belongs to none. */
    private final List<Staged> copies = new CopyOnWriteArrayList<>();

    /** In the container even a module from outside the prefix is copied, or it would link to the library's original. */
    public ModuleRequests(Memory memory, boolean inContainer, Consumer<String> warnings) {
        this.memory = memory;
        this.inContainer = inContainer;
        this.warnings = warnings;
    }

    /** Answers for a copy until the result is run. */
    public Runnable add(Staged copy) {
        copies.add(copy);
        return () -> copies.remove(copy);
    }

    /** Takes the addresses of two strings and of a {@code struct module}. Tells whether that has been filled in. */
    public boolean answer(long nameAddress, long openerAddress, boolean mayLoad, long found) {
        String name = memory.readText(nameAddress, PATH_BYTES);
        String opener = memory.readText(openerAddress, PATH_BYTES);
        Staged copy = Stream.concat(
                        copies.stream().filter(each -> opener.startsWith(each.directory() + "/")), copies.stream())
                .findFirst()
                .orElse(null);
        Modules modules = copy == null ? null : copy.modules().orElse(null);
        if (copy == null || modules == null) {
            return false;
        }
        Optional<Modules.Answer> answer;
        try {
            answer = modules.find(name, opener, mayLoad, inContainer);
        } catch (Refusal refusal) {
            warnings.accept("its dlopen fails, because it " + refusal.getMessage() + "; "
                    + refusal.failure().advice());
            // The loader finds no such file, and so dlerror tells of it.
            answer = Optional.of(
                    new Modules.Answer(Optional.empty(), copy.directory().resolve("refused by Berth, see the log")));
        }
        answer.ifPresent(files -> memory.write(
                found,
                2 * PATH_BYTES,
                struct -> struct.put(
                                0,
                                Libc.terminated(files.stub().map(Path::toString).orElse("")))
                        .put(PATH_BYTES, Libc.terminated(files.file().toString()))));
        return answer.isPresent();
    }
}
